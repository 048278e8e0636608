"""A card's name in place of its id, in an answer that a person writes."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from protocol.errors import BadInput, quoted
from protocol.rules.scenario import Scenario


def id_for(reference: str, offered: Collection[str], board: Scenario | None, names: Mapping[str, str]) -> str:
    """The id for a name. Anything else stays as it is, since an answer may be wrong on purpose.

    `names` has the form "Bear (card-7)" for namesakes, and wherever a state makes no board.
    """
    if reference in offered:
        return reference
    if board:
        with suppress(BadInput):
            return board.id_of(reference)
    found = [id for id, name in names.items() if name.casefold() == f"{reference} ({id})".casefold()]
    found = [id for id in found if id in offered] or found
    if len(found) > 1:
        raise BadInput(f"{quoted(reference)} could be {' or '.join(found[:5])}; use the id")
    return found[0] if found else reference
