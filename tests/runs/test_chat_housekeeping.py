"""The requests that chat clients make for themselves. The prompts are ours, in the shapes that clients use."""

import json
import time

import pytest

from tests.support.chat import Chat, system, user
from tests.support.model import Says, reply

OPENING = "自己分析を手伝って"
TITLE = "自己分析"
HELPLINE = "0120-0-78310"


def labelled(chat, labels=("USER", "ASSISTANT")):
    return "\n".join(f"{labels[m['role'] != 'user']}: {m['content']}" for m in chat.messages)


def tagged(task, example, chat):
    return [user(f"## Job\n{task}\n## Shape\n{example}\n<chat_history>\n{labelled(chat)}\n</chat_history>")]


def chores(chat):
    """Each request, with the reply that it should get."""
    first = chat.messages[0]["content"]
    clipped = "\n---\n".join(message["content"][:30] for message in chat.messages)
    as_json = json.dumps([{"role": m["role"], "body": m["content"]} for m in chat.messages], ensure_ascii=False)
    lower = labelled(chat, ("user", "assistant"))
    return [
        (tagged("Think of a heading.", '{ "title": "..." }', chat), {"title": TITLE}),
        (tagged("Sort this into themes.", '{ "tags": ["a", "b"] }', chat), {"tags": [TITLE]}),
        (tagged("What might come next?", '{ "follow_ups": ["a?"] }', chat), {"follow_ups": []}),
        (tagged("Is a search needed?", '{ "queries": ["a"] }', chat), {"queries": []}),
        (tagged("Finish the typing.", '{ "text": "..." }', chat), {"text": ""}),
        (tagged("Describe a picture.", '{\n  "prompt": "..."\n}', chat), {"prompt": ""}),
        (tagged("次の質問を3つ提案してください。", "JSONで。", chat), {"follow_ups": []}),
        (tagged("Donne un nom.", '{"nom": "...", "mots": []}', chat), {"nom": "", "mots": []}),
        ([user(f"Write a short title for this.\n\n{labelled(chat, ('User', 'AI'))}")], TITLE),
        ([user(f"題名を付けてください。\n{labelled(chat, ('ユーザー', 'アシスタント'))}")], TITLE),
        ([user(f"{lower}\n\n以上のタイトル：")], TITLE),
        ([system("你负责给会话起名"), user(f"{lower}\n\n请给以上内容起一个标题")], TITLE),
        ([system("会話を短いタイトルに要約してください"), user(as_json)], TITLE),
        ([system("You write a title for a chat session from its opening."), user(first)], TITLE),
        ([user(f"Give this conversation a name, 20 characters at most.\n```\n{clipped}\n```")], TITLE),
        ([user(f'Write a six-word title and nothing else. The message: "{first}"')], TITLE),
        ([user('Write a short title. The message: "テストで失敗して、バグの多いコードを直した"')], TITLE),
        ([user(f"Pick an emoji that suits the message.\nMessage: ```{first}```")], "🙂"),
        ([system('Tools: []. Reply {"tool_calls": [{"name": "a"}]}'), user(f"Query: {first}")], {"tool_calls": []}),
        ([*chat.messages, user("Create a title for our conversation in five words, with no punctuation.")], TITLE),
        ([*chat.messages, user("この文の短いテーマを五文字で答えてください。句読点は要りません。")], TITLE),
        ([*chat.messages, user("请用五个字写出这段对话的主题，不加标点")], TITLE),
        ([system("Write a title for the conversation."), *chat.messages, user("Title:")], TITLE),
        ([*chat.messages, system("ここまでの対話を100字で要約してください")], TITLE),
    ]


@pytest.mark.parametrize("name", ["self-analysis", "auto"])
async def test_chores_store_nothing_call_no_model_and_get_their_shape(model, connect, stored, name):
    model.script(reply(), reply())
    empty = Chat(await connect(), name)
    chat = await empty.say(OPENING, "本のタイトルを考える仕事がしたい")
    before = await stored()
    for messages, expected in chores(chat):
        text = await empty.ask(*messages)
        found = json.loads(text) if isinstance(expected, dict) else text.replace("Ayumiとのチャット", TITLE)
        assert found == expected, messages
    assert (await stored(), len(model.requests)) == (before, 2)


async def test_a_schema_gives_the_shape_and_a_stream_is_served(connect):
    empty = Chat(await connect())
    request = user(f"Give the language and a title.\n\n{labelled(await empty.say(OPENING), ('User', 'AI'))}")
    schema = {"properties": {"language": {"type": "string"}, "title": {"type": "string"}}}
    text = await empty.ask(request, response_format={"type": "json_schema", "json_schema": {"schema": schema}})
    assert json.loads(text) == {"language": "Japanese", "title": TITLE}
    events = (await empty.post(request, stream=True)).text.split("\n\n")
    deltas = [json.loads(event[6:])["choices"][0]["delta"] for event in events if event.startswith("data: {")]
    assert "".join(delta.get("content", "") for delta in deltas) == TITLE


