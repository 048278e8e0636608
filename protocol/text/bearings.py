"""How text can bear on whether a block or a split is legal."""

from enum import Enum, auto


class Bearing(Enum):
    FORBIDS = auto()
    """A block that looks legal may not be."""
    PERMITS = auto()
    """A creature may be able to block an attacker that it seems unable to."""
    BLOCKS_TAPPED = auto()
    """A tapped creature may be able to block."""
    BLOCKS_SEVERAL = auto()
    """A creature may be able to block several attackers."""
    LOSES_ABILITIES = auto()
    """A restriction or a requirement that a creature prints may be gone."""
    MUST_BLOCK = auto()
    """A creature may have to block something."""
    MUST_BE_BLOCKED = auto()
    """An attacker may have to be blocked by something."""
    LURES = auto()
    """Some particular block may be required."""
    ASSIGNS_FREELY = auto()
    """An attacker may be free of the need for lethal damage."""
    CHANGES_TOTAL = auto()
    """An attacker may assign an amount other than its power."""
    CHANGES_LETHAL = auto()
    """Lethal damage may not follow from toughness."""


type Hint = dict[Bearing, bool]
"""How some words may bear on it, and for each way whether a prompt has a field that would show it."""

FORBIDDING: Hint = {Bearing.FORBIDS: True}
ANY_WAY: Hint = FORBIDDING | dict.fromkeys(
    (Bearing.PERMITS, Bearing.BLOCKS_TAPPED, Bearing.BLOCKS_SEVERAL, Bearing.LURES), False
)
"""All that the bare word "block" could mean. Each of these is about the attacker alone, or the blocker alone."""
