"""A graph as a Mermaid flowchart, with its subgraphs as boxes. LangGraph's own drawing loses nested ones."""

import itertools
from collections.abc import Iterator
from typing import Any

_ENDS = {"__start__": "start", "__end__": "end"}


def mermaid(graph: Any) -> str:
    return "\n".join(["flowchart TD", *_lines(graph, itertools.count(1), "  ", outermost=True)])


def _lines(graph: Any, numbers: Iterator[int], indent: str, *, outermost: bool = False) -> Iterator[str]:
    drawn = graph.get_graph()
    ids = {name: f"n{next(numbers)}" for name in drawn.nodes if outermost or name not in _ENDS}
    for name, id in ids.items():
        label = "".join(f"#{ord(letter)};" if letter in '"<>#&`\n' else letter for letter in name)
        if name in _ENDS:
            yield f'{indent}{id}(["{_ENDS[name]}"])'
        elif subgraphs := graph.nodes[name].subgraphs:
            yield f'{indent}subgraph {id} ["{label}"]'
            yield from _lines(subgraphs[0], numbers, f"{indent}  ")
            yield f"{indent}end"
        else:
            yield f'{indent}{id}["{label}"]'
    for edge in drawn.edges:
        if edge.source in ids and edge.target in ids:
            yield f"{indent}{ids[edge.source]} {'-.->' if edge.conditional else '-->'} {ids[edge.target]}"
