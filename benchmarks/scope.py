"""What progressive disclosure saves, whether memory stays flat, and how masking grows with its input."""

import asyncio
import gc
import json
import random
import sys
import tempfile
import timeit
from pathlib import Path

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult

from app.telemetry import mask
from graphs.catalog import Catalog
from graphs.core import Deps
from graphs.teams import FunctionAgent, Supervisor

# In tokens, the medians of the skills that Anthropic publishes. A token is about four characters of English.
DESCRIPTION, BODY, REFERENCES = 63, 1_947, 7_015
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
        (skill := folder / f"skill-{number}").mkdir()
        (skill / "SKILL.md").write_text(f"---\ndescription: {prose(DESCRIPTION)}\n---\n{prose(BODY)}")
        (skill / "reference.md").write_text(prose(REFERENCES))
    catalog, request = Catalog(skills=folder), {"message": "Do the task."}
    skills, disclosed, loaded = [catalog[f"skill-{number}"] for number in range(20)], Model(), Model()
    await Supervisor(skills).ainvoke(request, deps=Deps(model=disclosed))

    everything = "\n\n".join(f"{skill.description}\n{skill.manifest.body}" for skill in skills)
    reply = {"type": "function", "function": {"name": "read_resource"}}
    messages = [("system", everything), ("user", request["message"])]
    first = loaded.invoke(messages, tools=[reply])
    alone = loaded.sent
    loaded.invoke([*messages, first, {"role": "tool", "content": prose(2_000), "tool_call_id": "1"}], tools=[reply])
    print(f"20 skills, one used and a page of it read: about {disclosed.sent // 4:,} prompt tokens in 4 calls")
    print(f"  {1 - disclosed.sent / loaded.sent:.0%} fewer than the same work with every body loaded (2 calls)")
    print(f"  {1 - disclosed.sent / alone:.0%} fewer than one call with every body loaded")


async def memory():
    async def member(input):
        return "x" * 10_000

    lead, deps, blocks = Supervisor([FunctionAgent(member, output_key="text")]), Deps(model=Model()), []
    for run in range(1, RUNS + 1):
        await lead.ainvoke({"message": "Go."}, deps=deps)
        if run in (RUNS // 10, RUNS):
            gc.collect()
            blocks.append(sys.getallocatedblocks())
    print(f"Live memory blocks after {RUNS:,} supervised runs / after {RUNS // 10:,}: {blocks[1] / blocks[0]:.4f}")


def masking():
    def seconds(text):
        return min(timeit.repeat(lambda: mask(text), number=1, repeat=5))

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
    growth = max(seconds(p * (10**5 // len(p))) / seconds(p * (10**4 // len(p))) for p in pieces)
    print(f"Masking 100,000 characters / 10,000, at worst over {len(pieces)} awkward texts: {growth:.1f}")


random.seed(1)
with tempfile.TemporaryDirectory() as scratch:
    asyncio.run(disclosure(Path(scratch)))
masking()
asyncio.run(memory())
