"""Which solution a cycle gets: the first of these that is certified.

1. Even answers.
2. Where best responses, starting from even answers, come to rest.
3. The end of the path that starts at even answers.
4. The ends of paths from fixed uneven starts, then the same in long floats.
5. Newton's method from fixed starts, for values that run away along the path.

None depends on the order of questions, on a seed, or on the unit or origin of a gate's utilities.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from random import Random

import gmpy2
from gmpy2 import mpq

from oraclelang.errors import Undecided, Unsettled
from oraclelang.graph.linear import Singular
from oraclelang.graph.rows import HELD, RATIO, SMALL, Gate, Graph, Point
from oraclelang.graph.trembles import slightly_trembled
from oraclelang.numbers.balls import fraction_of
from oraclelang.numbers.compare import compare
from oraclelang.numbers.fractions import simplest_between
from oraclelang.numbers.reals import Real, current_ball
from oraclelang.solve.certify import Candidate, Verdict, certify, values_agree
from oraclelang.solve.refine import Guess, candidates, if_linear
lazy from oraclelang.graph.arrays import Doubles, LongFloats
lazy from oraclelang.graph.vectorised import Vectorised
lazy from oraclelang.solve.path import Path
lazy from oraclelang.solve.responses import Model

VALUE_STARTS = (0, 1, -1, 10, -10, 1000, -1000)
_EDGES = (mpq(1, 1009), mpq(1008, 1009))
_ROUNDS = 30
_STATIONS = [9.0, 14.0, 20.0, 26.0]
_PATHS = 12
_LONG_FLOAT_WORK = 3_000_000

type Found = Candidate | None


class Search:
    """If it is `patient`, a candidate that only a deeper look could judge ends it with Unsettled."""

    def __init__(self, graph: Graph, patient: bool = False) -> None:
        self.graph = graph
        self.patient = patient and graph.is_open
        self.doubted = False  # whether some candidate was neither certified nor refuted

    @cached_property
    def model(self) -> Model:
        return Model(Vectorised(self.graph, Doubles()))

    def first(self) -> Found:
        return next(filter(None, self._attempts()), None)

    def _attempts(self) -> Iterator[Found]:
        graph = self.graph
        if not graph.gates or graph.size < SMALL:
            yield self.best_responses(graph.even())
        if not graph.free:
            return
        if graph.gates and graph.size >= SMALL:
            with suppress(Singular):
                for playing, near in self.model.best_responses():
                    yield self.best_responses(near | graph.evenly(playing))
        # Beliefs settle late along the path, and in a large cycle a wrong guess at them is dear.
        early = 2 * (graph.size >= SMALL and RATIO in graph.kinds)
        yield self.path_end(self.model, 0, _STATIONS[early:])
        if graph.is_open:  # a deeper pass is likelier to help than a longer search
            yield from self.scattered(2)
            return
        yield from (self.path_end(self.model, seed, _STATIONS) for seed in (1, 2))
        yield from self._from_fixed_starts()
        affordable = graph.size * self.model.inputs + self.model.inputs**3 < _LONG_FLOAT_WORK
        for seed in range(_PATHS):
            if affordable and seed < 3:
                with gmpy2.context(precision=graph.precision):
                    stations = [0.15 * graph.precision * share for share in (0.2, 0.5, 1, 2)]
                    found = self.path_end(Model(Vectorised(graph, LongFloats())), seed, stations)
                yield found
            yield self.path_end(self.model, seed + 3, _STATIONS)

    def scattered(self, tries: int) -> Iterator[Found]:
        """From best responses to pure starts, such as every gate's first option, and from uneven paths."""
        graph, random = self.graph, Random(0)
        for turn in range(tries):
            picks = {gate.chances[-turn] if turn < 2 else random.choice(gate.chances) for gate in graph.gates}
            values = dict.fromkeys(graph.values, mpq(min(turn, 1), 1 + turn // 2))
            yield self.best_responses(values | graph.evenly(picks))
            if not graph.is_open:
                yield self.path_end(self.model, turn + 1, _STATIONS)

    def _from_fixed_starts(self) -> Iterator[Found]:
        graph = self.graph
        for start in [*[x + mpq(1, 7) for x in VALUE_STARTS], *_EDGES] if graph.values else ():
            near = graph.even() | dict.fromkeys(graph.values, start)
            yield self.best_responses(near)
            yield self.refined(Guess(near, set(near), set(near), 1e-30)) if graph.gates else None

    def path_end(self, model: Model, seed: int, stations: list[float]) -> Found:
        with suppress(Singular):
            return next(filter(None, map(self.refined, Path(model, seed).guesses(stations))), None)
        return None

    def certified(self, tried: Iterable[Candidate]) -> Found:
        """The first whose point is rational, or else the first."""
        irrational, doubted = None, False
        for candidate in tried:
            if irrational and candidate.proved:
                continue
            verdict = certify(candidate)
            if verdict and (not candidate.proved or self.graph.reals):
                return candidate
            irrational, doubted = (
                irrational or (candidate if verdict else None),
                doubted or verdict is Verdict.UNDECIDED,
            )
        self.doubted |= doubted
        if doubted and self.patient and not irrational:
            raise Unsettled
        return irrational

    def refined(self, guess: Guess) -> Found:
        found = self.certified(candidates(self.graph, guess))
        if not found and (held := self._free_in_the_limit(guess)):
            return self.certified(candidates(self.graph, guess, held))
        return found

    def _free_in_the_limit(self, guess: Guess) -> Point:
        """A loop that nothing leaves halts under the least mistake, so p may belong at that limit, not midway."""
        graph = self.graph
        held = [row for row, kind in enumerate(graph.kinds) if kind == HELD and len(graph.operands[row]) > 1]
        point = {
            row: x if row in guess.playing or row in graph.values else 0 for row, x in guess.near.items()
        }
        if not held or all(point.values()) or not any(isinstance(step, list) for step in graph.order):
            return {}
        with suppress(Singular):
            stuck, balls = Candidate.at(graph, graph.even() | point), slightly_trembled(graph, point)
            reach = mpq(max(min(10 * guess.error, 1e-4), 1e-30))
            limits = {
                row: fraction_of(balls[row]) for row in held if stuck.is_free(row) and balls[row].is_finite()
            }
            return {row: simplest_between(x - reach, x + reach) for row, x in limits.items()}
        return {}

    def _with_values(self, point: Point) -> Candidate:
        """The same chances, with the values that they lead to."""
        graph = self.graph
        if not graph.values:
            return Candidate.at(graph, point, roughly=bool(graph.gates))
        doubtful = None
        for candidate in candidates(graph, _guess_at(point)._replace(chances_given=True)):
            if verdict := values_agree(candidate):
                return candidate
            doubtful = doubtful or (candidate if verdict is Verdict.UNDECIDED else None)
        if doubtful is None:
            raise Singular
        return doubtful

    def best_responses(self, point: Point) -> Found:
        graph, seen = self.graph, list[set[int]]()
        with suppress(Singular):
            for _ in range(_ROUNDS):
                candidate = self._with_values(point)
                playing = {row for gate in graph.gates for row in candidate.unbeaten(gate)}
                if all(row in playing for gate in graph.gates for row in gate.chances if point[row]):
                    if candidate.roughly and not graph.floating:
                        candidate = Candidate.at(graph, point)
                    if found := self.certified(self._and_nearby(candidate)):
                        return found
                    playing = {row for gate in graph.gates for row in _best(candidate, gate)}
                if playing in seen:
                    # Going round every pure choice of one or two coins leaves only a tie, which needs no path.
                    is_small = not graph.values and len(graph.free) == 2 * len(graph.gates) <= 4
                    if (
                        is_small
                        and len(seen) >= 2 ** len(graph.gates)
                        and (found := self.certified(if_linear(graph)))
                    ):
                        return found
                    guess = _guess_at(_fractions(candidate.point, graph))._replace(chances_given=True)
                    return self.refined(guess) if graph.size < SMALL else None
                seen.append(playing)
                point = _fractions(candidate.point, graph) | graph.evenly(playing)
        self.doubted |= graph.is_open or not seen
        return None

    def _and_nearby(self, candidate: Candidate) -> Iterator[Candidate]:
        """Bounds cannot confirm a tie at the point itself, but may prove one close by."""
        yield candidate
        if self.graph.is_open:
            yield from candidates(self.graph, _guess_at(_fractions(candidate.point, self.graph)))


def _fractions(point: Point, graph: Graph) -> Point:
    return {
        row: fraction_of(current_ball(x)) if type(x) is Real else x
        for row in graph.free
        for x in [point[row]]
    }


def _guess_at(point: Point) -> Guess:
    playing = {row for row, x in point.items() if x}
    return Guess(point, playing, playing, 1e-30)


def _best(candidate: Candidate, gate: Gate) -> list[int]:
    """A glance can miss a tiny gap."""
    close = candidate.unbeaten(gate)
    utilities = {chance: candidate(row) for chance, row in zip(*gate) if chance in close}
    with suppress(Undecided):
        return [x for x in close if all(compare(utilities[x], other) >= 0 for other in utilities.values())]
    return close
