"""Lowers calls and comprehensions."""

from collections.abc import Callable, Sequence
from typing import Any

from oraclelang.compiler.core import Atom, Draw, Jump, Loop, Op, slots
from oraclelang.compiler.expressions import Expressions
from oraclelang.compiler.primitives import APPLYING, PRIMITIVES, SIGNATURES, SPACING
from oraclelang.compiler.scopes import target_names
from oraclelang.errors import Fault
from oraclelang.limits import check_length
from oraclelang.runtime import access, builtins, values
from oraclelang.runtime.dicts import Dict
from oraclelang.runtime.functions import APPLIED, Function
from oraclelang.runtime.gathering import appended
from oraclelang.runtime.nesting import Value
from oraclelang.syntax import tree
lazy from oraclelang.compiler import spreading
lazy from oraclelang.runtime import stars


def _bind(callee: Value, arguments: tuple[Value, ...], keywords: tuple[str, ...]) -> Value:
    if type(callee) is not Function:
        raise values.not_callable(callee)
    return callee.code.bind(callee.env, arguments, keywords)


class Calls(Expressions):
    def draw(self, primitive: str, operands: Sequence[Atom], template: str, at: tree.Node) -> Atom:
        target = self.unit.variable()
        self.steps.append(Draw(primitive, target, operands, template, at.start_pos))
        return target

    def invoke(
        self, callee: Atom, arguments: Sequence[Atom], keywords: tuple[str, ...], at: tree.Node
    ) -> Atom:
        if not keywords and not self.fuel:
            return self.draw("call", [callee, *arguments], "{0}, " + slots(len(arguments), 1), at)
        operands = [self.constant(_bind), callee, self.constant(keywords), *arguments]
        bound = self.let(f"{{0}}({{1}}, {slots(len(arguments), 3)}, {{2}})", operands, at)
        return self._invoke_bound(callee, bound, at)

    def _invoke_bound(self, callee: Atom, bound: Atom, at: tree.Node) -> Atom:
        if not self.fuel:
            return self.draw("call", [callee, bound], "{0}, {1}", at)
        pair, result = (
            self.draw("call", [callee, bound, self.fuel], "{0}, {1} + ({2},)", at),
            self.unit.variable(),
        )
        self.do("{t} = {0}", [pair], at, [result, self.fuel])
        return result

    def _call(self, node: tree.Call) -> Atom:
        keywords = tuple(keyword.name for keyword in node.keywords)
        given = [*node.arguments, *(keyword.value for keyword in node.keywords)]
        if isinstance(node.callee, tree.Name) and self.is_builtin(name := node.callee.name):
            if node.spreads or (keywords and SIGNATURES[name].keywords):
                return self._spread_builtin(name, node)
            return self._builtin(name, node, given, keywords)
        if isinstance(node.callee, tree.Attribute) and self._is_method(node.callee):
            method = [self.value(node.callee.owner), self.constant(node.callee.name)]
            if node.spreads:
                return self.run(access.call_method, [*method, *self._call_parts(node)], node)
            operands = [
                self.constant(access.call_method),
                *method,
                self.constant(keywords),
                *self.values(given),
            ]
            return self.let(f"{{0}}({{1}}, {{2}}, {slots(len(given), 4)}, {{3}})", operands, node)
        callee = self.value(node.callee)
        if node.spreads:
            return self._invoke_bound(callee, self.run(_bind, [callee, *self._call_parts(node)], node), node)
        return self.invoke(callee, self.values(given), keywords, node)

    def _call_parts(self, node: tree.Call) -> list[Atom]:
        """All the values of a call, and the names of the last of them."""
        pairs = [
            (tree.Sequence([tree.Constant(x.name).at(x), x.value]) if x.name else tree.Pairs(x.value)).at(x)
            for x in node.keywords
        ]
        lists = [self.spread(node.arguments, node), self.spread(pairs, node)]
        return self._results(2, stars.call_parts, lists, node)

    def _results(
        self, count: int, function: Callable[..., Any], operands: list[Atom], at: tree.Node
    ) -> list[Atom]:
        results = [self.unit.variable() for _ in range(count)]
        self.do("[{t}] = " + self.constant(function) + slots(len(operands)), operands, at, results)
        return results

    def _spread_builtin(self, name: str, node: tree.Call) -> Atom:
        call = [self.constant(name), *self._call_parts(node)]
        if name == "print":
            return self.let(
                "rt.print({0}, {1}, {2})", self._results(3, spreading.primitive_operands, call, node), node
            )
        if name in PRIMITIVES:
            count = len(SIGNATURES[name].parameters)
            return self._primitive(name, self._results(count, spreading.primitive_operands, call, node), node)
        keys = self.constant(None)
        if node.keywords and "key" in SIGNATURES[name].options:
            key, items = self._results(2, spreading.key_and_items, call, node)
            keys = self._keys(key, [items], node)
        return self.run(spreading.builtin_result, [*call, keys], node)

    def _is_method(self, attribute: tree.Attribute) -> bool:
        imported = isinstance(attribute.owner, tree.Name) and attribute.owner.name in self.module.imported
        return attribute.name in access.METHOD_NAMES and not imported

    def _builtin(self, name: str, node: tree.Call, given: list[tree.Node], keywords: tuple[str, ...]) -> Atom:
        try:
            places = SIGNATURES[name].arrange(len(node.arguments), keywords)
        except Fault as fault:
            return self.fail(fault, node)
        if len(given) == 1 and isinstance(listing := given[0], tree.Comprehension) and not listing.mapping:
            if name == "sum":
                return self._total(listing)
            if name in ("all", "any") and listing.lazy:
                return self._search(listing, wanted=int(name == "any"))
        atoms = self.values(given)
        positional, named = atoms[: len(node.arguments)], dict(zip(keywords, atoms[len(node.arguments) :]))
        if name == "print":
            spacing = [named.get(option) or self.constant(usual) for option, usual in SPACING.items()]
            return self.let(
                f"rt.print({slots(len(positional), 2)}, {{0}}, {{1}})", spacing + positional, node
            )
        if name in PRIMITIVES:
            defaults = PRIMITIVES[name].defaults
            operands = [
                self.constant(defaults[i - len(places)]) if place is None else atoms[place]
                for i, place in enumerate(places)
            ]
            if name in APPLYING and len(positional) > 1:
                carrier = f"Function({{0}}, ({{1}}, {slots(len(positional) - 1, 2)}))"
                operands = [self.let(carrier, [self.constant(APPLIED), *positional], node)]
            return self._primitive(name, operands, node)
        if "key" in named and positional and self.unit.constants.get(named["key"], 0) is not None:
            named["key"] = self._keys(named["key"], positional, node)
        function = self.constant(builtins.BUILTINS[name])
        # These keywords are safe to write as code, since `arrange` found each among our own parameters.
        labels = [""] * len(positional) + [f"{keyword}=" for keyword in named]
        call = function + "(" + ", ".join(f"{label}{{{i}}}" for i, label in enumerate(labels)) + ")"
        if name == "len" and not named:
            call = "len({0}) if type({0}) is tuple else " + call
        elif name in ("min", "max") and labels == ["", ""] and (integers := self.both_integers(*positional)):
            call = (
                f"({{0}} if {{0}} {'<' if name == 'min' else '>'} {{1}} else {{1}}) if {integers} else {call}"
            )
        return self.let(call, [*positional, *named.values()], node)

    def _primitive(self, name: str, operands: list[Atom], node: tree.Call) -> Atom:
        if name == "observe":
            self.do(
                "if not {0} or not rt.asked: rt.observe({0}, {1})",
                [self.as_bit(operands[0], node), operands[1]],
                node,
            )
            return self.constant(None)
        if not PRIMITIVES[name].random:
            return self.let(f"rt.{name}{slots(len(operands))}", operands, node)
        result = self.draw(name, operands, slots(len(operands))[1:-3], node)
        if name in ("flip", "query"):
            self.bits.add(result)
        return result

    def _keys(self, key: Atom, arguments: list[Atom], at: tree.Node) -> Atom:
        items = self.apply(values.elements, [self.apply(builtins.candidates, arguments, at)], at)
        keys = self._collect(
            lambda add, _: self.repeat(items, lambda item: add(self.invoke(key, [item], (), at)), at), at
        )
        return self.apply(builtins.Keys, [keys], at)

    def items(self, node: tree.Node) -> Atom:
        """Something for a Python loop to go through. A range is not built."""
        if (
            isinstance(node, tree.Call)
            and isinstance(node.callee, tree.Name)
            and not (node.keywords or node.spreads)
        ):
            if node.callee.name == "range" and self.is_builtin("range") and 1 <= len(node.arguments) <= 3:
                bounds = self.values(node.arguments)
                return self.let(self.constant(builtins.counting) + slots(len(bounds)), bounds, node)
        operands = [self.value(node), self.constant(values.elements)]
        return self.let("{0} if type({0}) is tuple else {1}({0})", operands, node)

    def repeat(self, items: Atom, body: Callable[[Atom], object], at: tree.Node) -> None:
        item = self.unit.variable()
        with self.nested() as steps:
            self.spend(at)
            body(item)
        self.steps.append(Loop(items, item, steps, at.start_pos))

    def _each(
        self, node: tree.Comprehension, use: Callable[[Atom], object], after_inner: Callable[[], object]
    ) -> None:
        def clause(index: int) -> None:
            if index == len(node.clauses):
                if tree.has_star([node.element]):
                    self.repeat(self.items(node.element), use, node.element)
                    after_inner()
                else:
                    use(self.value(node.element))
                return
            current = node.clauses[index]

            def body(item: Atom) -> None:
                for name in target_names(current.target):
                    self.declare(name)
                self.assign(current.target, item)
                for condition in current.conditions:
                    self.branch(self.test(condition), [], [Jump("continue", condition.start_pos)], condition)
                clause(index + 1)

            self.repeat(self.items(current.items), body, current)
            if index:
                after_inner()

        outer, self.locals = self.locals, dict(self.locals)
        clause(0)
        self.locals = outer

    def _collect(self, fill: Callable[[Callable[[Atom], object], Atom], object], at: tree.Node) -> Atom:
        """Gather values into a list: in place, unless the list is part of a state that chance will split."""
        gathered, start, appends = self.let("[]", [], at), len(self.steps), []

        def add(value: Atom) -> None:
            self.do("{0}.append({1})", [gathered, value], at, [gathered])
            appends.append((self.steps, len(self.steps) - 1))

        fill(add, gathered)
        if not (self.tabled and any(step.branches for step in self.steps[start:])):
            return self.let("pack({0})", [gathered], at)
        self.steps[start - 1] = Op("{t} = ()", [gathered], [], at.start_pos)
        gatherer = self.gatherers.get(at, appended)
        if gatherer is appended and isinstance(loop := self.steps[-1], Loop):
            loop.appends_to = gathered
        for steps, index in appends:
            operands = [*steps[index].operands, self.constant(gatherer)]
            steps[index] = Op("{t} = {2}({0}, {1})", [gathered], operands, at.start_pos)
        return gathered

    def _comprehension(self, node: tree.Comprehension) -> Atom:
        def fill(add: Callable[[Atom], object], gathered: Atom) -> None:
            self._each(
                node, add, lambda: self.do("{0}(len({1}))", [self.constant(check_length), gathered], node)
            )

        items = self._collect(fill, node)
        return self.apply(Dict.of, [items], node) if node.mapping else items

    def _total(self, node: tree.Comprehension) -> Atom:
        """A running total merges paths that the list of terms would keep apart."""
        total = self.let("0", [], node)
        self._each(
            node,
            lambda term: self.let("{0}", [self.operate("+", total, term, node)], node, total),
            lambda: None,
        )
        return total

    def _search(self, node: tree.Comprehension, wanted: int) -> Atom:
        found = self.let("0", [], node)

        def leave() -> None:
            self.branch(found, [Jump("break", node.start_pos)], [], node)

        def look(value: Atom) -> None:
            self.let(f"{{0}} == {wanted}", [self.as_bit(value, node.element)], node, found)
            leave()

        self._each(node, look, leave)
        return self.bit("{0}" if wanted else "not {0}", [found], node)
