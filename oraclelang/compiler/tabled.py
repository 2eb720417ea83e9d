"""Emits core steps as Python that follows every path, a table at a time.

A table maps the values of the live variables to a weight. The code is a series of stages, each a Python loop
over one table's rows. A stage runs its steps for a row, fans out over the results of a draw, and adds each
resulting state to a later table, where equal states merge. It goes straight on to a further draw only if that
is a mere flip, or if no two states could have merged. Variables that are the same on every path stay ordinary
Python locals.

The body of a loop that involves chance becomes a function from one state to the tables `again`, `leave`,
`out` and `stops`. The runner applies it as often as the loop needs.
"""

import heapq
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from oraclelang.compiler.core import (
    Atom,
    Branch,
    Draw,
    Jump,
    Loop,
    Op,
    Return,
    Step,
    Unit,
    all_steps,
    python_tuple,
)
from oraclelang.compiler.liveness import Live, Liveness, assigned_in, uniform_variables
from oraclelang.compiler.plain import Writer

_MOST_DRAWS = 3


class _Exit(NamedTuple):
    """A table, and the key under which the present state goes into it."""

    table: str
    key: str


class _Rest(NamedTuple):
    """The steps of a block from some index on, and where a path goes after them."""

    steps: Sequence[Step]
    start: int
    then: _Exit | None


class _Path(NamedTuple):
    """Where a stage has got to. Each set holds the copies of one value that tells its paths apart."""

    weight: str = ""  # the variable that holds it, unless it is 1
    draws: int = 0
    marks: tuple[frozenset[Atom], ...] = ()

    def past(self, step: Step) -> _Path:
        changed, copied = assigned_in([step]), step.operands if isinstance(step, Op) and step.is_copy else ()
        marks = [mark - changed if mark.isdisjoint(copied) else mark | changed for mark in self.marks]
        return self._replace(marks=tuple(marks))

    def may_draw(self, step: Draw, live: Live) -> bool:
        apart = all(mark & live for mark in self.marks)
        return not self.draws or (self.draws < _MOST_DRAWS and (apart or step.primitive == "flip"))


def _ordered(variables: Iterable[Atom]) -> list[Atom]:
    return sorted(variables, key=lambda atom: int(atom[1:]))


def _key(variables: Sequence[Atom]) -> str:
    return variables[0] if len(variables) == 1 else python_tuple(variables)


