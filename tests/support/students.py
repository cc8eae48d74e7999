"""Fictional students, and a client for one session."""

import json
from pathlib import Path

from tests.support.model import reply

DATA = Path(__file__).parents[1] / "data"


def cases(name):
    return [json.loads(line) for line in (DATA / name).read_text(encoding="utf-8").splitlines()]


STUDENTS = cases("students.jsonl")
NURSE, LOGISTICIAN, BAKER = STUDENTS

WORKSHEET = {
    "FUTURE": ["家で暮らすお年寄りを支える", "思いやり、安心、家族"],
    "MOTIVATION": [
        *("祖母が退院した", "高1の夏", "自宅", "祖母と看護師さん", "願いをかなえたかった", "毎朝血圧を記録した"),
        *("安心", "家族も支える側になれる"),
    ],
    "HISTORY": [
        "高3",
        "２０２４年",
        "続ける力",
        "家族",
        "令和４年　保健委員",
        "ポスターを作った",
        "design",
        "健康",
        "ない",
    ],
    "GAP": [
        *("生物が苦手", "知識", "暗記に頼っていた", "５", "5", "図を描いて復習する"),
        *("声が小さい", "スキル", "練習不足", "3", "4", "模擬面接を頼む"),
        *("相談相手がいない", "人とのつながり", "連絡していない", "3", "3", "先生に相談する", "ない"),
    ],
    "VISION": ["家での暮らしを支える看護師になる", "7", "7", "5", "ない"],
    "REFLECT": [
        *(
            "続けるのが得意\n家族が原点\n聞くのが好き",
            "継続、傾聴、記録",
            "生物、声、勇気",
            "１か月で問題集を1冊終える",
            "ない",
        ),
        *("ない", "祖母の血圧を記録した経験から、家での暮らしを支える看護師を目指す。"),
    ],
}

DOUBTFUL = ["家に帰るとき、いつも足が震える", "毎晩涙が止まらなくて眠れない"]
"""Answers that call for care, and not for a pause."""


def final(student, step, **changes):
    """The model's reply once the student has said everything in a step."""
    output = student["outputs"][step]
    return reply(cot=output["cot"], **output["chat"] | changes)


class Visit:
    """One session, over HTTP."""

    def __init__(self, http, model, session):
        self.http, self.model, self.id = http, model, session["id"]
        self.path = f"/v1/sessions/{self.id}"

    @classmethod
    async def begin(cls, http, model=None, **body):
        return cls(http, model, ok(await http.post("/v1/sessions", json=body)))

    async def send(self, text, *replies, key=None):
        if replies:
            self.model.script(*replies)
        headers = {"Content-Type": "application/json"} | ({"Idempotency-Key": key} if key else {})
        return await self.http.post(f"{self.path}/turns", content=json.dumps({"content": text}), headers=headers)

    async def say(self, text, *replies, key=None):
        return ok(await self.send(text, *replies, key=key))

    async def fill(self, *answers):
        return [await self.say(answer) for answer in answers][-1]

    async def tell(self, student, *steps, **changes):
        """Give the student's answers to some steps. The model fills each card at its last answer."""
        for step in steps or student["answers"]:
            *first, last = student["answers"][step]
            for answer in first:
                assert (await self.say(answer, reply()))["current_step"] == step
            turn = await self.say(last, final(student, step, **changes))
        return turn

    async def standing(self, step, path):
        card = await self.card(step)
        return "unconfirmed" if path in card["unconfirmed"] else "suggested" if path in card["suggestions"] else "own"

    async def edit(self, step, **chat):
        return ok(await self.http.put(f"{self.path}/steps/{step}", json={"chat": chat}))

    async def post(self, action):
        return ok(await self.http.post(f"{self.path}/steps/{action}"))

    async def skip_to(self, step):
        while (current := (await self.read())["current_step"]) != step:
            await self.post(f"{current}/skip")

    async def read(self):
        return ok(await self.http.get(self.path))

    async def card(self, step):
        return (await self.read())["steps"][step]

    async def answers(self):
        return [message["content"] for message in (await self.read())["messages"] if message["role"] == "user"]

    async def report(self, format="md"):
        return (await self.http.get(f"{self.path}/report", params={"format": format})).raise_for_status().text


def ok(response):
    assert response.is_success, response.text
    return response.json()
