"""Which solution a cycle gets: the first of these that passes the check.

1. Even answers.
2. Where best responses, starting from even answers, come to rest.
3. The end of the path that starts at even answers.
4. The ends of paths from fixed uneven starts, then the same in long floats.
5. Newton's method from fixed starts, for values that run away along the path.

None depends on the order of questions, on a seed, or on the unit or origin of a gate's utilities. If all fail,
`accuracy.solve` turns to the census.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from random import Random
from typing import Any

import gmpy2
from gmpy2 import mpfr, mpq

from oraclelang.inference.system import System
from oraclelang.oracles.solver.check import best_options, evaluated, holds, verified
from oraclelang.oracles.solver.circuit import HELD, RATIO, SMALL, SUM, Circuit
from oraclelang.oracles.solver.evaluation import Evaluation, Point
from oraclelang.oracles.solver.linear import Singular
from oraclelang.oracles.solver.polish import Demands, Guess, polished, settled_values

Values = list[Any]
_MANY_VALUES = 60
_ROUNDS = 30
_STATIONS = [9.0, 14.0, 20.0, 26.0]
_PATHS = 12
_LONG_FLOAT_WORK = 3_000_000


@contextmanager
def laid_out(system: System, lowered: bool = False) -> Iterator[Circuit]:
    circuit = Circuit(system, lowered)
    with gmpy2.context(precision=circuit.precision):
        if circuit.free and RATIO in circuit.kinds:
            _drop_impossible(circuit)
        yield circuit


def _drop_impossible(circuit: Circuit) -> None:
    """A cycle explores runs that no answers can bring about, and conditioning on those is 0/0 everywhere.

    A row that vanishes at an arbitrary point vanishes at all of them.
    """
    random = Random(0)
    point = {row: mpfr(random.uniform(0.2, 0.8)) for row in circuit.free}
    for gate in circuit.gates:
        total = sum(point[row] for row in gate.chances)
        point.update({row: point[row] / total for row in gate.chances})
    with suppress(Singular):
        values = Evaluation(circuit, point, {}).values
        zeros = {row for row, kind in enumerate(circuit.kinds) if kind in (SUM, RATIO) and not values[row]}
        zeros |= {
            row
            for row, kind in enumerate(circuit.kinds)
            if kind == HELD and zeros.issuperset(circuit.data[row])
        }
        if zeros:
            circuit.drop(zeros)


def first_solution(circuit: Circuit) -> Values | None:
    return next(filter(None, _attempts(circuit)), None)


def _attempts(circuit: Circuit) -> Iterator[Values | None]:
    even = circuit.even()
    if not circuit.gates or circuit.size < SMALL:
        yield _best_responses(circuit, even)
    if not circuit.free:
        return
    import numpy as np

    from oraclelang.oracles.solver.arrays import Doubles, LongFloats
    from oraclelang.oracles.solver.path import Model
    from oraclelang.oracles.solver.vectorised import Vectorised

    with np.errstate(all="ignore"):
        model = Model(Vectorised(circuit, Doubles()))
        if circuit.gates and circuit.size >= SMALL:
            with suppress(Singular):
                for playing, near in model.best_responses():
                    yield _best_responses(circuit, near | _evenly(circuit, set(playing)))
        yield path_end(model, 0, _STATIONS)
        yield from (path_end(model, seed, _STATIONS) for seed in (1, 2))
        yield from _from_fixed_starts(circuit)
        long_model = None
        if circuit.size * model.inputs + model.inputs**3 < _LONG_FLOAT_WORK:
            long_model = Model(Vectorised(circuit, LongFloats()))
        stations = [0.15 * circuit.precision * share for share in (0.2, 0.5, 1, 2)]
        for seed in range(_PATHS):
            if long_model and seed < 3:
                yield path_end(long_model, seed, stations)
            yield path_end(model, seed + 3, _STATIONS)


def scattered_solutions(circuit: Circuit, tries: int, demands: Demands) -> Iterator[Values | None]:
    """From best responses to pure starts, such as every gate's first option, and from uneven paths."""
    import numpy as np

    from oraclelang.oracles.solver.arrays import Doubles
    from oraclelang.oracles.solver.path import Model
    from oraclelang.oracles.solver.vectorised import Vectorised

    model, random = Model(Vectorised(circuit, Doubles())), Random(0)
    for turn in range(tries):
        picks = [gate.chances[-turn] if turn < 2 else random.choice(gate.chances) for gate in circuit.gates]
        values = dict.fromkeys(circuit.values, mpq(min(turn, 1), 1 + turn // 2))
        yield _best_responses(circuit, values | _evenly(circuit, set(picks)))
        with np.errstate(all="ignore"):
            found = path_end(model, turn + 1, _STATIONS, demands)
        yield found


def path_end(model: Any, seed: int, stations: list[float], demands: Demands = ()) -> Values | None:
    from oraclelang.oracles.solver.path import Path

    with suppress(Singular):
        for guess in Path(model, seed).guesses(stations):
            if values := polished(model.circuit, guess._replace(demands=demands)):
                return values
    return None


def _evenly(circuit: Circuit, playing: set[int]) -> Point:
    point = {}
    for gate in circuit.gates:
        count = sum(row in playing for row in gate.chances)
        point.update({row: mpq(row in playing, count) for row in gate.chances})
    return point


def with_values(circuit: Circuit, point: Point) -> Point:
    """The same chances, with the values that they lead to."""
    chances = {row: point[row] for gate in circuit.gates for row in gate.chances}
    if len(circuit.values) > _MANY_VALUES:
        return chances
    return (
        settled_values(circuit, Guess(point, circuit.values, set(), min(1e-30, circuit.noise or 1), chances))
        if circuit.values
        else point
    )


def _best_responses(circuit: Circuit, point: Point) -> Values | None:
    seen = []
    if circuit.values and point == circuit.even() and (values := verified(circuit, point, {})):
        return values
    with suppress(Singular):
        for _ in range(_ROUNDS):
            point = with_values(circuit, point)
            values = evaluated(circuit, point, {})
            if holds(circuit, values):
                return values
            playing = {row for gate in circuit.gates for row in best_options(circuit, gate, values)}
            if playing in seen:
                return verified(circuit, point, {})
            seen.append(playing)
            point = {row: values[row] for row in circuit.values} | _evenly(circuit, playing)
    return None


def _from_fixed_starts(circuit: Circuit) -> Iterator[Values | None]:
    for start in (0, 1, -1, 10, -10, 1000, -1000) if circuit.values else ():
        yield _best_responses(circuit, circuit.even() | dict.fromkeys(circuit.values, start + mpq(1, 7)))
        every = {row for gate in circuit.gates for row in gate.chances}
        near = circuit.even() | dict.fromkeys(circuit.values, start + mpq(1, 7))
        yield polished(circuit, Guess(near, circuit.free, every, 1e-30)) if every else None
