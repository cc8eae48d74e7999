"""Single replies to a worksheet, put through the real coach."""

from tests.support.replay import coach_on

EVENT = ["2020年に合唱", "伴奏をした", "続ける力", "協力"]
GAP = ["英語が苦手", "知識", "単語を覚えていない", "3", "3", "単語帳をやる"]
REFLECTION = ["続けるのが得意\n家族が原点\n聞くのが好き", "継続、傾聴、記録", "生物、声、勇気"]
LEADING_UP_TO = {
    "future": ("FUTURE", []),
    "more_events": ("HISTORY", EVENT),
    "more_gaps": ("GAP", GAP),
    "more_milestones": ("REFLECT", [*REFLECTION, "1か月で本を読む"]),
    "rating": ("GAP", GAP[:3]),
    "year": ("HISTORY", []),
    "deadline": ("REFLECT", REFLECTION),
}
NUMBERS = {"rating": ("gaps", "severity"), "year": ("timeline", "year"), "deadline": ("milestones", "days")}


async def cards_around(deps, at, *texts):
    """A card before and after some replies to the question that `at` names."""
    step, answers = LEADING_UP_TO[at]
    coach = coach_on(deps)
    session = await coach.start("worksheet")
    while session.current_step != step:
        session = await coach.skip(session.id, session.current_step)
    cards = []
    for sent in (answers, texts):
        for text in sent:
            session = (await coach.answer(session.id, text)).session
        chat = session.steps.get(step, {}).get("chat", {})
        cards.append({name: value for name, value in chat.items() if value and name != "question"})
    return cards


async def is_filed(deps, case, *afterwards):
    before, after = await cards_around(deps, case["at"], case["text"], *afterwards)
    return before != after


async def number_stored(deps, case):
    _, card = await cards_around(deps, case["at"], case["text"])
    entries, name = NUMBERS[case["at"]]
    return next((entry[name] for entry in card.get(entries, ()) if entry[name]), None)
