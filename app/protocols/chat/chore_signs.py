"""The signs in a text that a program wrote it, to ask for something about a chat.

Every repeat in these patterns is bounded or stops at the first character that cannot belong to it.
"""

import re
from functools import cache

from app.protocols.chat.marker import markers_in
from graphs.self_analysis.steps import STEPS

_NOUNS = {
    "follow_ups": r"follow[-_ ]?ups?\b|(?:next|related|suggested) questions|フォローアップ|(?:次|追加|続き)の質問|"
    r"(?:質問|返信)の?候補|追问|后续问题",
    "queries": r"search (?:quer|term|keyword)|検索(?:クエリ|キーワード|語)|搜索(?:查询|关键词)",
    "prompt": r"image[- ](?:generation )?prompt|prompt for an? image|画像(?:生成)?(?:の|用の?)?プロンプト",
    "title": r"\b(?:title|headline|subject line)s?\b|\b(?:conversation|chat) a (?:\w{1,12} )?name\b|"
    r"\bname for (?:this|the) (?:conversation|chat)|タイトル|題名|表題|件名|見出し|主題|(?:簡潔な|短い)テーマ|"
    r"(?:会話|チャット)[のに]名前|标题|標題|主题|主題|제목",
    "tags": r"\b(?:tags|labels|keywords|categories)\b|タグ|キーワード|标签|標籤",
    "emoji": r"\bemojis?\b|絵文字|表情符号",
    "summary": r"\bsummar(?:y|i[sz]e)\b|要約|まとめ|总结|總結",
}
_KIND = re.compile("|".join(f"(?P<{kind}>{nouns})" for kind, nouns in _NOUNS.items()), re.IGNORECASE)
_NAMING = re.compile(r"\b(?:name|rename|title) (?:this|the|our) (?:conversation|chat)\b(?! [a-z]{5})", re.IGNORECASE)
_ORDER = re.compile(
    r"\b(?:generate|create|write|give|provide|suggest|produce|make|propose|return|reply|respond|output|summari[sz]e"
    r"|reflect|pick|choose|list|extract|come up)\b"
    r"|(?:て|で)(?:ください|下さい)|(?:なさい|せよ|すること)|[しけえげめっ]て(?:[.:：]|$)|あなたは.{0,60}(?:ます|です)$|"
    r"请|請|总结|總結|生成(?![しさすA-Z])|返回",
    re.IGNORECASE | re.MULTILINE,
)
_NO_ORDER = re.compile(r"\b(?:never|not|don't|avoid|when|if|i|we)\b|ないで|ずに|場合|ときは|たら、", re.IGNORECASE)
_SOFTWARE = re.compile(
    r"\b(?:function|method|implement|column|endpoint|component|module|bug|tests?|script|api|feature|table|button)\b"
    r"|\w\.(?:py|[jt]sx?|md|go|rs)\b|機能|関数|実装|カラム|画面|バグ|修正|コード",
    re.IGNORECASE | re.ASCII,
)
_THE_CHAT = re.compile(
    r"\b(?:conversations?|discussion|dialog(?:ue)?|transcript|chat (?:history|session|thread|title|log|above|below))\b"
    r"|\b(?:this|the|our|following|above|first|user's) (?:chat|thread|message)s?\b(?! (?!below|above)[a-z]{4})"
    r"|(?<![英の])会話(?![力術])|(?:この|の|上記|以下)会話|対話|チャット|やり[取と]り|この文(?:章)?の|(?:最初|以下|次)のメッセージ"
    r"|对话|對話|会话|聊天|这句话|這句話|대화",
    re.IGNORECASE,
)
_FORM = re.compile(
    r"\b(?:only|json|short|concise|brief|nothing else|punctuation|quot(?:es|ation))\b"
    r"|\b(?:at most|max(?:imum)?|or (?:less|fewer))\b"
    r"|\b(?:\d{1,3}|two|three|four|five|six|ten)[- ](?:words?|char)|```"
    r"|[0-9０-９一二三四五六七八九十](?:文字|字|語|単語|个字|個字)|[0-9０-９三五](?:つ|個)|短い|簡潔|句読点|(?:のみ|だけ)を?(?:出力|返|答)|JSON|标点|標點",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[。\n]|\. ")

_TAGGED = re.compile(r"<(chat[_-]?history|conversation|chat|transcript|messages|history|会話(?:履歴)?)>", re.IGNORECASE)
_LABEL = r"""(?:^[ \t>*#\[<-]{{0,6}}(?:{0})[\]*]{{0,2}} ?[:：>]|["']role["']: ?["'](?:{0})["'])"""
_USER = re.compile(_LABEL.format("user|human|ユーザー?|用户"), re.IGNORECASE | re.MULTILINE)
_ASSISTANT = re.compile(_LABEL.format("assistant|ai|bot|アシスタント|助手"), re.IGNORECASE | re.MULTILINE)
_KEY = re.compile(r"""["'](\w{1,30})["'] ?: {0,4}(["'\[])""")


def kind_asked(text: str) -> str | None:
    """What a sentence orders: a title, tags and so on."""
    kinds: list[str | None] = []
    for sentence in _SENTENCE_END.split(text):
        if _SOFTWARE.search(sentence):  # A developer may ask for code that gives chats their titles.
            continue
        if _NAMING.search(sentence):
            kinds.append("title")
        elif _is_order(sentence):
            kinds += [noun.lastgroup for noun in _KIND.finditer(sentence)]
    return _foremost(kinds)


def kind_named(text: str) -> str | None:
    """Like `kind_asked`, for a text that is known to be instructions, whatever its grammar."""
    return _foremost([noun.lastgroup for noun in _KIND.finditer(text)])


def names_the_chat(text: str) -> bool:
    return bool(_THE_CHAT.search(text))


def dictates_form(text: str) -> bool:
    return bool(_FORM.search(text))


def example_keys(text: str) -> dict[str, bool]:
    """The keys of the JSON that a text shows, and for each whether it holds a list."""
    return {key: opening == "[" for key, opening in _KEY.findall(text)}


def around_transcript(text: str) -> str | None:
    """The instructions before and after a transcript, if the text holds one."""
    # Instructions may name the tag before they use it.
    for tag in reversed(_TAGGED.findall(text)[-3:]):
        before, _, rest = text.rpartition(f"<{tag}>")
        _, closing, after = rest.rpartition(f"</{tag}>")
        if closing:
            return f"{before}\n{after}"
    user = _USER.search(text)
    assistant = _ASSISTANT.search(text)
    if not (user and assistant):
        return None
    start = min(user.start(), assistant.start())
    _, gap, last_paragraph = text[max(user.end(), assistant.end()) :].rpartition("\n\n")
    return f"{text[:start]}\n{last_paragraph if gap else ''}"


def quotes_the_coach(text: str) -> bool:
    return bool(markers_in(text)) or any(question in text for question in _fixed_questions())


def _is_order(sentence: str) -> bool:
    order = _ORDER.search(sentence)
    return order is not None and not _NO_ORDER.search(sentence, 0, order.end())


def _foremost(kinds: list[str | None]) -> str | None:
    """The first, except that a summary is often only the way to a title."""
    return min(kinds, key=lambda kind: kind == "summary", default=None)


@cache
def _fixed_questions() -> list[str]:
    return [question for step in STEPS for question in (step.intro, step.opener, *step.card.questions())]
