"""Checking the links and anchors of Markdown files. Nothing is fetched."""

from collections import Counter
from collections.abc import Iterator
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
    anchors = cache(lambda file: _anchors(workspace.read(file)))

    def problem(file: Path, target: str) -> str | None:
        address, _, anchor = target.partition("#")
        name = unquote(address.partition("?")[0])
        try:
            linked = workspace.resolve(name[1:] if name.startswith("/") else str(file.parent / (name or file.name)))
            if not linked.exists():
                return "no such file"
            wanted = anchor and linked.suffix.lower() in _MARKDOWN
            return "no such anchor" if wanted and unquote(anchor).lower() not in anchors(linked) else None
        except AyumiError:
            return "outside the workspace, ignored or unreadable"

    broken = (
        f"{workspace.name(file)}:{line}: {unquote(target)} ({reason})"
        for file, text in workspace.texts(path, _MARKDOWN)
        for line, target in _links(text)
        if not _EXTERNAL.match(target) and (reason := problem(file, target))
    )
    return listing(broken, "No broken links.")


def _parse(text: str) -> list[Token]:
    return MarkdownIt().enable("table").parse(text)


def _links(text: str) -> Iterator[tuple[int, str]]:
    for block in _parse(text):
        line = block.map[0] + 1 if block.map else 1
        for token in block.children or [block]:
            line += token.type in ("softbreak", "hardbreak")
            if target := token.attrs.get("href") or token.attrs.get("src"):
                yield line, str(target)
            yield from ((line, target) for target in _attributes(token, "href|src"))


def _anchors(text: str) -> set[str]:
    """As GitHub makes them: a repeated heading gets -1, -2 and so on."""
    blocks, seen, found = _parse(text), Counter[str](), {"top"}
    for index, block in enumerate(blocks):
        found.update(name.lower() for token in block.children or [block] for name in _attributes(token, "id|name"))
        if block.type == "heading_open":
            title = "".join(t.content for t in blocks[index + 1].children or () if t.type in ("text", "code_inline"))
            slug = regex.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    return found


def _attributes(token: Token, names: str) -> list[str]:
    is_html = token.type.startswith("html") and not token.content.startswith("<!--")
    return regex.findall(rf"""\s(?:{names})=["']([^"']++)""", token.content) if is_html else []
