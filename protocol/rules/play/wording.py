"""Effects in the words of the account."""

from protocol.rules.verdict import listed
from protocol.text.abilities import Become, Change, Gain, Lose, Obey, Pump, SetSize, SwitchSize


def number_of(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def describe(changes: tuple[Change, ...]) -> str:
    """As a predicate: "gets +2/+2 and gains trample"."""
    return listed([*map(_describe, changes)])


def _describe(change: Change) -> str:
    match change:
        case Pump(power, toughness):
            return f"gets {power:+}/{toughness:+}"
        case SetSize(power, toughness):
            sizes = (("power", power), ("toughness", toughness))
            return "gets base " + listed([f"{what} {size}" for what, size in sizes if size is not None])
        case SwitchSize():
            return "has its power and toughness switched"
        case Gain(abilities):
            return "gains " + listed([ability if isinstance(ability, str) else "an ability" for ability in abilities])
        case Lose(keywords):
            return "loses " + listed(keywords or ["all abilities"])
        case Obey(keywords):
            return "gets " + listed([f'"{keyword}"' for keyword in keywords])
        case Become(types, subtypes, colors, supertypes):
            return "becomes " + " ".join((*supertypes, *(colors or ()), *(subtypes or ()), *(types or ())))
