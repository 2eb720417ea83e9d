"""Strongly connected components, without recursion."""

from collections.abc import Callable, Iterable


def components[Node](nodes: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> list[list[Node]]:
    """Tarjan's algorithm. A component comes after every component that it can reach."""
    found: list[list[Node]] = []
    low: dict[Node, int] = {}
    stack: list[Node] = []
    finished = 1 << 60
    for start in nodes:
        if start in low:
            continue
        low[start] = 0
        stack.append(start)
        path = [(start, 0, iter(successors(start)))]
        while path:
            node, position, onward = path[-1]
            for other in onward:
                reach = low.get(other)
                if reach is None:
                    low[other] = len(stack)
                    path.append((other, len(stack), iter(successors(other))))
                    stack.append(other)
                    break
                if reach < low[node]:
                    low[node] = reach
            else:
                path.pop()
                if low[node] == position:
                    found.append(stack[position:])
                    del stack[position:]
                    for member in found[-1]:
                        low[member] = finished
                elif low[node] < low[path[-1][0]]:
                    low[path[-1][0]] = low[node]
    return found
