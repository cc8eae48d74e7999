import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.self_analysis.language import testimony
from graphs.self_analysis.language.quantities import plain, quantities
from tests.support.model import calls_tool, reply
from tests.support.students import BAKER, LOGISTICIAN, NURSE, final


def inventions(said, claim, **options):
    return testimony.Testimony([said], [], date(2026, 10, 1)).inventions(claim, **options)


@pytest.mark.parametrize(
    ("said", "claim"),
    [
        ("後輩１２人の相談", "後輩十二名の相談に乗った"),
        ("3万円ためた", "30,000円を貯めた"),
        ("半年続けた", "6か月続けた"),
        ("3年続けた", "3年間続けた"),
        ("大2の12月", "大学2年の12月"),
        ("2年のとき", "高校2年生のとき"),
        ("ふたりで毎週やった", "2人で週1回行った"),
        ("誤出荷が20→15", "誤出荷が20件から15件になった"),
        ("頑張った", "一緒に、十分に、一生懸命頑張った"),
        ("エクセルで集計", "Excelで集計した"),
        ("パソコンが好き", "PCが好き"),
        ("キャプテンだった", "主将を務めた"),
        ("県で1位になった", "県大会で優勝した"),
        ("金賞とれた", "金賞を受賞した"),
        ("優勝できなかった", "優勝を逃した"),
        ("映画が好き", "映画鑑賞が趣味"),
        ("近所の病院", "地元の総合病院"),
        ("令和5年に始めた", "2023年に始めた"),
        ("半年で十万ためる。単語帳を二周", "10万円ためて、単語帳を2周する"),
        ("十分くらいで三割減った", "10分で30%減った"),
        ("留学したい", "留学する"),
        ("2024年4月入学。二年次にゼミ", "2025年にゼミに入った"),
        ("2008年生まれ。14歳で帰国", "2022年に帰国した"),
        ("去年の春", "2025年の春"),
        ("今は高3。高2の夏に始めた", "2025年の夏に始めた"),
        ("2025年度の高3です。中2の冬のこと", "2022年のこと"),
    ],
)
def test_rewording_is_not_invention(said, claim):
    assert inventions(said, claim) == []


@pytest.mark.parametrize(
    ("said", "claim", "invented"),
    [
        ("バスケ部だった", "バスケ部で全国大会に出て優勝した", ["全国大会", "優勝"]),
        ("作文を書いた", "作文で文部科学大臣賞をもらった", ["文部科学大臣賞"]),
        ("銀賞だった", "金賞だった", ["金賞"]),
        ("副部長だった", "部長を務めた", ["部長"]),
        ("準優勝した", "優勝した", ["優勝"]),
        ("優勝はできなかった", "優勝した", ["優勝"]),
        ("優勝したかったけど負けた", "優勝した", ["優勝"]),
        ("優勝した。あ、優勝じゃなくて準優勝", "優勝した", ["優勝"]),
        ("友達が部長だった", "部長を務めた", ["部長"]),
        ("看護師になりたい", "資格を取得した", ["資格"]),
        ("保育園に行った", "ひまわり保育園に行った", ["ひまわり"]),
        ("後輩12人", "後輩30人", ["30人"]),
        ("後輩12人", "十二回の相談", ["十二回"]),
        ("高3です。ワクワクは5", "3位になり、5人を教えた", ["3位", "5人"]),
        ("高1の夏", "中2の夏", ["中2"]),
        ("売上が増えた", "売上が２倍、１５０％になった", ["2倍", "150%"]),
        ("たくさん来た", "数百人が来た", ["百人"]),
        ("先生に教わった", "田中先生に教わった", ["田中"]),
        ("会社で働いた", "トヨタで働いた", ["トヨタ"]),
        ("病院に行った", "ひまわり病院に行った", ["ひまわり"]),
        ("英語を勉強した", "TOEICを勉強した", ["TOEIC"]),
        ("令和5年に始めた", "2019年に始めた", ["2019年"]),
        ("2025年度の高3です。高2の夏のこと", "2021年のこと", ["2021年"]),
    ],
)
def test_inventions_are_found(said, claim, invented):
    assert inventions(said, claim) == invented


def test_advice_may_propose_an_amount_but_not_report_one():
    assert inventions("部活", "毎日10分音読し、先輩2人に合格のコツを聞く", advice=True) == []
    assert inventions("部活", "頑張ったことを3つ、1から5で、30字以内で教えてください", advice=True) == []
    assert inventions("部活", "5人をまとめた経験と、金賞の話をする", advice=True) == ["5人", "金賞"]


@given(st.integers(2, 10**9).filter(lambda n: not 1950 <= n <= 2100))
def test_a_number_reads_the_same_however_it_is_typed(number):
    wide = str(number).translate(str.maketrans("0123456789", "０１２３４５６７８９"))
    myriads = f"{number // 10_000}万{number % 10_000}"
    for written in (str(number), f"{number:,}", wide, myriads):
        assert [(q.value, q.unit) for q in quantities(plain(f"約{written}人"))] == [(number, "人")]


@given(st.text("0123456789一二十百万数高中年人位令和R.,、 のと優勝副部長賞田中ABな", max_size=30))
def test_nothing_that_the_student_said_is_an_invention(text):
    assert inventions(text, text) == []


