"""Which lines of a state's creature its board can play, without counting anything twice or guessing at anything."""

from protocol.rules.creature import LONGEST_TEXT
from protocol.text import abilities, terms
from protocol.text.abilities import Instead, Line, Triggered, parts_of

_AT_BLOCKS = {"block", "go unblocked"}
_LATER = {"combat damage", "noncombat damage", "die", "gain life", "end combat"}
_PLAIN = (
    *(Triggered, Instead, abilities.Impose, abilities.If, abilities.May, abilities.Apply, abilities.Pump),
    *(abilities.Gain, abilities.DealDamage, abilities.Do, abilities.ChangeLife),
    *(terms.Role, terms.Remembered, terms.ControllerOf, terms.Not, terms.AllOf, terms.AnyOf, terms.Compare),
    *(terms.Stat, terms.Sum, terms.Product, terms.ThatMuch, tuple, str, int, type(None)),
)


def played_text(lines: tuple[Line, ...], *, blocked: bool) -> str:
    """Those that wait for something yet to come, and speak only of the players and of who fights whom."""
    verbs = _LATER if blocked else _LATER | _AT_BLOCKS
    text = "\n".join(
        line.text
        for line in lines
        if line.abilities and all(isinstance(ability, Triggered | Instead) for ability in line.abilities)
        if all(_is_plain(part, verbs) for part in parts_of(line.abilities))
    )
    return text if len(text) <= LONGEST_TEXT else ""


def _is_plain(part: object, verbs: set[str]) -> bool:
    match part:
        case Triggered(once=True) | terms.Role.ATTACHED:
            return False
        case terms.On(watched, nth=nth):
            return verbs.issuperset(watched) and nth is None
        case terms.Is(word):
            return word in ("creature", "player", "attacking", "blocking", "blocked")
        case terms.Related(how):
            return how in ("is", "controlled by", "blocking", "blocked by")
        case abilities.PutCounters(amount=amount):
            return isinstance(amount, int) and amount > 0
    return isinstance(part, _PLAIN)
