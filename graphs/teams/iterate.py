"""The middle layer of a team: its members once for each item of a list, in a pool of workers inside one node."""

import asyncio
from dataclasses import dataclass

from graphs.core.errors import AyumiError
from graphs.core.frame import Frame
from graphs.core.nesting import without_checkpoints
from graphs.core.record import Call
from graphs.core.scope import Json
from graphs.teams.checkpoints import ItemLog, namespace_of_item
from graphs.teams.modes import node_name
from graphs.teams.sharing import FrozenList, copied, shared
from graphs.teams.stages import Stages, together
from graphs.teams.state import Node, TeamState, Update

MAX_ITEMS = 100_000
_ITEMS_BETWEEN_YIELDS = 50


@dataclass(frozen=True)
class Iteration:
    members: Stages
    key: str
    concurrency: int
    with_previous_output: bool
    may_wait: bool
    """An item that may stop for an approval is saved step by step, so that it does not start again after each."""

    async def run(self, state: TeamState, frame: Frame) -> Update:
        items, log = self._items(state["values"], frame), await ItemLog.of_this_node()
        done = dict(log.finished) if log else {}
        common = {name: shared(value) for name, value in state["values"].items()}
        # A list of our own, because earlier outputs may be merged into it.
        common[self.key] = type(common[self.key])(common[self.key])
        waiting = list(reversed(range(len(items))))

        async def work() -> None:
            while waiting:
                index = waiting.pop()
                if index not in done:
                    previous = done[index - 1][0] if self.with_previous_output and index else {}
                    done[index] = await self._run_item(index, common | previous | items[index], frame, log, waiting)
                if self.with_previous_output:
                    _revise(common[self.key], index, items[index] | done[index][0])
                if index % _ITEMS_BETWEEN_YIELDS == 0:
                    await asyncio.sleep(0)  # Members that never wait would otherwise hold up the whole process.

        with without_checkpoints():
            await together(work() for _ in range(min(self.concurrency, len(items))))
        output = {self.key: [done[index][0] for index in range(len(items))]}
        return {"values": output, "output": output, "record": [c for index in sorted(done) for c in done[index][1]]}

    async def _run_item(
        self, index: int, input: Json, frame: Frame, log: ItemLog | None, waiting: list[int]
    ) -> tuple[Json, list[Call]]:
        try:
            inner = Frame(frame.deps, (*frame.path, f"{self.key}[{index}]"), frame.on_progress)
            if log and self.may_wait:
                with namespace_of_item(log.node, index):
                    state = await self.members.run(copied(input, thaw=True), inner._replace(resumable=True))
            else:
                state = await self.members.run(input, inner)
            output = {name: copied(value, thaw=True) for name, value in state["output"].items() if name != self.key}
            for call in state["record"]:
                call["item"] = index
            if log:
                await log.save(index, output, state["record"])
        except BaseException:
            waiting.clear()  # Cancellation takes a turn of the loop, in which another worker could start an item.
            raise
        return output, state["record"]

    def _items(self, values: Json, frame: Frame) -> list[Json]:
        items = values.get(self.key)
        if not isinstance(items, list):
            found = type(items).__name__ if self.key in values else "missing"
            raise AyumiError("bad_item", f"iterate_on needs a list of objects under {self.key!r}, but it is {found}.")
        check_size(self.key, items)
        for index, item in enumerate(items):
            if not isinstance(item, dict):
                error = AyumiError("bad_item", f"An item must be an object, not {type(item).__name__}.")
                raise error.at((*frame.path, f"{self.key}[{index}]"))
        return items

    def stages(self) -> Stages:
        return Stages(
            self.members.name, [[Node(node_name(f"each of {self.key}"), self.run, lambda: self.members.graph)]]
        )


def check_size(key: str, items: object) -> None:
    if isinstance(items, list) and len(items) > MAX_ITEMS:
        raise AyumiError("too_large", f"{key!r} has {len(items):,} items, and the limit is {MAX_ITEMS:,}.")


def _revise(items: list[Json], index: int, item: Json) -> None:
    if isinstance(items, FrozenList):
        items.revise_next(item)
    else:
        items[index] = item