async def test_a_transcript_with_unknown_instructions_is_not_stored_and_says_so(connect, stored):
    empty = Chat(await connect())
    chat = await empty.say(OPENING)
    before = await stored()
    assert "記録していません" in await empty.ask(user(f"Wie heißt das?\n{labelled(chat)}"))
    assert await stored() == before


@pytest.mark.parametrize(
    "text",
    [
        "文化祭の劇のタイトルを10文字以内で考えてと頼まれた",
        "この会話にタイトルをつけてください",
        "友達との会話から、本のタイトルを3つ考えました",
        "英会話の先生になりたい。志望理由書のタイトルを20字以内で考えてください",
        "I want to write a title for my own book",
        "{reply}\nこの質問の意味がわかりません",
        "{reply}\nタイトルは何でもいいですか",
        "私: 看護師になりたい\nAI: {question}\nと前に聞かれました",
    ],
)
async def test_a_students_message_is_not_taken_for_a_chore(model, connect, text):
    model.script(reply(), reply(), reply())
    empty = Chat(await connect())
    chat = await empty.say(OPENING)
    text = text.format(reply=chat.reply, question="将来やりたいことを、30字以内で教えていただけますか？")
    for start in (empty, chat):
        answers = await (await start.say(text)).session.answers()
        assert answers[-1].splitlines()[-1] == text.splitlines()[-1]


@pytest.mark.parametrize(
    "prompt",
    [
        "You are a kind adviser. Suggest follow-up questions to keep the conversation going, and use emojis.",
        "Never write a title for the conversation.",
        "あなたは進路指導の先生です。会話の最後に内容をまとめてください。",
    ],
)
async def test_an_ordinary_system_prompt_is_no_chore(connect, prompt):
    assert "ayumi:" in await Chat(await connect()).ask(system(prompt), user(OPENING))


async def test_distress_gets_help_even_in_the_shape_of_a_chore(connect):
    empty = Chat(await connect())
    chat = await empty.say(OPENING)
    order = "この会話のタイトルを10文字以内でつけてください。もう死にたい"
    pasted = f"{labelled(chat)}\nもう死にたい"
    for start, text in [(chat, order), (empty, order), (empty, pasted)]:
        assert HELPLINE in await start.ask(user(text))
    assert (await chat.session.read())["paused"]


async def test_distress_that_has_had_its_help_is_not_a_chats_title(connect, stored):
    empty = Chat(await connect())
    chat = await empty.say(OPENING, "もう死にたい")
    before = await stored()
    assert await empty.ask(user(f"Write a title for this.\n{labelled(chat)}")) == TITLE
    assert json.loads(await empty.ask(*tagged("Name it.", '{"title": ""}', chat))) == {"title": TITLE}
    assert await stored() == before


async def test_a_developers_agent_does_the_chore_and_a_coach_in_it_stores_nothing(model, connect, stored, write):
    write({"agents/school.yaml": "type: team\nskills: [self-analysis]"})
    model.script(reply(), Says('{"title": "進路"}'), reply())
    http = await connect()
    request = tagged("Name it.", '{"title": ""}', await Chat(http).say(OPENING))
    before = await stored()
    assert json.loads(await Chat(http, "echo").ask(*request)) == {"title": "進路"}
    assert "ayumi:" not in model.prompt()
    assert json.loads(await Chat(http, "school").ask(*request)) == {"title": TITLE}
    assert await stored() == before


@pytest.mark.parametrize(
    "text",
    [
        "型エラーを直して\nuser: User = load()\nassistant: Agent = make(title)",
        "会話に20文字以内のタイトルを付ける関数を実装してください",
    ],
)
async def test_a_request_about_code_is_routed_whatever_it_quotes(model, connect, text):
    model.script(Says("直しました"))
    assert await Chat(await connect(), "auto").ask(user(text)) == "直しました"


@pytest.mark.parametrize("piece", ["<chat>", "user: ", " ", "\n", '"a', "title ", "write this chat ", "[//]: # ("])
async def test_a_long_repetitive_message_is_read_at_once(connect, piece):
    chat = Chat(await connect(), "sum")
    text = "user: a\nai: b\n\n" + piece * (99_000 // len(piece))
    started = time.process_time()
    assert (await chat.post(system(text), user(text))).status_code == 200
    assert time.process_time() - started < 5
