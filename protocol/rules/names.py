"""People may name a card wherever its id is asked for."""

from collections.abc import Mapping

from protocol.errors import BadInput, quoted, unknown


def id_named(reference: str, names: Mapping[str, str], what: str = "id or name") -> str:
    """An exact id wins, then an exact name, then either in another case. `names` is as `Board.names`."""
    if reference in names:
        return reference
    for spelled in (str, str.casefold):
        wanted = spelled(reference)
        found = [id for id, name in names.items() if wanted in map(spelled, (id, name, name.removesuffix(f" ({id})")))]
        if len(found) > 1:
            raise BadInput(f"{quoted(reference)} could be {' or '.join(found[:5])}; use the id")
        if found:
            return found[0]
    raise unknown(what, reference, [*names, *names.values()])
