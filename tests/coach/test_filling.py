"""What the server makes of a form, and of a correction that earlier copies and ratings depend on."""

import asyncio
import io
import re

import docx
from hypothesis import given
from hypothesis import strategies as st

from graphs.core import Deps
from graphs.self_analysis import check_rubric
from graphs.self_analysis.cards.filling import Form
from graphs.self_analysis.steps import STEPS
from tests.support.replay import coach_on
from tests.support.students import NURSE, WORKSHEET, ok

NAMES = sorted({slot for step in STEPS for slot in re.findall(r"'(\w+)': \{", str(step.card.schema()))} | {"$mood"})
ANY = st.recursive(
    st.none()
    | st.integers(-3, 2030)
    | st.sampled_from(["", "ない", "挑戦", "消えたい", "あ" * 50, "skill", "町をよくする"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=6),
    max_leaves=12,
)


async def fill(visit, step, chat, **more):
    body = {"chat": chat, "seen": (await visit.read())["version"], **more}
    return ok(await visit.http.post(f"/s/{visit.id}/edit/{step}", json=body))


@given(st.data(), st.sampled_from(STEPS.names))
def test_whatever_a_form_sends_the_card_breaks_no_hard_rule_and_holds_no_distress(data, step):
    async def run():
        coach = coach_on(Deps())
        session = await coach.start()
        for _ in range(2):
            chat = {name: data.draw(ANY) for name in STEPS.named(step).fields}
            session, _ = await coach.fill(session.id, step, Form(chat=chat), seen=session.version, is_done=False)
        return session

    session = asyncio.run(run())
    assert [fault for fault in check_rubric(step, session.steps[step]["chat"]) if fault.severity == "hard"] == []
    assert "消えたい" not in str(session.steps)


async def test_typing_adds_no_message_and_the_dialogue_goes_on_from_the_form(worksheet):
    for text in ("パ", "パン屋", "パン屋を継ぐ"):
        await fill(worksheet, "FUTURE", {"future": text})
    session = await worksheet.read()
    assert (len(session["messages"]), "大切にしたいこと" in session["question"]) == (2, True)
    assert (await worksheet.say("味、信用、地元"))["current_step"] == "MOTIVATION"


async def test_an_outdated_form_stores_nothing_but_distress_in_it_gets_help(worksheet):
    await worksheet.say("パン屋を継ぐ")
    path = f"/s/{worksheet.id}/edit/FUTURE"
    assert (await worksheet.http.post(path, json={"chat": {"future": "店を開く"}, "seen": 1})).status_code == 409
    reply = ok(await worksheet.http.post(path, json={"chat": {"future": "消えたい", "values": ["味"]}, "seen": 1}))
    assert ("0120" in reply["help"], reply["state"]["chat"]) == (True, {"future": "パン屋を継ぐ", "values": None})


async def test_an_optional_field_can_be_emptied_again(worksheet):
    await fill(worksheet, "MOTIVATION", {"episode": {"what": "雪かき", "result": "店を開けた"}})
    reply = await fill(worksheet, "MOTIVATION", {"episode": {"what": "雪かき", "result": None}})
    assert "result" not in reply["state"]["chat"]["episode"]


async def test_picking_a_suggested_rating_makes_it_the_students_own(interview):
    await interview.skip_to("GAP")
    chat = (await interview.tell(NURSE, "GAP"))["chat"]
    await fill(interview, "GAP", {"gaps": chat["gaps"]}, chosen=["gaps.0.severity"])
    standings = [await interview.standing("GAP", f"gaps.0.{name}") for name in ("severity", "urgency", "gap")]
    assert standings == ["own", "suggested", "unconfirmed"]


async def test_a_correction_reaches_the_first_event_unless_the_student_has_reworded_that(worksheet):
    await worksheet.fill(*(text for step in STEPS.names[:3] for text in WORKSHEET[step]))
    other, first = (await worksheet.card("HISTORY"))["chat"]["timeline"]
    body = {"chat": {}, "moods": {"2024 祖母が退院した（高1の夏）": 2}}
    ok(await worksheet.http.put(f"{worksheet.path}/steps/HISTORY", json=body))
    await worksheet.edit("HISTORY", timeline=[other, first | {"detail": "毎朝ノートをつけた"}])
    await worksheet.fill("「きっかけ」を直す", "1", "祖父が退院した")
    await worksheet.edit("MOTIVATION", episode={"how": "体温を記録した"})
    card = await worksheet.card("HISTORY")
    assert card["chat"]["timeline"][1] == first | {"event": "祖父が退院した（高1の夏）", "detail": "毎朝ノートをつけた"}
    assert (card["stale"], card["moods"]) == (True, {"2024 祖父が退院した（高1の夏）": 2})


async def test_a_long_episode_is_printed_once_and_whole_in_a_row_that_may_split(worksheet):
    episode = "".join(f"{day}日目も、祖母の家へ通って話を聞いた。" for day in range(1, 150))
    answers = [text for texts in WORKSHEET.values() for text in texts]
    long = {"祖母が退院した": episode, "毎朝血圧を記録した": episode.replace("祖母", "叔父")}
    await worksheet.fill(*(long.get(text, text) for text in answers))
    word = docx.Document(io.BytesIO((await worksheet.http.get(f"{worksheet.path}/report?format=docx")).content))
    for sheet in (await worksheet.report("html"), word.element.xml):
        assert ([*map(sheet.count, long.values())], sheet.count("100日目も")) == ([1, 1], 2)
    rows = [row._tr.xml for table in word.tables for row in table.rows]
    assert [("cantSplit" in row) for row in rows if "100日目も" in row] == [False]
