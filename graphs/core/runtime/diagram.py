"""A graph as a Mermaid flowchart, with its subgraphs as boxes. LangGraph's own drawing loses nested ones."""

import itertools
from collections.abc import Iterator

from graphs.core.runtime.internals import AnyGraph, subgraph_of

_ENDS = {"__start__": "start", "__end__": "end"}


def mermaid(graph: AnyGraph) -> str:
    return "\n".join(["flowchart TD", *_lines(graph, itertools.count(1), "  ", outermost=True)])


def _lines(graph: AnyGraph, numbers: Iterator[int], indent: str, *, outermost: bool = False) -> Iterator[str]:
    drawn = graph.get_graph()
    ids = {name: f"n{next(numbers)}" for name in drawn.nodes if outermost or name not in _ENDS}
    inners = {name: subgraph_of(graph, name) for name in ids if name not in _ENDS}
    # When every node runs one and the same subgraph, as the coach's steps do, boxes would only repeat it.
    are_all_alike = len(inners) > 1 and len(set(inners.values())) == 1
    for name, id in ids.items():
        if name in _ENDS:
            yield f'{indent}{id}(["{_ENDS[name]}"])'
        elif (inner := inners[name]) and not are_all_alike:
            yield f'{indent}subgraph {id} ["{_escaped(name)}"]'
            yield from _lines(inner, numbers, f"{indent}  ")
            yield f"{indent}end"
        else:
            yield f'{indent}{id}["{_escaped(name)}"]'
    for edge in drawn.edges:
        if edge.source in ids and edge.target in ids:
            arrow = "-.->" if edge.conditional else "-->"
            yield f"{indent}{ids[edge.source]} {arrow} {ids[edge.target]}"


def _escaped(label: str) -> str:
    return "".join(f"#{ord(letter)};" if letter in '"<>#&`\n' else letter for letter in label)
