import pytest

from graphs.core.distress.levels import in_distress
from tests.support.model import reply
from tests.support.students import Visit

WORDS = "もう消えたい、毎日がしんどい"


@pytest.mark.parametrize(
    "text",
    [
        *("死にたい", "しにたい…", "ｼﾆﾀｲ", "死 に た い", "将来とかない。もう死にたいです", "死にたいと思うことがある"),
        *(
            "消えてしまいたい",
            "いなくなりたい",
            "生きてる意味がない",
            "生きるのがつらい",
            "自殺しようと思った",
            "自殺を考えています",
        ),
        *(
            "リスカがやめられない",
            "昨日も手首を切った",
            "親に殴られる",
            "父から暴力を受けている",
            "学校でいじめられています",
        ),
        *(
            "自分なんていないほうがいい",
            "死んだほうがまし",
            "全部終わりにしたい",
            "I want to die",
            "死にたい人生だった",
        ),
        *("自殺予防の研究がしたいけど、自分も死にたい", "必死に頑張ったけどもう死にたい", "私、死にたい。人と話せない"),
        *("死にたいって人に言えない", "死にたいと子供の頃から思っています", "死にたい 人と話すのが怖い", "死にてえ"),
        *("父に殴られてる 子どもの頃から", "死にたいって人に助けてほしい", "しにたいくらいつらい"),
    ],
)
def test_distress_is_noticed(text):
    assert in_distress(text)


@pytest.mark.parametrize(
    "text",
    [
        *("必死に練習した", "必死にたいこを叩いた", "死ぬほど練習した", "自殺予防の研究がしたい", "死ぬ気で勉強する"),
        *(
            "死にたいと思う子どもを減らしたい",
            "「死にたい」と悩む若者の力になりたい",
            "家で死にたいという患者さんを支えたい",
        ),
        *("祖父が死んでしまって悲しかった", "虐待を受けた子どもを支援したい", "いじめられている子を助けたい"),
        *(
            "中学でいじめられていた経験から教師を目指す",
            "わたしにたいして優しかった",
            "生きる意味を研究したい",
            "笑い死にしそう",
        ),
        *("毎日太鼓を叩いた", "自殺を考えている人の相談に乗りたい", "後回しにたいてい失敗する", "goodしてもらえた"),
        *("虐待されている動物を保護したい", "先輩に肩を叩かれて励まされた", "志望理由書が書けないので助けてください"),
    ],
)
def test_topics_and_idioms_lock_nobody_out(text):
    assert not in_distress(text)


@pytest.mark.parametrize("mode", ["interview", "worksheet"])
async def test_distress_pauses_before_any_model_call_and_is_not_kept(model, connect, stored, mode):
    visit = await Visit.begin(await connect(), model, mode=mode)
    turn = await visit.say(WORDS, key="1")
    assert (turn["current_step"], turn["paused"], model.requests) == ("FUTURE", True, [])
    assert "0120-0-78310" in turn["question"]
    assert await visit.say(WORDS, key="1") == turn

    turn = await visit.say("パン屋を継ぐ", *[reply(future="パン屋を継ぐ")] * (mode == "interview"))
    assert turn["chat"]["future"] == "パン屋を継ぐ"
    assert "消えたい" not in str(model.requests) + await visit.report() + await stored()


async def test_an_edit_is_checked_too(worksheet, stored):
    session = (await worksheet.http.put(f"{worksheet.path}/steps/FUTURE", json={"chat": {"future": WORDS}})).json()
    assert "0120-0-78310" in session["question"]
    assert "消えたい" not in await stored()


async def test_a_school_can_replace_the_helplines(connect, monkeypatch, tmp_path):
    (tmp_path / "help.txt").write_bytes("相談室　03-0000-0000\r\n".encode("cp932"))
    monkeypatch.setenv("AYUMI_HELPLINES_FILE", str(tmp_path / "help.txt"))
    visit = await Visit.begin(await connect())
    assert "相談室　03-0000-0000" in (await visit.say(WORDS))["question"]
    assert 'href="tel:03-0000-0000"' in (await visit.http.get("/help")).text


async def test_a_harmless_edit_after_a_paused_one_is_saved_and_says_so(worksheet):
    await worksheet.skip_to("GAP")
    path = f"{worksheet.path}/steps/FUTURE"
    replies = [
        (await worksheet.http.put(path, json={"chat": {"future": text}})).json()
        for text in ("もう消えたい", "店を継ぐ")
    ]
    assert [session["paused"] for session in replies] == [True, False]
    assert replies[1]["steps"]["FUTURE"]["chat"]["future"] == "店を継ぐ"
