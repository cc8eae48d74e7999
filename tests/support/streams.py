from graphs.core import fold


async def events(agent, input, **options):
    return [event async for event in agent.astream(input, **options)]


async def streamed(agent, input, **options):
    result = {}
    for event in await events(agent, input, **options):
        fold(result, event)
    return result


def texts(events):
    return [event["delta"]["text"] for event in events if "text" in event.get("delta", {})]


def writes(field, *pieces, name="writer"):
    """A member that streams text."""

    async def writer(_):
        for piece in pieces:
            yield {"delta": {"text": {field: piece}}}

    writer.__name__ = name
    return writer
