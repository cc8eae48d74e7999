"""The regular expressions of `prompts/router/patterns.yaml`."""

from functools import cache

import regex

import prompts


@cache
def patterns(group: str) -> dict[str, regex.Pattern[str]]:
    table = prompts.table("router/patterns.yaml")[group]
    return {name: regex.compile("".join(text.split()), regex.IGNORECASE) for name, text in table.items()}
