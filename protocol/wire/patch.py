"""The patches that `stateDelta` messages carry.

Objects merge, `{"$v": x}` replaces with x, and `$d` lists keys to remove. An array whose elements have keys
(`id`, or `zone/ownerId`) is edited likewise: `$k` patches or appends elements, `$d` removes them and `$o` gives
their order. Anything else, `null` included, replaces what was there.
"""

from collections.abc import Iterable
from typing import Any

from protocol.errors import quoted
from protocol.wire.message import Malformed

MAX_DEPTH = 64
_EDITS = {"$k", "$d", "$o"}


class _Keyed(list[Any]):
    """An array that has been edited, and remembers where each key is for the next edit."""

    places: dict[str, int]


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
    merged = value.copy() if isinstance(value, dict) else {}
    for key in _keys(patch, "$d", path) if "$d" in patch else ():
        merged.pop(key, None)
    for key, change in patch.items():
        if not key.startswith("$"):
            merged[key] = _patched(merged.get(key), change, (*path, key)) if isinstance(change, dict) else change
        elif key != "$d":
            raise _broken(path, f"{quoted(key)} is not an operator that we know")
    return merged


def _edited(array: Any, patch: dict[str, Any], path: tuple[str, ...]) -> list[Any]:
    edits = patch.get("$k", {})
    if not (array is None or isinstance(array, list)) or not isinstance(edits, dict) or not patch.keys() <= _EDITS:
        raise _broken(path, "$k and $o edit an array, with nothing but $d beside them, and $k is an object")
    edited = _Keyed(array or ())
    edited.places = array.places if isinstance(array, _Keyed) else _places(edited, path)
    if "$d" in patch or not edits.keys() <= edited.places.keys():
        removed = set(_keys(patch, "$d", path))
        edited = _with_keys(edited, [key for key in edited.places if key not in removed], new=edits)
    for key, change in edits.items():
        place = edited.places[key]
        edited[place] = _patched(edited[place], change, (*path, key))
        if _key(edited[place]) != key:
            raise _broken(path, f"there is no element {quoted(key)} to edit, or the edit does not keep its key")
    if "$o" not in patch:
        return edited
    order, rest = _keys(patch, "$o", path), edited.places.copy()
    for key in order:
        if rest.pop(key, None) is None:
            raise _broken(path, f"$o names {quoted(key)} twice, or it is not in the array")
    return _with_keys(edited, [*order, *rest])


def _places(array: list[Any], path: tuple[str, ...]) -> dict[str, int]:
    places = {key: place for place, element in enumerate(array) if (key := _key(element)) is not None}
    if len(places) < len(array):
        raise _broken(path, "the array's elements do not each have a key of their own")
    return places


def _with_keys(array: _Keyed, keys: list[str], new: Iterable[str] = ()) -> _Keyed:
    """These of its elements, in this order, and then a None for each other key that is `new`."""
    chosen = _Keyed(array[array.places[key]] for key in keys)
    chosen.places = {key: place for place, key in enumerate(dict.fromkeys([*keys, *new]))}
    chosen += [None] * (len(chosen.places) - len(keys))
    return chosen


def _key(element: Any) -> str | None:
    if not isinstance(element, dict):
        return None
    if isinstance(id := element.get("id"), (str, int)):
        return str(id)
    return f"{element['zone']}/{element['ownerId']}" if "zone" in element and "ownerId" in element else None


def _keys(patch: dict[str, Any], operator: str, path: tuple[str, ...]) -> list[str]:
    keys = patch.get(operator, [])
    if not isinstance(keys, list) or (keys and not all(isinstance(key, str) for key in keys)):
        raise _broken(path, f"{operator} should be a list of strings")
    return keys


def _broken(path: tuple[str, ...], reason: str) -> Malformed:
    return Malformed(f"{'.'.join(part[:60] for part in path)}: {reason}")
