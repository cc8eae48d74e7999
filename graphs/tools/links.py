"""Checking the links and anchors of Markdown files. Nothing is fetched."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import regex
from markdown_it import MarkdownIt
from markdown_it.token import Token

from graphs.core.errors import AyumiError
from graphs.tools.files import listing
from graphs.tools.workspace import Workspace

_MARKDOWN = (".md", ".markdown", ".mdx")
_EXTERNAL = regex.compile(r"[a-z][a-z0-9+.-]*:|//", regex.IGNORECASE)


def check_links(workspace: Workspace, path: str = ".") -> str:
    """Find the broken links, images and #anchors in a Markdown file or a folder. Web addresses are not checked."""
    return listing(_broken_links(workspace, path), "No broken links.")


def _broken_links(workspace: Workspace, path: str) -> Iterator[str]:
    anchors_of = cache(lambda file: _anchors(workspace.read(file)))
    for file, text in workspace.texts(path, _MARKDOWN):
        for line, target in _links(text):
            if _EXTERNAL.match(target):
                continue
            try:
                problem = _problem(workspace, file, target, anchors_of)
            except AyumiError:
                problem = "outside the workspace, ignored or unreadable"
            if problem:
                yield f"{workspace.name(file)}:{line}: {unquote(target)} ({problem})"


def _problem(workspace: Workspace, file: Path, target: str, anchors_of: Callable[[Path], set[str]]) -> str | None:
    address, _, anchor = target.partition("#")
    name = unquote(address.partition("?")[0]) or file.name
    linked = workspace.resolve(name[1:] if name.startswith("/") else str(file.parent / name))
    if not linked.exists():
        return "no such file"
    has_anchors = linked.suffix.lower() in _MARKDOWN
    if anchor and has_anchors and unquote(anchor).lower() not in anchors_of(linked):
        return "no such anchor"
    return None


def _parse(text: str) -> list[Token]:
    return MarkdownIt().enable("table").parse(text)


def _links(text: str) -> Iterator[tuple[int, str]]:
    for block in _parse(text):
        line = block.map[0] + 1 if block.map else 1
        for token in block.children or [block]:
            if token.type in ("softbreak", "hardbreak"):
                line += 1
            if target := token.attrs.get("href") or token.attrs.get("src"):
                yield line, str(target)
            yield from ((line, target) for target in _attributes(token, "href|src"))


def _anchors(text: str) -> set[str]:
    """As GitHub makes them: a repeated heading gets -1, -2 and so on."""
    blocks = _parse(text)
    seen = Counter[str]()
    found = {"top"}
    for index, block in enumerate(blocks):
        found.update(name.lower() for token in block.children or [block] for name in _attributes(token, "id|name"))
        if block.type == "heading_open":
            slug = _slug(blocks[index + 1])
            found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    return found


def _slug(heading: Token) -> str:
    title = "".join(part.content for part in heading.children or () if part.type in ("text", "code_inline"))
    return regex.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")


def _attributes(token: Token, names: str) -> list[str]:
    is_html = token.type.startswith("html") and not token.content.startswith("<!--")
    return regex.findall(rf"""\s(?:{names})=["']([^"']++)""", token.content) if is_html else []
