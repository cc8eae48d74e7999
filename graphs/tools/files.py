"""Reading and searching the workspace."""

from collections.abc import Iterable
from itertools import islice

import regex
from pathspec import GitIgnoreSpec
from pydantic import PositiveInt

from graphs.core.errors import AyumiError
from graphs.core.text import MAX_OUTPUT
from graphs.tools.workspace import Workspace

MAX_ROWS = 200
MAX_ROW_LENGTH = 200
PATTERN_SECONDS = 1


def list_files(workspace: Workspace, path: str = ".", glob: str = "*") -> str:
    """List the files under a folder, or only those that match a glob such as *.py."""
    wanted = GitIgnoreSpec.from_lines([glob])
    return listing(name for file in workspace.files(path) if wanted.match_file(name := workspace.name(file)))


def read_file(workspace: Workspace, path: str, from_line: PositiveInt = 1) -> str:
    """Read a text file, a page at a time. Each line starts with its number and a tab, which are not in the file."""
    page, size = list[str](), 0
    for number, line in enumerate(workspace.read(workspace.resolve(path)).split("\n")[from_line - 1 :], from_line):
        row = f"{number}\t{line}"
        if (size := size + len(row) + 1) > MAX_OUTPUT - 100 and page:
            return "\n".join([*page, f"[More follows: read again with from_line={number}.]"])
        page.append(row)
    return "\n".join(page) or "The file has fewer lines than that."


def search(workspace: Workspace, pattern: str, path: str = ".") -> str:
    """Find the lines that match a regular expression. Start it with (?i) to ignore case."""
    try:
        wanted = regex.compile(pattern)
        return listing(
            f"{workspace.name(file)}:{number}: {line[max(match.start() - 80, 0) :].strip()}"
            for file, text in workspace.texts(path)
            for number, line in enumerate(text.split("\n"), 1)
            if (match := wanted.search(line, timeout=PATTERN_SECONDS))
        )
    except (regex.error, TimeoutError) as error:
        raise AyumiError("input_schema", f"The pattern cannot be used: {error}.") from None


def listing(rows: Iterable[str], otherwise: str = "Nothing found.") -> str:
    shown = [row[:MAX_ROW_LENGTH] for row in islice(rows, MAX_ROWS + 1)]
    if len(shown) > MAX_ROWS:
        shown[-1] = "[There is more. Narrow the search.]"
    return "\n".join(shown) or otherwise
