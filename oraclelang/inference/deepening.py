"""Answering a top-level question, even if the program has infinitely many states.

No test tells a large finite program from an endless one, so the two ways take turns. First comes exact
exploration, which gives up once it has strained a budget far down some path. Then come passes that stop at a
growing horizon and count what lies beyond as "could be anything", which bounds the answer from both sides.
If those bounds do not begin to close, exact exploration gets a larger budget. Budgets count steps, not
seconds, so the result is the same on every machine.
"""

from collections.abc import Callable, Iterator
from math import log
from typing import Any

from oraclelang.errors import LimitError
from oraclelang.inference import readings
from oraclelang.inference.calls import DEEP, Abandoned
from oraclelang.inference.engine import Engine
from oraclelang.inference.outcomes import Ended, Table
from oraclelang.inference.pacing import TANK
from oraclelang.inference.questions import GATES, NEGLIGIBLE, consult, is_settled
from oraclelang.inference.records import OPEN, PARTIAL, Question, Record
from oraclelang.runtime.digits import between, general
from oraclelang.runtime.inexact import TIE, Inexact, ends
from oraclelang.runtime.values import number_mapper

_FIRST_BUDGET = 600_000
_FIRST_DEPTH = 60_000
_GROWTH = 10
_FIRST_HORIZON = 8
_SMALL_PASS = 3000
_FAR = 100
_PATIENCE = 100_000  # steps of passes, after which a cycle's answers need only be clear


def _roomy(function: Callable[[Engine, Any], Question]) -> Callable[[Engine, Any], Question]:
    """CPython maps and unmaps 16 KiB whenever calls cross the end of a block of frames, which costs deep
    recursion a sixth of its time. A frame of just over 1 MiB gets a block of 2 MiB, and leaves half to its calls.
    """
    function.__code__ = function.__code__.replace(co_stacksize=1 << 17)
    return function


def answer(engine: Engine, key: Any) -> Question:
    """A settled question, or the reason why there is none."""
    question: Question | None = engine.records.get(key)
    if question is None or question.recheck:
        size = len(engine.records)
        try:
            question = _explore(engine, key)
            if question.failure:
                raise Ended(question.failure)
        except BaseException:
            engine.unwind()
            engine.memo.roll_back(size)
            raise
    if question.failure:
        raise Ended(question.failure)
    return question


def _attempt(engine: Engine, key: Any, cutting: bool, horizon: int, budget: int) -> Question | None:
    engine.frame = Record()
    engine.cutting, engine.horizon, engine.budget, engine.strain = cutting, horizon, budget, 0
    engine.fuel = TANK  # so that what a pass is charged does not depend on those before it
    try:
        return consult(engine, key)
    except Abandoned:
        if not cutting:
            engine.culprits = [record.key for record in engine.stack[:DEEP]]
        engine.unwind()
        return None


