"""Stand-ins for real model servers, each given to the scripted model as its `otherwise`."""

import json
from dataclasses import replace

from tests.support.model import Fails, Says, calls_tool


def filter_results(category):
    return {name: {"filtered": name == category, "severity": "medium"} for name in ("hate", "self_harm", "violence")}


def azure_filter(category):
    inner = {"code": "ResponsibleAIPolicyViolation", "content_filter_result": filter_results(category)}
    return Fails(400, body={"error": {"message": "Filtered.", "code": "content_filter", "innererror": inner}})


def gemini_error(status, name, message, **more):
    return Fails(status, body=[{"error": {"code": status, "status": name, "message": message, **more}}])


def capable(request):
    """Calls the first tool once, then answers, as JSON if it can see that it should."""
    text = json.dumps(request["messages"], ensure_ascii=False)
    names = [tool["function"]["name"] for tool in request.get("tools", ())]
    if names and "note_store" not in names and not results_in(request):
        return calls_tool(names[0])
    asked = text + json.dumps(request.get("response_format"))
    if "cot" in asked:
        return Says('{"cot": "", "chat": {"question": "なぜですか？"}}')
    key = next((key for key in ("short_answer", "stock") if key in asked and "properties" in asked), None)
    found = " ".join(results_in(request)) or "a guess"
    return Says(json.dumps({key: found}) if key else found)


def results_in(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def tokens_in(messages):
    return sum(4 + len(json.dumps(message, ensure_ascii=False)) // 4 for message in messages)


def counting(answer, messages, **body):
    usage = {"prompt_tokens": tokens_in(messages), "completion_tokens": 10, "total_tokens": tokens_in(messages) + 10}
    return replace(answer, body={"usage": usage, **body})


def healthy(request):
    return counting(capable(request), request["messages"])


def vllm(request, context=8_192):
    """A `response_format` is a grammar, under which no tool can be called."""
    if tokens_in(request["messages"]) + request["max_tokens"] > context:
        error = {"message": f"The maximum context length is {context} tokens.", "type": "BadRequestError", "code": 400}
        return Fails(400, body={"error": error})
    return healthy(request | {"tools": []} if "response_format" in request else request)


def ollama(request, context=4_096, fingerprint="fp_ollama"):
    """Keeps the system message and the newest others, and cuts what is still too long."""
    system = [message for message in request["messages"] if message["role"] == "system"]
    others = [message for message in request["messages"] if message["role"] != "system"]
    while len(others) > 1 and tokens_in(system + others) > context:
        del others[0]
    answer = counting(capable(request | {"messages": system + others}), system + others, system_fingerprint=fingerprint)
    answer.body["usage"]["prompt_tokens"] = min(context, tokens_in(system + others))
    answer.saw_request = any(message["role"] == "user" for message in others)
    return answer


def lm_studio(request):
    """With thinking on, a schema is applied to the thinking."""
    answer = healthy(request)
    if "response_format" in request and answer.content:
        return replace(answer, content="", extra={"reasoning_content": answer.content})
    return answer


def ignores_response_format(request):
    return healthy({key: value for key, value in request.items() if key != "response_format"})


def refusing(*keys, status=400):
    """A server that rejects any request which has all of these keys."""
    return lambda request: Fails(status) if {*keys} <= request.keys() else healthy(request)
