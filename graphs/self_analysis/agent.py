"""The coach as an Agent, so that it can be a member of a team, a route or a tool."""

from functools import cached_property

from graphs.core.agent import Agent
from graphs.core.frame import Frame
from graphs.core.scope import Json
from graphs.self_analysis.coach import Coach
from graphs.self_analysis.graph import CoachGraph, build_graph
from graphs.self_analysis.safety import in_distress


class SelfAnalysisAgent(Agent):
    """Takes `{message, session_id?}`, and gives `{message, chat, session_id, current_step, done}`."""

    def __init__(self) -> None:
        description = "Interviews a Japanese student about their goal, motives, history and gaps, in their own words."
        super().__init__(name="self-analysis", description=description)

    @cached_property
    def graph(self) -> CoachGraph:
        return build_graph()

    async def _work(self, input: Json, frame: Frame) -> Json:
        messages = [{"role": "user", "content": input.get("message")}]
        coach, session_id = Coach(self.graph, frame.deps), input.get("session_id")
        # A worksheet would take a routed request, such as 自己分析を手伝って, for the answer to its first question.
        if "request" in input and not (session_id or frame.deps.model or in_distress(str(input.get("message")))):
            reply = (session := await coach.start()).messages[-1]
        else:
            session, reply = await coach.converse(messages, session_id)
        return {
            "message": reply["content"],
            "chat": reply["chat"],
            "session_id": session.id,
            "current_step": session.current_step,
            "done": session.current_step is None,
        }
