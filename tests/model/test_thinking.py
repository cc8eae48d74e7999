"""Thinking that arrives in a reply's text."""

import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.core.model.reading import THINKING_TAGS, parse_object, without_thinking
from graphs.teams import ModelAgent
from tests.model.conftest import shelf
from tests.support.model import Says, calls_tool
from tests.support.streams import events, texts

CODE = {"type": "object", "properties": {"code": {"type": "string"}}}
FORMS = [
    "<think>{}</think>\n\n{}",
    "\n<think>\n{}\n</think>{}",
    "{}\n</think>\n\n{}",
    "{}</think>{}",
    "```json\n{}\n</think>\n\n{}",
    "<thought>{}</thought>{}",
    "[THINK]{}[/THINK]{}",
    "<|channel>thought\n{}<channel|>{}",
    "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>{}",
    "<think>{}</think><response>{}</response>",
]


def shown(events):
    return "".join(text["message"] for text in texts(events))


@pytest.mark.parametrize("form", FORMS)
async def test_it_reaches_neither_the_stream_nor_the_output(model, deps, form):
    model.script(Says(form.format("Maybe ten.", "Twelve.")), Says(form.format('{"code": "draft"}', '{"code": "a"}')))
    assert shown(await events(ModelAgent("Count."), {}, deps=deps)) == "Twelve."
    assert await ModelAgent("Write.", output_schema=CODE).ainvoke({}, deps=deps) == {"code": "a"}


async def test_no_kind_of_agent_gives_it_out(model, deps, worker):
    model.script(Says("Maybe ten.\n</think>\n\nTwelve."))
    assert (await worker.ainvoke({"message": "How many?"}, deps=deps))["message"] == "Twelve."


async def test_it_goes_back_to_the_server_with_its_tool_call(model, deps):
    model.script(Says("<think>Look first.</think>", extra=calls_tool("shelf").extra), Says("Twelve."))
    await ModelAgent("Count.", skills=[shelf]).ainvoke({}, deps=deps)
    assert "<think>Look first.</think>" in model.prompt()


@pytest.mark.parametrize("settings", [{"model_thinking": "inline"}, {"model": "Qwen/Qwen3-4B-Thinking"}])
async def test_slow_thinking_is_held_where_it_is_expected(model, declared, settings):
    pause = threading.Event()
    model.script(Says(deltas=[{"content": "Maybe ten."}, pause, {"content": "</think>"}, {"content": "Twelve."}]))
    threading.Timer(1, pause.set).start()
    assert shown(await events(ModelAgent("Count."), {}, deps=declared(**settings))) == "Twelve."


@pytest.mark.parametrize(
    ("settings", "opening"),
    [({}, {}), ({"model": "qwen3"}, {"reasoning": "Hm."}), ({"model": "qwen3", "model_thinking": "separate"}, {})],
)
async def test_an_answer_is_passed_on_while_it_is_written(model, declared, settings, opening):
    seen = threading.Event()
    model.script(Says(deltas=[opening, {"content": "Twe"}, seen, {"content": "lve."}]))
    async for event in ModelAgent("Count.").astream({}, deps=declared(model_timeout=10, **settings)):
        if texts([event]) == [{"message": "Twe"}]:
            seen.set()
    assert seen.is_set()


@pytest.mark.parametrize(
    "text",
    [
        "Strip `<think>` and `</think>` first.",
        "```html\n<think>a</think>\n```",
        'Split at "</think>" and keep the rest.',
        '{"code": "a </think> b"}',
        'Here it is: {"code": "a </think> b"}',
        "Qwen starts with <think> and then answers.",
        "```html\n<think>\na\n</think>\n```",
        "  indented < 3 [ok]\n",
        "<verdict>Yes</verdict><reasoning>It adds up.</reasoning>",
    ],
)
def test_text_about_the_tags_is_left_alone(text):
    assert without_thinking(text) == text


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ('Maybe ten.</think>"Twelve."', '"Twelve."'),
        ("```py\nten\n</think>\n```py\ntwelve\n```", "```py\ntwelve\n```"),
        ("Twelve, <think>or ten?</think>I counted.", "Twelve, I counted."),
    ],
)
async def test_its_end_is_found_among_quotes_and_fences(model, deps, text, answer):
    model.script(Says(text), Says(text))
    assert await ModelAgent("Count.").ainvoke({}, deps=deps) == {"message": answer}
    assert shown(await events(ModelAgent("Count."), {}, deps=deps)) == answer


@given(st.sampled_from([*THINKING_TAGS.items()]), st.text('a 考{}"\n'), st.text("b答 \n").map(lambda t: f"b{t}"))
def test_whatever_was_thought_only_the_answer_is_left(tags, thought, answer):
    assert without_thinking(f"{tags[0]}a{thought}{tags[1]}{answer}") == answer


@given(st.dictionaries(st.text(), st.text(st.characters(codec="utf-8", exclude_characters="\0"))).filter(bool))
def test_structured_values_keep_every_character(values):
    values = {name.replace("\0", ""): value for name, value in values.items()}
    assert parse_object(f"Here {{it}} is:\n```json\n{json.dumps(values)}\n```") == values


@pytest.mark.parametrize("text", ["推論は</think>で終わります。", "<reasoning>It adds up.</reasoning> Yes."])
async def test_where_thinking_is_separate_the_text_is_the_answer(model, declared, text):
    model.script(Says(text))
    assert await ModelAgent("Say.").ainvoke({}, deps=declared(model_thinking="separate")) == {"message": text}


async def test_code_keeps_its_white_space(model, deps):
    code = "    return 1\r\n\n"
    model.script(Says(json.dumps({"code": code})))
    assert await ModelAgent("Write.", output_schema=CODE).ainvoke({}, deps=deps) == {"code": code}