async def test_an_invented_prize_reaches_nothing(interview, stored):
    await interview.tell(BAKER, "FUTURE")
    episode = BAKER["outputs"]["MOTIVATION"]["chat"]["episode"] | {"how": "雪かきをして市長賞をもらった"}
    turn = await interview.say(
        "".join(BAKER["answers"]["MOTIVATION"]),
        calls_tool("note_store", content="市長賞の話"),
        reply("市長賞をもらってどう感じましたか？", cot="市長賞を足す", episode=episode),
    )
    assert turn["current_step"] == "MOTIVATION"
    assert turn["chat"]["episode"] == episode | {"how": None}
    assert turn["question"] == "そのとき、あなた自身は何をしましたか？"
    assert "市長賞" not in json.dumps(turn, ensure_ascii=False) + await interview.report() + await stored()


async def test_the_coachs_own_words_are_not_evidence(interview):
    await interview.say("パン屋になりたい", reply("1日に20個ほど焼きたいですか？"))
    turn = await interview.say("どうだろう", reply(future="パンを20個焼く"))
    assert turn["chat"]["future"] is None


async def test_a_stock_goal_is_not_put_in_a_students_mouth(interview):
    turn = await interview.say("こんにちは", reply(future="社会に貢献する", values=["挑戦", "成長", "信頼"]))
    assert (turn["current_step"], turn["chat"]["future"]) == ("FUTURE", None)


async def test_invented_advice_is_dropped_without_holding_the_step_back(interview):
    await interview.tell(BAKER, "FUTURE", "MOTIVATION", "HISTORY", "GAP")
    turn = await interview.tell(BAKER, "REFLECT", tips=["コンテストで優勝した新作を売る", "感想を聞く"])
    assert (turn["done"], turn["chat"]["tips"]) == (True, ["感想を聞く"])


async def test_facts_keep_their_sentence_and_suggestions_are_marked(interview):
    await interview.tell(NURSE)
    steps = (await interview.read())["steps"]
    assert "高1の夏だった" in steps["MOTIVATION"]["sources"]["episode.when"]
    assert "令和5年" in steps["HISTORY"]["sources"]["timeline.1.year"]
    assert {"timeline.0.year", "timeline.0.skills.0"} <= set(steps["HISTORY"]["suggestions"])
    assert {"gaps.0.severity", "gaps.0.recommend"} <= set(steps["GAP"]["suggestions"])
    assert steps["VISION"]["suggestions"] == ["alt_taglines.0", "alt_taglines.1"]
    assert steps["REFLECT"]["suggestions"] == ["tips.0"]
    assert "先生に模擬面接を頼む〔提案〕" in await interview.report()


async def test_a_third_gap_that_the_student_never_named_is_dropped(interview):
    await interview.tell(LOGISTICIAN, "FUTURE")
    await interview.skip_to("GAP")
    first, second, *_ = LOGISTICIAN["outputs"]["GAP"]["chat"]["gaps"]
    padded = final(LOGISTICIAN, "GAP", gaps=[first, second, first | {"gap": "物流の専門用語を知らない"}])
    turn = await interview.say("SQLできない（授業取らなかった）。業界を知らない（バイト先しか見てない）", padded)
    assert (turn["current_step"], turn["chat"]["gaps"]) == ("GAP", [first, second])

    turn = await interview.say("ほかにはない", padded)
    card = await interview.card("GAP")
    assert (turn["current_step"], card["complete"], card["chat"]["gaps"]) == ("VISION", False, [first, second])
    assert "課題　― 未完了" in await interview.report()


async def test_an_episode_is_not_made_from_the_topic_of_the_goal(interview):
    await interview.tell(NURSE, "FUTURE")
    episode = NURSE["outputs"]["MOTIVATION"]["chat"]["episode"] | {"what": "母が倒れて看護師に救われた"}
    turn = await interview.say("うーん", reply(episode=episode))
    assert turn["current_step"] == "MOTIVATION"
    assert {name for name, value in turn["chat"]["episode"].items() if value} <= {"emotion"}


async def test_a_slip_of_the_model_erases_no_saved_event(interview):
    await interview.tell(NURSE, "FUTURE", "MOTIVATION", "HISTORY")
    await interview.post("HISTORY/reopen")
    *earlier, last = timeline = NURSE["outputs"]["HISTORY"]["chat"]["timeline"]
    turn = await interview.say("合ってるか見たい", reply(timeline=[*earlier, last | {"event": "バド部の部長"}]))
    assert (turn["current_step"], turn["chat"]["timeline"]) == ("HISTORY", timeline)
    assert "バド部の副部長" in turn["question"]


async def test_only_the_student_can_say_that_there_are_no_gaps(interview):
    await interview.skip_to("GAP")
    assert (await interview.say("どういう意味ですか？", reply(gaps=[])))["current_step"] == "GAP"
    gaps = NURSE["outputs"]["GAP"]["chat"]["gaps"][:1]
    await interview.say(NURSE["answers"]["GAP"][0], reply(gaps=gaps))
    turn = await interview.say("ほかはない", reply(gaps=[]))
    assert (turn["current_step"], turn["chat"]["gaps"]) == ("VISION", gaps)