@_roomy
def _explore(engine: Engine, key: Any) -> Question:
    effort, budget, depth = engine.limits.effort, _FIRST_BUDGET, _FIRST_DEPTH
    search = _Search(engine, key)
    engine.spans.clear()
    while True:
        if question := _attempt(engine, key, False, depth, min(budget, (effort - search.spent) // 2)):
            return question
        search.spent += engine.strain
        if question := search.deepen(budget):
            engine.endless.update(engine.culprits)
            return question
        if search.spent >= effort:
            raise _unsettled(engine, search.best, Question(key))
        engine.endless.clear()
        budget, depth = budget * _GROWTH, depth * _GROWTH
        if search.is_barren():
            budget, depth = effort, max(depth, engine.limits.depth + 1)


class _Search:
    def __init__(self, engine: Engine, key: Any) -> None:
        self.engine = engine
        self.key = key
        self.spent = 0
        self.best: Question | None = None
        self.horizon = self.step = _FIRST_HORIZON
        self.cost = self.all_costs = 0

    def deepen(self, budget: int) -> Question | None:
        engine, effort = self.engine, self.engine.limits.effort
        stop, good_enough = min(self.spent + budget, effort), False
        while self.spent < stop:
            engine.hurried = self.all_costs > _PATIENCE
            question = _attempt(engine, self.key, True, self.horizon, stop - self.spent)
            cost = engine.strain + TANK - engine.fuel + self.horizon
            self.spent, self.all_costs = self.spent + cost, self.all_costs + cost
            if question is not None:
                if not good_enough or question.failure or _is_within(question, precisely=False):
                    self.best = question
                if question.failure or _is_within(question, precisely=True):
                    break
                if not good_enough and _is_within(question, precisely=False):
                    good_enough, stop = True, min(self.spent + 4 * cost + 100_000, effort)
                elif not good_enough and _looseness(question)[0] < 0.9:
                    stop = effort
                self._lengthen(cost)
            _end_pass(engine)
        else:
            if not good_enough:
                return None
        assert self.best
        return _finalised(engine, self.best)

    def is_barren(self) -> bool:
        """Whether not one run has ended, even far down, as in a recursion that has no way to stop."""
        tables = self.best.tables if self.best and self.horizon > _FAR else ()
        return any(hasattr(table, "stops") and readings.cut_weight(table.stops) == 1 for table in tables)

    def _lengthen(self, cost: int) -> None:
        """Aim for the next pass to cost three times this one, supposing that costs grow exponentially."""
        rate = log(cost / self.cost) / self.step if 0 < self.cost < cost else 0
        wanted = log(max(3, _SMALL_PASS / cost)) / rate if rate else self.horizon
        self.step = max(2, min(round(wanted), 2 * self.step, self.horizon))
        self.horizon, self.cost = self.horizon + self.step, cost


def _end_pass(engine: Engine) -> None:
    for record in engine.memo.partial:
        if record.marks & PARTIAL:
            engine.memo.forget(record)
    engine.memo.partial.clear()


def _provisional_numbers(value: Any) -> list[Inexact]:
    found = []

    def note(number: Any) -> Any:
        found.extend([number] * (type(number) is Inexact and number.provisional))
        return number

    number_mapper(note)(value)
    return found


def _table_of(question: Question) -> Table | None:
    table = question.answer if question.kind == "sample" else question.tables[0] if question.tables else None
    return table if table is not None and not getattr(table, "marks", 0) & OPEN else None


def _looseness(question: Question) -> tuple[Any, Any]:
    """How far apart the bounds are: absolutely, and as the tolerance sees it."""
    if question.kind in ("dist", "sample"):
        table = _table_of(question)
        numbers = _provisional_numbers(tuple(table.values)) if table else []
        cut = ends(readings.cut_weight(table.stops))[1] if table else 1
        widest = max((number.width / number.size for number in numbers), default=0)
        return max(cut, widest), max(cut * TIE / NEGLIGIBLE / 10, widest)
    if type(question.answer) is Inexact and question.answer.provisional:
        return question.answer.width, question.answer.width / question.answer.size
    if question.answer is not None:
        return 0, 0
    widths = [score.width for score in question.scores if type(score) is Inexact]
    return max([2 * TIE, *widths]) if widths else 1, 1


def _is_within(question: Question, precisely: bool) -> bool:
    absolute, relative = _looseness(question)
    return bool(relative <= TIE / 10 if precisely else min(absolute, relative) <= TIE)


def _finalised(engine: Engine, question: Question) -> Question:
    _end_pass(engine)
    if question.failure:
        return question
    lasting = question.kind not in ("prob", "expect") or _looseness(question)[1] <= TIE
    settle = number_mapper(lambda number: Inexact(number.low, number.high))
    table = _table_of(question)
    if question.kind in ("dist", "sample") and table:
        values: dict[Any, Any] = {}
        for value, weight in table.values.items():
            values[settle(value)] = values.get(settle(value), 0) + weight
        question.answer = table = Table(values, table.stops)
        if question.kind == "dist":
            least = TIE if readings.cut_weight(table.stops) else 0
            question.answer = readings.distribution(table, question.machines[0], least)
    elif question.kind not in GATES:
        question.answer = settle(question.answer)
    if lasting and is_settled(question):  # a number near 0 is not known well enough to judge a tie by
        question.marks &= ~PARTIAL
        engine.records[question.key] = question
        engine.memo.finished(question, 0)
    return question


def _intervals(question: Question) -> Iterator[str]:
    if question.kind in ("prob", "expect") and question.answer is not None:
        yield f"it lies {between(question.answer)}"
    elif question.kind == "query" and question.scores:
        yield f"p lies {between(question.scores[1])}"
    elif question.kind == "argmax" and question.scores:
        for machine, score in list(zip(question.machines, question.scores))[:4]:
            yield f"{machine} lies {between(score)}"
    else:
        cuts = [
            ends(readings.cut_weight(table.stops))[1] for table in question.tables if hasattr(table, "stops")
        ]
        yield f"runs of weight {general(max(cuts, default=1), 3)} were not followed to their end"


def _unsettled(engine: Engine, best: Question | None, asked: Question) -> LimitError:
    advice = "give the program a horizon, or let it stop sooner; or try --backend bounded or --backend sample"
    if asked.kind in ("expect", "argmax") and best is not None and best.answer is None and not best.scores:
        advice = (
            "the runs not followed could return any number, so no bound is known: clamp the result, as in "
            "max(0, min(100, f())), or ask about an event"
        )
    limit = engine.limits.reached("effort", advice)
    return LimitError(f"could not settle the {asked}: {', '.join(_intervals(best or asked))}", limit.hint)
