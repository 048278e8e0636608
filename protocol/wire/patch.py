"""The patches that `stateDelta` messages carry.

Objects merge, `{"$v": x}` replaces with x, and `$d` lists keys to remove. An array whose elements have keys
(`id`, or `zone/ownerId`) is edited likewise: `$k` patches or appends elements, `$d` removes them and `$o` gives
their order. Anything else, `null` included, replaces what was there.
"""

from typing import Any

from protocol.errors import quoted
from protocol.wire.message import Malformed

MAX_DEPTH = 64


def apply_patch(state: Any, patch: Any) -> Any:
    """The patched value. `state` is left as it was, and shares with the result whatever did not change."""
    return _patched(state, patch, ("patch",))


def _patched(value: Any, patch: Any, path: tuple[str, ...]) -> Any:
    if not isinstance(patch, dict):
        return patch
    if "$v" in patch:
        return patch["$v"]
    if len(path) > MAX_DEPTH:
        raise Malformed("patch: nested too deeply")
    if "$k" in patch or "$o" in patch or (isinstance(value, list) and patch.keys() <= {"$d"}):
        return _edited(value, patch, path)
    merged = dict(value) if isinstance(value, dict) else {}
    for key in _keys(patch, "$d", path):
        merged.pop(key, None)
    for key, change in patch.items():
        if not key.startswith("$"):
            merged[key] = _patched(merged.get(key), change, (*path, key)) if isinstance(change, dict) else change
        elif key != "$d":
            raise _broken(path, f"{quoted(key)} is not an operator that we know")
    return merged


def _edited(array: Any, patch: dict[str, Any], path: tuple[str, ...]) -> list[Any]:
    edits = patch.get("$k", {})
    if not isinstance(array, list | None) or not isinstance(edits, dict) or not patch.keys() <= {"$k", "$d", "$o"}:
        raise _broken(path, "$k and $o edit an array, with nothing but $d beside them, and $k is an object")
    elements = {_key(element): element for element in array or ()}
    if None in elements or len(elements) < len(array or ()):
        raise _broken(path, "the array's elements do not each have a key of their own")
    for key in _keys(patch, "$d", path):
        elements.pop(key, None)
    for key, change in edits.items():
        elements[key] = _patched(elements.get(key), change, (*path, key))
        if _key(elements[key]) != key:
            raise _broken(path, f"there is no element {quoted(key)} to edit, or the edit does not keep its key")
    ordered = []
    for key in _keys(patch, "$o", path):
        if key not in elements:
            raise _broken(path, f"$o names {quoted(key)} twice, or it is not in the array")
        ordered.append(elements.pop(key))
    return [*ordered, *elements.values()]


def _key(element: Any) -> str | None:
    if not isinstance(element, dict):
        return None
    if isinstance(id := element.get("id"), str | int):
        return str(id)
    return f"{element['zone']}/{element['ownerId']}" if "zone" in element and "ownerId" in element else None


def _keys(patch: dict[str, Any], operator: str, path: tuple[str, ...]) -> list[str]:
    keys = patch.get(operator, [])
    if not isinstance(keys, list) or (keys and not all(isinstance(key, str) for key in keys)):
        raise _broken(path, f"{operator} should be a list of strings")
    return keys


def _broken(path: tuple[str, ...], reason: str) -> Malformed:
    return Malformed(f"{'.'.join(part[:60] for part in path)}: {reason}")
