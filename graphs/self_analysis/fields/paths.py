"""Places in a card, and copies of a card that differ in some of them."""

from typing import Any

Path = tuple[str | int, ...]


def dotted(path: Path) -> str:
    return ".".join(map(str, path))


def without_indexes(path: Path) -> Path:
    return tuple(key for key in path if isinstance(key, str))


def is_in_a_list(path: Path) -> bool:
    return path != without_indexes(path)


def value_at(chat: Any, path: Path) -> Any:
    for key in path:
        chat = chat[key]
    return chat


def put(chat: Any, path: Path, value: Any) -> Any:
    """Copy a card with one value changed."""
    if not path:
        return value
    key = path[0]
    if isinstance(key, int):
        items = chat or []
        item = items[key] if key < len(items) else None
        return [*items[:key], put(item, path[1:], value), *items[key + 1 :]]
    group = chat or {}
    return group | {key: put(group.get(key), path[1:], value)}


def overlay(draft: Any, update: Any) -> Any:
    """Lay an update over a draft. A null or an empty list in the update erases nothing."""
    if isinstance(draft, dict) and isinstance(update, dict):
        return draft | {name: overlay(draft.get(name), value) for name, value in update.items()}
    would_erase = update is None or (update == [] and bool(draft))
    return draft if would_erase else update
