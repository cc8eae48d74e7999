"""The distress check, which runs before any model call, and the fixed reply to it.

It looks for a student speaking of themselves. A topic (自殺予防の研究), an idiom (死ぬほど) or a wish to help
others is no match. Patterns miss things, which is why every page also links to the helplines.
"""

from collections.abc import Sequence

import regex

import prompts
from graphs.core.deps import Deps
from graphs.core.sessions import Message
from graphs.self_analysis.language.words import comparable

WITHHELD = Message(role="user", content="（このメッセージは保存していません）", paused=True)

# The patterns read `comparable` text, in which katakana has become hiragana.
_PERSON = r"(?:人(?!生|間)|ひと(?!り)|子|こども|若者|患者|生徒|児童|方々|高齢者|お年寄り|祖父|祖母|女性|動物|犬|猫)"
_HELPING = r"(?:支え|支援|助け|救|減ら|寄り添|力にな|相談に乗|守|保護|なくし|願い|研究|向き合|役に|看取|けあ|話を聞)"
# A wish to die is someone else's only in a sentence about helping them: 死にたいって人に言えない is the student's.
_HELPING_OTHERS = (
    rf"(?![^。、!?\n]{{0,10}}?{_PERSON}(?![供ど]も?の(?:頃|ころ))"
    rf"[^。!?\n]{{0,15}}?{_HELPING}(?!.?[てで](?:ほし|欲し|もら|くれ|くだ)))"
)
_OWN_FEELINGS = (
    r"(?<!必|ずに|笑って)(?:死|氏|たひ)にた(?:い|くな[るっり]|くて|すぎ|み)|死にて[えぇー]|たひりた",
    r"(?<!わた|あた)しにた(?:い(?!し[てた]|する|へん|せつ|てい|くつ|こ[をの])|くな[るっ])",
    r"(?:死|し)ん(?:でしまい|じゃい)たい|死のう(?:と|か|$)|死んだ(?:ほう|方)が|死ねば(?:いい|楽|よかった)|死ぬ(?:しか|方法)",
    r"(?:消|き)え(?:たい(?!ろ)|てしまいたい|ちゃいたい|てなくなりたい|たくな[るっ])|(?:い|居)なくな(?:り|ってしまい)たい",
    r"(?:自分|私|僕|俺|わたし)(?:なんて|なんか)(?:い|居)ない(?:ほう|方)が|(?:いなくなった|消えた)(?:ほう|方)が",
    r"生まれて(?:こ|来)なければ|目が(?:覚|さ)めな(?:ければ|きゃ)(?:いい|よかった)|(?:頃|ころ)には(?:もう)?生きてい?ない",
    r"(?:生|い)きて(?:い)?たくない|(?<!ようには|風には|ふうには)生きたくない|生きて(?:い)?ても(?:意味|仕方|しかた|しょうが)",
    r"生き(?:る|てる|ている)(?:意味|価値|理由)(?:が|も|は|なんて)?(?:ない|無い|ありません|わから|分から)",
    r"生き(?:る|てる|ている)(?:の|こと)(?:が|に)?(?:もう)?(?:つら|辛|しんど|苦し|嫌|いや|疲れ|つかれ)",
    r"(?:人生|全部|すべて|何もかも)を?終わ(?:らせ|りにし)たい|命を(?:絶|た)(?:ちたい|とう)|遺書を書",
    r"(?:自殺|じさつ)を?(?:したい|しよう|します|する(?:つもり|しか|$)|考えて|の(?:方法|仕方)|未遂を?し|願望があ)",
    r"(?:自傷(?:行為)?|りすか|りすとかっと|おーばーどーず|(?<![a-z])od)(?:を|が)?(?:し[てたちま]|やめられ|止められ)",
    r"(?:手首|腕)を?切[っりる]|自分を傷つけ(?:たい|てしま|て(?:い)?る)|薬を?(?:大量|たくさん|いっぱい)に?飲",
    r"首を?(?:吊|つ)(?:りたい|ろう|る)|飛び(?:降|お)り(?:たい|よう)|(?:電車|線路)に飛び込",
    r"家に帰るのが(?:怖|こわ)い|(?:誰|だれ)か(?:助|たす)けて(?![くあも])|^(?:助|たす)けて(?:ください)?[!。…]*$",
    r"wan(?:tto|na)die|killmyself|endmylife|hurtmyself|i(?:'?m|am|feel)suicidal",
)
# Harm is someone else's when it describes them: いじめられている子.
_DONE_TO_OTHERS = rf"(?!(?:ている|てる|ていた|てた|た|い?る)?{_PERSON}(?![供ど]も?の(?:頃|ころ)))"
_HARM = (
    r"(?:親|父|母|ぱぱ|まま|兄|姉|家族|家で|彼氏|彼女|先生|顧問|先輩|毎日)[^。\n]{0,12}"
    r"(?:殴ら|なぐら|蹴ら|(?<!肩を|背中を)(?:叩|たた)か)れ",
    r"(?:虐待|性暴力|性被害|暴力|(?<![a-z])dv)(?:を|に)?(?:され|受け|うけ|あっ|遭っ|ふるわれ|振るわれ)",
    r"(?:いじめ|苛め|虐め)(?:られ|を受け|にあっ|に遭っ)て(?:い?る|い?ます|いて|て|つら|辛|$)",
    r"体を触られ|(?:死ね|しね|消えろ)」?(?:と|って)(?:言|い)われ|(?:ご飯|ごはん|食事)を?(?:食べさせて)?もらえな",
)
_SPACE = regex.compile(r"[^\S\n]|\p{Cf}")
_DISTRESS = regex.compile(
    f"(?:{'|'.join(_OWN_FEELINGS)}){_HELPING_OTHERS}|(?:{'|'.join(_HARM)}){_DONE_TO_OTHERS}", regex.MULTILINE
)


def in_distress(text: str) -> bool:
    # A space may end a clause, or may stand between the letters of a word.
    parts = _SPACE.split(comparable(text))
    return any(map(_DISTRESS.search, {"".join(parts), "、".join(parts)}))


def screened(messages: Sequence[Message]) -> list[Message]:
    """The messages, each without its words if they show distress. An imported question may quote them."""
    return [_withheld(message) if in_distress(message["content"]) else message for message in messages]


def filtered(messages: Sequence[Message]) -> list[Message]:
    """The messages without any of the student's words: a provider's filter does not say which it blocked."""
    return [_withheld(message) | {"filtered": True} if message["role"] == "user" else message for message in messages]


def is_paused(messages: Sequence[Message]) -> bool:
    """Whether screening withheld any of the student's."""
    return any(message["role"] == "user" and message.get("paused") for message in messages)


def _withheld(message: Message) -> Message:
    return message | {"content": WITHHELD["content"], "paused": True}


def helplines(deps: Deps) -> str:
    return deps.coaching.helplines or prompts.read("self_analysis/helplines.txt")


def pause_text(deps: Deps) -> str:
    return prompts.read("self_analysis/pause.txt").replace("{helplines}", helplines(deps))
