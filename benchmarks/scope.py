"""What progressive disclosure saves, whether memory stays flat, and how masking grows with its input."""

import asyncio
import gc
import json
import random
import statistics
import sys
import tempfile
import timeit
from pathlib import Path

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult

from app.telemetry import mask
from benchmarks.table import Row
from graphs.catalog import Catalog
from graphs.core import Deps
from graphs.teams import FunctionAgent, Supervisor

# In tokens, the medians of the skills that Anthropic publishes. A token is about four characters of English.
DESCRIPTION = 63
BODY = 1_947
REFERENCES = 7_015
RUNS = 10_000


class Model(BaseChatModel):
    """Calls its first tool once, then answers, and adds up the characters that it is sent."""

    sent: int = 0
    _llm_type = "benchmark"

    def bind_tools(self, tools, **options):
        return self.bind(tools=tools)

    def _generate(self, messages, stop=None, run_manager=None, tools=(), **options):
        self.sent += len(json.dumps([convert_to_openai_messages(messages), tools]))
        name = tools[0]["function"]["name"] if tools and messages[-1].type != "tool" else None
        arguments = {"path": "reference.md"} if name == "read_resource" else {"message": "Do the task."}
        reply = AIMessage("", tool_calls=[{"id": "1", "name": name, "args": arguments}]) if name else AIMessage("Done.")
        return ChatResult(generations=[ChatGeneration(message=reply)])


def prose(tokens):
    return " ".join(random.choices(["use", "the", "new", "row", "and", "add"], k=tokens))


async def disclosure(folder):
    for number in range(20):
        skill = folder / f"skill-{number}"
        skill.mkdir()
        (skill / "SKILL.md").write_text(f"---\ndescription: {prose(DESCRIPTION)}\n---\n{prose(BODY)}")
        (skill / "reference.md").write_text(prose(REFERENCES))
    catalog = Catalog(skills=folder)
    request = {"message": "Do the task."}
    skills = [catalog[f"skill-{number}"] for number in range(20)]
    disclosed = Model()
    loaded = Model()
    await Supervisor(skills).ainvoke(request, deps=Deps(model=disclosed))

    everything = "\n\n".join(f"{skill.description}\n{skill.manifest.body}" for skill in skills)
    reply = {"type": "function", "function": {"name": "read_resource"}}
    messages = [("system", everything), ("user", request["message"])]
    first = loaded.invoke(messages, tools=[reply])
    alone = loaded.sent
    loaded.invoke([*messages, first, {"role": "tool", "content": prose(2_000), "tool_call_id": "1"}], tools=[reply])
    return [
        Row(
            f"Prompt with 20 skills / {what}",
            f"{disclosed.sent:,} / {size:,} characters",
            disclosed.sent / size,
            target,
        )
        for what, size, target in (
            ("the same work with all loaded", loaded.sent, 0.2),
            ("one call with all loaded", alone, None),
        )
    ]


async def memory():
    async def member(input):
        return "x" * 10_000

    lead = Supervisor([FunctionAgent(member, output_key="text")])
    deps = Deps(model=Model())
    blocks = []
    for run in range(1, RUNS + 1):
        await lead.ainvoke({"message": "Go."}, deps=deps)
        if run in (RUNS // 10, RUNS):
            gc.collect()
            blocks.append(sys.getallocatedblocks())
    return Row(
        "Live memory after 10,000 / 1,000 supervised runs",
        f"{blocks[1]:,} / {blocks[0]:,} blocks",
        blocks[1] / blocks[0],
        1.01,
    )


def masking():
    def growth_of(piece):
        """Both sizes in turn, and for equally long, so that a change in the machine's speed reaches both."""
        short = piece * (10**4 // len(piece))
        long = piece * (10**5 // len(piece))
        pairs = (
            (timeit.timeit(lambda: mask(long), number=1), timeit.timeit(lambda: mask(short), number=10))
            for _ in range(5)
        )
        return statistics.median(10 * once / ten_times for once, ten_times in pairs)

    pieces = [
        "0",
        "0-",
        "1 ",
        "a",
        "a.",
        "a@",
        "a@b.",
        "token",
        "password:",
        "sk-",
        "://a:",
        "+1",
        "〒",
        "eyJ",
        "学校へ行く。",
    ]
    growth = max(map(growth_of, pieces))
    return Row("Masking 100,000 / 10,000 characters", f"the worst of {len(pieces)} awkward texts", growth, 13)


def measure():
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder:
        yield from asyncio.run(disclosure(Path(folder)))
    yield asyncio.run(memory())
    yield masking()
