"""The way in to the solvers: the usual solution of a cycle, or the one near a point that someone proposes."""

from gmpy2 import mpq

from oraclelang.graph.rows import SMALL, Graph, Point
from oraclelang.solve.certify import Candidate, Lifted
from oraclelang.solve.refine import Guess
from oraclelang.solve.search import Found, Search
lazy from oraclelang.graph.lumping import lumped
lazy from oraclelang.solve.enumeration import QUICK, THOROUGH, Enumeration

_SHARES_OUT_OF_PLAY = (0, mpq(1, 10**6), mpq(1, 1000), mpq(1, 100), mpq(1, 10))
_NEAR = 1e-3
_LARGE = 20_000  # terms, at which lumping repays loading NumPy for it alone


def usual_solution(graph: Graph, patient: bool = False) -> Found:
    """With cut-off runs, a `patient` search raises Unsettled rather than pass over a doubtful candidate."""
    if graph.size >= (SMALL if graph.gates else _LARGE) and not (graph.is_open or graph.demands):
        if (quotient := lumped(graph)) and (found := Search(quotient.graph).first()):
            return Lifted(graph, found, quotient.rows)
    found = None if graph.demands else Search(graph, patient).first()
    if found or not graph.free or (graph.is_open and not graph.demands):
        return found
    enumeration = Enumeration(graph, [], THOROUGH if graph.demands else QUICK)
    enumeration.search = Search(graph, patient)
    return next(filter(None, enumeration.others()), None)


def solution_near(graph: Graph, point: Point, error: float) -> Found:
    """The point itself if it is a solution. Else small chances may be noise, so each way to cut them is tried."""
    search, tried, found = Search(graph), [], list[Candidate]()
    for share in _SHARES_OUT_OF_PLAY:
        playing = {row for gate in graph.gates for row in gate.chances if point[row] > share}
        if playing not in tried:
            tried.append(playing)
            guess = Guess(point, playing, playing, error)
            as_given = search.refined(guess._replace(error=0.0, chances_given=True)) if not share else None
            found += filter(None, [as_given or search.refined(guess)])
            if found and _distance(found[-1], point) < _NEAR:
                break
    return min(found, key=lambda solution: _distance(solution, point), default=None)


def _distance(solution: Candidate, point: Point) -> float:
    return max([abs(float(solution.glance(row)) - float(x)) for row, x in point.items()], default=0)
