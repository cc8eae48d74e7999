"""Reading history through git, and pull requests through `gh`."""

import os
import re
from typing import Annotated

from pydantic import Field, PositiveInt

from graphs.core.errors import AyumiError
from graphs.core.text import bounded
from graphs.tools.process import MAX_BYTES, run_program
from graphs.tools.workspace import Workspace

SECONDS = 60

Revision = Annotated[str, Field(pattern=r"^[\w@][\w@./~^{}+#-]*$")]

# A repository's own configuration can name programs for git to run.
_GIT = ("git", "--no-pager", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false")
_PLAIN = ("--no-ext-diff", "--no-textconv", "--no-color", "--relative", "--src-prefix=a/", "--dst-prefix=b/")
_HEADER = re.compile(r'diff --git "?a/(.+?)"? "?b/(.+?)"?\n')
_GH_SETTINGS = ("GH_TOKEN", "GITHUB_TOKEN", "GH_HOST", "GH_ENTERPRISE_TOKEN", "GH_CONFIG_DIR", "HTTPS_PROXY")
_GH_FIELDS = "number,title,body,state,baseRefName,headRefName,mergeable,reviewDecision,statusCheckRollup,commits"


async def git_diff(workspace: Workspace, base: Revision = "HEAD", head: Revision | None = None, path: str = ".") -> str:
    """Show what `head` changes since it left `base`; without `head`, what the working tree does.

    The latest commit is base=HEAD~1, head=HEAD. A branch is base=main, head=its name.
    """
    place = ("--", str(workspace.resolve(path)))
    has_commits = await _git(workspace, "rev-list", "--all", "-1")
    if not has_commits:
        revisions = ["--cached"]
    elif head:
        revisions = ["--merge-base", base, head]
    else:
        revisions = ["--merge-base", base]
    diff = _without_hidden(workspace, await _git(workspace, "diff", *_PLAIN, *revisions, *place))
    untracked = "" if head else await _git(workspace, "ls-files", "--others", "--exclude-standard", *place)
    if untracked:
        return f"New files, which git does not track yet:\n{bounded(untracked, 2_000)}\n{diff}"
    return diff or "No differences."


async def git_log(
    workspace: Workspace, revisions: Revision = "HEAD", count: Annotated[int, Field(ge=1, le=100)] = 10, path: str = "."
) -> str:
    """List commits with their messages and files. `revisions` is a branch, or a range such as main..topic."""
    layout = ("--format=%h %ad%d%n%w(0,4,4)%B", "--date=short", "--stat", "--no-show-signature", f"--max-count={count}")
    return await _git(workspace, "log", *_PLAIN, *layout, revisions, "--", str(workspace.resolve(path))) or "None."


async def pull_request(workspace: Workspace, number: PositiveInt | None = None) -> str:
    """Read a pull request of this repository: its description, commits, checks and diff. By default, this branch's."""
    chosen = [str(number)] if number else []
    env = {name: os.environ[name] for name in _GH_SETTINGS if name in os.environ}
    summary = await _output(workspace, ["gh", "pr", "view", *chosen, "--json", _GH_FIELDS], env)
    diff = await _output(workspace, ["gh", "pr", "diff", *chosen, "--color", "never"], env)
    return f"{summary}\n{_without_hidden(workspace, diff)}"


async def _git(workspace: Workspace, *arguments: str) -> str:
    return await _output(workspace, [*_GIT, "-c", "core.quotePath=false", *arguments], {})


async def _output(workspace: Workspace, command: list[str], env: dict[str, str]) -> str:
    status, output = await run_program(command, workspace.root, seconds=SECONDS, env=env)
    if status:
        raise AyumiError("skill_failed", f"{command[0]} failed: {output.strip()[:300]}")
    if len(output.encode()) >= MAX_BYTES:  # With its middle gone, a file's lines could stand under another's name.
        raise AyumiError("too_large", "That is too much to show. Ask for one path at a time.")
    return output


def _without_hidden(workspace: Workspace, diff: str) -> str:
    """A committed secret is still a secret. The reviewer is told that it is there."""
    parts = []
    for part in re.split(r"^(?=diff --git )", diff, flags=re.MULTILINE)[1:]:
        header = _HEADER.match(part)
        is_hidden = header is None or any(workspace.hides(workspace.root / name) for name in header.groups())
        parts.append(f"{part.splitlines()[0]}\n[Not shown: ignored, or may hold secrets.]\n" if is_hidden else part)
    return "".join(parts)
