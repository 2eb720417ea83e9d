"""Defines the weight of each outcome of a cycle's members, and finds which of them recur."""

from oraclelang.explore.outcomes import DIVERGED, Cut, Weights
from oraclelang.explore.readings import with_stops
from oraclelang.explore.records import Entry, Forward, Member
from oraclelang.graph.components import components
from oraclelang.limits import count_work
from oraclelang.numbers.unknowns import simplest


class Members:
    """`recursive` holds those that can reach a loop of calls. Only their outcomes can sum to less than 1.

    They form a chain if only tail calls lead round in a loop, and none says outright that it diverges.
    """

    def __init__(self, entries: list[Entry]) -> None:
        self._callees: dict[Member, list[Member]] = {}
        self.tables = {entry: self._defined(entry) for entry in entries}
        self.recursive, callees = set[Member](), self._callees
        self.is_chain = not any(DIVERGED in table for table in self.tables.values())
        for loop in components(callees, lambda member: callees.get(member, ())):
            first, onward = loop[0], callees.get(loop[0], ())
            if len(loop) > 1 or first in onward or not self.recursive.isdisjoint(onward):
                self.recursive.update(loop)
                self.is_chain &= {x.member for member in loop for x in member.viewed}.isdisjoint(loop)
        self.is_chain &= bool(self.recursive)

    def _defined(self, entry: Entry) -> Weights:
        member = entry.member
        assert member
        variables = member.variables
        if not member.may_grow:
            return variables
        calls = [(weight, x.identity.member) for x, weight in entry.stops.items() if type(x) is Forward]
        count_work(4 * len(variables) * (1 + len(calls)))
        for variable in variables.values():
            variable.left = []
        self._callees[member] = [callee for _, callee in calls] + [
            x.member for x in member.viewed if x.member
        ]
        endings = {
            ending: weight for ending, weight in with_stops(entry).items() if type(ending) is not Forward
        }
        for weight, outcomes in [(1, endings), *[(weight, callee.variables) for weight, callee in calls]]:
            for outcome, share in outcomes.items():
                (variables.get(outcome) or variables[Cut(entry.function.code)]).left.append((weight, share))
        return {outcome: simplest(variable) for outcome, variable in variables.items()}
