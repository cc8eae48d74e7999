"""A request as the router reads it: normalised, cut to its ends, and without what the writer does not want."""

import re

from graphs.core.text import one_width

END_LENGTH = 600
"""What is asked stands at the start or the end of a long text. Between them is pasted material."""

_JAPANESE = re.compile(r"[ぁ-ヿ一-鿿]")
_PASTED_LINE = re.compile(
    r"[ \t]{2,}\S|\t|\W*\d\d[\d:/-]{3}|\W*(?:at |File \"|Traceback|ERROR|WARN|INFO|DEBUG|FAIL|npm "
    r"|def |import |from \S+ import|return )"
    r"|[$>] |[/<}]|.*(?:[{};]|\):|=>| = .*)\s*$"
)
_LIST_ITEM = re.compile(r"\s*(?:[-*・]|\d+[.)])")
_CLAUSE = re.compile(r"(?:[^、。,.;:!?\n]|[.:](?=\S))+[、。,.;:!?\n]*")
_REFUSED_BEFORE = re.compile(
    r"^.*(?:(?:じゃ|では)なく(?:て|、)"
    r"|(?:なくて(?:も)?(?:いい|良い|よい|大丈夫|ok|結構)|不要|いらない|要らない|いりません|結構)"
    r"(?:です|だ|な)?(?:ので|から|けど|が|[、。,.!])"
    r"|(?:は|を)(?:まだ)?(?:せず|しないで|[触変直][らえさ](?:ず|ないで))に?"
    r"|は(?:いい|後回し)(?:です|な)?(?:から|ので|で))"
)
_REFUSED_CLAUSE = re.compile(
    r"^\W*(?:(?:but|and|please|pls|i|we|you) )*(?:don'?t|do not|no need|not (?:asking|looking|after|a|an|the)"
    r"|never mind|skip|forget|no)\b(?! (?:know|understand|get|see|have|really|even|remember|idea|clue|matter|one))"
    r"|(?:不要|いらない|要らない|いりません|ないで|なくて(?:いい|良い|よい|大丈夫))(?:です|ください|ね|よ)?\W*$"
)
_INSTEAD = re.compile(r"\b(?:just|only|but)\b")


def normalise(text: str) -> str:
    return simplify(one_width(gist(text))).strip()


def simplify(text: str) -> str:
    """One spelling for case, spacing and digits."""
    text = text.lower().replace("’", "'")
    text = re.sub(r"[^\S\n]+", " ", text)
    return re.sub(r"\d+", "0", text)


def gist(text: str, pasted_kept: int = 2) -> str:
    """The writer's own lines, with only the last few of any log or code, which would drown them."""
    lines = ends(text).strip().splitlines()
    pasted = _pasted_lines(lines)
    if len(pasted) == len(lines):
        return "\n".join(lines)
    dropped = set(pasted[: max(len(pasted) - pasted_kept, 0)])
    return "\n".join(line for number, line in enumerate(lines) if number not in dropped)


def ends(text: str) -> str:
    return text if len(text) <= 2 * END_LENGTH else f"{text[:END_LENGTH]}\n{text[-END_LENGTH:]}"


def wanted(text: str) -> str:
    """Normalised text without "don't fix it" and 「修正は不要なので」, unless that is all there is."""
    return _without_refusals(text) or text


def refuses(text: str) -> bool:
    """Whether all that it says is what not to do."""
    return not _without_refusals(text)


def language(text: str) -> str:
    return "ja" if _JAPANESE.search(one_width(ends(text))) else "en"


def _pasted_lines(lines: list[str]) -> list[int]:
    """The numbers of the lines that are code or a log."""
    pasted = []
    is_fenced = False
    for number, line in enumerate(lines):
        is_fence = line.lstrip().startswith("```")
        looks_pasted = _PASTED_LINE.match(line) and not _LIST_ITEM.match(line)
        if is_fenced or is_fence or looks_pasted:
            pasted.append(number)
        if is_fence:
            is_fenced = not is_fenced
    return pasted


def _without_refusals(text: str) -> str:
    return "".join(map(_kept, _CLAUSE.findall(text))).strip(" 、。,.\n")


def _kept(clause: str) -> str:
    if not _REFUSED_CLAUSE.search(clause):
        return _REFUSED_BEFORE.sub("", clause)
    instead = _INSTEAD.search(clause, 5)
    return clause[instead.start() :] if instead else ""