class _Stages:
    """Writes one Python function: a whole unit, or the body of one loop."""

    def __init__(self, writer: Writer, liveness: Liveness, bodies: list[Callable[[], None]]) -> None:
        self.writer = writer
        self.line = writer.line
        self.liveness = liveness
        self.bodies = bodies
        self.jumps: dict[str, _Exit] = {}
        self.waiting: list[tuple[int, str, str, _Rest]] = []
        self.filled: dict[str, None] = {}
        self.fans = 0  # how many draws of more than two results have been written
        self.uniform: set[Atom] = set()
        self.order: dict[Step, int] = {}

    def write(self, steps: Sequence[Step], inputs: Live, then: _Exit | None, results: Sequence[str]) -> None:
        self.uniform = uniform_variables(steps, inputs, self.liveness)
        self.order = {step: index for index, step in enumerate(all_steps(steps))}
        declarations = len(self.writer.lines)
        self.line(1, "")
        tables = list(results)
        self._stage("for _ in (1,):", _Path(), _Rest(steps, 0, then))
        while self.waiting:
            _, table, pattern, rest = heapq.heappop(self.waiting)
            tables.append(table)
            if isinstance(loop := rest.steps[rest.start], Loop) and table.startswith("loop"):
                self._loop_stage(loop, table, pattern, rest)
            else:
                row = self._varying(self.liveness.before[rest.steps[rest.start]])
                path = _Path("w", 0, tuple(frozenset([atom]) for atom in row))
                self._stage(f"for {pattern}, w in {table}.items():", path, rest)
        self.writer.lines[declarations] += "; ".join(f"{table} = {{}}" for table in tables)
        self.line(1, "return " + ", ".join(results))

    def _stage(
        self, header: str, path: _Path, rest: _Rest, depth: int = 1, first: Sequence[str] = ()
    ) -> None:
        """A Python loop whose body follows one path, and files whatever stops it."""
        self.line(depth, header)
        for text in first:
            self.line(depth + 1, text)
        self.line(depth + 1, "try:")
        fans = self.fans
        self._follow(rest, depth + 2, path)
        self.line(depth + 1, "except Stop as stop:")
        self.line(depth + 2, f"rt.stopped(stops, stop, {path.weight or 1})")
        if path.weight and (depth == 1 or self.fans > fans):
            for table in self.filled:
                self.line(depth + 1, f"if len({table}) > rt.room: rt.overflow()")
        if depth == 1:
            self.filled = {}

    def _file(self, exit: _Exit, depth: int, weight: str) -> None:
        table, weight = exit.table, weight or "1"
        self.filled[table] = None
        self.line(depth, f"key = {exit.key}; old = {table}.get(key)")
        self.line(depth, f"{table}[key] = {weight} if old is None else old + {weight}")

    def _merge_before(self, rest: _Rest) -> _Exit:
        step = rest.steps[rest.start]
        exit = _Exit(
            f"rows{len(self.writer.lines)}_{self.order[step]}",
            _key(self._varying(self.liveness.before[step])),
        )
        heapq.heappush(self.waiting, (2 * self.order[step], exit.table, exit.key, rest))
        return exit

    def _varying(self, variables: Live) -> list[Atom]:
        return _ordered(variables - self.uniform)

    def _follow(self, rest: _Rest, depth: int, path: _Path) -> None:
        def leave(step: Step, depth: int) -> None:
            exit = self.jumps[step.keyword] if isinstance(step, Jump) else _Exit("out", step.operands[0])
            self._file(exit, depth, path.weight)
            self.line(depth, "continue")

        steps, then = rest.steps, rest.then
        for index in range(rest.start, len(steps)):
            step, after = steps[index], _Rest(steps, index + 1, then)
            if not step.branches:
                self.writer.steps([step], depth, leave)
                if not step.falls_through:
                    return
                path = path.past(step)
                continue
            if isinstance(step, Loop):
                self._file(self._enter_loop(step, _Rest(steps, index, then)), depth, path.weight)
            elif isinstance(step, Branch):
                joined = self._merge_before(after) if index + 1 < len(steps) else then
                path = path._replace(marks=tuple(mark for mark in path.marks if step.operands[0] not in mark))
                for header, block in zip((f"if {step.operands[0]}:", "else:"), step.blocks):
                    self.line(depth, header, step.at)
                    self._follow(_Rest(block, 0, joined), depth + 1, path)
            elif isinstance(step, Draw) and path.may_draw(step, self.liveness.before[step]):
                self._draw(step, after, depth, path)
            else:
                self._file(self._merge_before(_Rest(steps, index, then)), depth, path.weight)
            return
        if then:
            self._file(then, depth, path.weight)
        else:
            self.line(depth, "pass")

    def _draw(self, step: Draw, after: _Rest, depth: int, path: _Path) -> None:
        target, row, own = step.targets[0], path.weight or "1", f"u{path.draws}"
        self.fans += step.primitive != "flip"
        if step.primitive == "ending":  # see `outlining`
            self.filled["out"] = None
            self.line(depth, f"rt.pour(rt.ending({step.arguments}), {row}, out, stops, None)", step.at)
            return
        if step.primitive != "call":
            self.line(depth, f"results = rt.every_{step.primitive}({step.arguments}, {row}, stops)", step.at)
        else:
            site = self.writer.unit.constant(self.writer.unit.place(step.at))
            following = after.steps[after.start] if after.start < len(after.steps) else None
            if isinstance(following, Return) and following.operands[0] == target:
                self.filled["out"] = None
                self.line(
                    depth, f"rt.pour(rt.table({step.arguments}, True), {row}, out, stops, {site})", step.at
                )
                return
            self.line(depth, f"results = rt.every_call({step.arguments}, {row}, stops, {site})", step.at)
        first = self._saved(after, self.liveness.after[step] - {target}, depth)
        if path.weight:
            first.append(f"{own} = {row} if {own} is ONE else {own} if {row} is ONE else {row} * {own}")
        onward = _Path(own, path.draws + 1, (*path.marks, frozenset([target])))
        self._stage(f"for {target}, {own} in results:", onward, after, depth, first)

    def _saved(self, rest: _Rest, live: Live, depth: int) -> list[str]:
        """One result's path may reassign a variable, and the next result's must not see that."""
        changed = _ordered(live & assigned_in(_until_merge(rest)))
        if not changed:
            return []
        self.line(depth, f"saved{depth} = {python_tuple(changed)}")
        return [f"{python_tuple(changed)} = saved{depth}"]

    def _shape(self, loop: Loop) -> tuple[list[Atom], list[Atom]]:
        """The variables that a loop only reads, and those that it carries from turn to turn."""
        changed = assigned_in([loop])
        carried = changed & (self.liveness.head[loop] | self.liveness.after[loop])
        return _ordered(self.liveness.exposed[loop] - changed), _ordered(carried)

    def _enter_loop(self, loop: Loop, rest: _Rest) -> _Exit:
        _, carried = self._shape(loop)
        group = python_tuple(self._varying(self.liveness.before[loop] - frozenset(carried)))
        table = f"loop{self.order[loop]}"
        heapq.heappush(self.waiting, (2 * self.order[loop] + 1, table, group, rest))
        return _Exit(table, f"({group}, {_state(carried, self.liveness.head[loop])})")

    def _loop_stage(self, loop: Loop, table: str, group: str, rest: _Rest) -> None:
        fixed, carried = self._shape(loop)
        name = f"turn{len(self.bodies)}"
        self.bodies.append(lambda: self._body(name, loop, fixed, carried))
        uses_item = self.liveness.uses_item(loop)
        run = f"rt.until_done({name},"
        if loop.items:
            self.line(1, f"done = {'None' if group == '()' else '{}'}")
            run = f"rt.for_each(done, {name}, {loop.items}, {uses_item},"
        self.line(1, f"for {group}, states in rt.grouped({table}):", loop.at)
        header = (
            f"for {python_tuple(carried)}, u in {run} {python_tuple(fixed)}, states, out, stops).items():"
        )
        after = _Rest(rest.steps, rest.start + 1, rest.then)
        # What follows a loop with no way out may use variables that never get a value.
        kept = self.liveness.after[loop] & self.liveness.before[loop]
        first = self._saved(after, kept - frozenset(carried), 2)
        self._stage(header, _Path("u", _MOST_DRAWS), after, 2, first)

    def _body(self, name: str, loop: Loop, fixed: list[Atom], carried: list[Atom]) -> None:
        self.line(0, f"def {name}(rt, fixed, state, {loop.item or 'item'}):", loop.at)
        self.line(1, f"{python_tuple(fixed)} = fixed; {python_tuple(carried)} = state")
        body = _Stages(self.writer, self.liveness, self.bodies)
        body.jumps = {
            "continue": _Exit("again", _state(carried, self.liveness.head[loop])),
            "break": _Exit("leave", _state(carried, self.liveness.after[loop])),
        }
        # What the loop neither reads nor changes never enters the body, so it counts as uniform there.
        inputs = self.liveness.head[loop] | self.liveness.after[loop] | {*carried, *filter(None, [loop.item])}
        body.write(loop.blocks[0], inputs, body.jumps["continue"], ("again", "leave", "out", "stops"))
        if carried == [loop.appends_to]:
            self.line(0, f"{name}.only_appends = True")


def _until_merge(rest: _Rest) -> list[Step]:
    steps, draws = [], 0
    for index in range(rest.start, len(rest.steps)):
        steps.append(rest.steps[index])
        draws += steps[-1].branches
        if draws == _MOST_DRAWS:
            break
    return steps


def _state(carried: Sequence[Atom], live: Live) -> str:
    return python_tuple([atom if atom in live else "None" for atom in carried])


def emit_tabled(unit: Unit, at: int) -> Any:
    writer, liveness = Writer(unit), Liveness(unit.body)
    writer.opening(at)
    inputs = frozenset(["v0", *unit.parameters, *unit.captures])
    for atom in _ordered(liveness.at_entry - inputs):  # only on paths that a flat chain of cases never takes
        writer.line(1, f"{atom} = None")
    bodies: list[Callable[[], None]] = []
    _Stages(writer, liveness, bodies).write(unit.body, inputs | liveness.at_entry, None, ("out", "stops"))
    for write_body in bodies:
        write_body()
    return writer.compiled()
