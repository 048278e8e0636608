"""A prompt that someone has pasted, with or without its state."""

import io
from collections.abc import Iterator

from protocol.errors import BadInput
from protocol.referee.logs.check import Referee
from protocol.referee.logs.entries import Damage, Entry, entries_of, read_entries
from protocol.referee.logs.findings import Problem, Question
from protocol.wire.envelopes import dig, kind_of, prompt_in
from protocol.wire.prompts import COMBAT_PROMPTS


def read_question(pasted: object, state: object = None) -> Question:
    """The last combat prompt in `pasted`, on the last state there or else on `state`.

    Each may be JSON text that holds one message or several, JSON values, a model, or a list of those. A prompt may
    be in its envelope, bare, or only an `input`. Raises `BadInput`, which names the field at fault.
    """
    referee = Referee()
    entries = [_completed(entry) for source in (state, pasted) if source for entry in _entries(source)]
    last = max((place for place, entry in enumerate(entries) if _is_combat_prompt(entry)), default=len(entries))
    if not any(isinstance(entry, Entry) and kind_of(entry.data) == "state" for entry in entries[:last]):
        entries.sort(key=lambda entry: isinstance(entry, Damage) or kind_of(entry.data) != "state")
    for finding in referee.follow(entries):
        if isinstance(finding, Problem):
            raise BadInput(str(finding))
    if referee.dialogue.last_question is None:
        raise BadInput("there is no chooseBlockers or chooseCombatDamageAssignment prompt here")
    return referee.dialogue.last_question


def _entries(source: object) -> Iterator[Entry | Damage]:
    if isinstance(source, str | bytes):
        return read_entries(source if isinstance(source, str) else io.BytesIO(source))
    return entries_of(source if isinstance(source, list | tuple) else [source])


def _completed(entry: Entry | Damage) -> Entry | Damage:
    """Put back the wrapping that is easily left out of a selection."""
    if isinstance(entry, Entry) and kind_of(entry.data) is None:
        if entry.data.get("type") in COMBAT_PROMPTS:
            return entry._replace(data={"promptId": 1, "input": entry.data})
        if "zones" in entry.data:
            return entry._replace(data={"gameView": entry.data})
    return entry


def _is_combat_prompt(entry: Entry | Damage) -> bool:
    return isinstance(entry, Entry) and dig(prompt_in(entry.data), "input", "type") in COMBAT_PROMPTS
