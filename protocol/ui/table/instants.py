"""Casting an instant or activating an ability on the table: what could be played, and at what."""

from itertools import zip_longest

from protocol.cards import Card
from protocol.errors import BadInput, CombatLabError, quoted
from protocol.rules.combat import Combat
from protocol.rules.play.layers import characteristics
from protocol.rules.play.position import Position
from protocol.rules.play.tricks import aims_of
from protocol.rules.scenario import Scenario
from protocol.rules.search.general import Given
from protocol.rules.timing import Moment
from protocol.rules.trick import Trick
from protocol.rules.verdict import IllegalPlay
from protocol.text import read_spell
from protocol.text.abilities import Activated, Do, Unread, changes_nothing
from protocol.text.terms import NOTHING
from protocol.ui.table.aiming import Slot, slots_of


def combat_at(scenario: Scenario, when: Moment) -> Combat:
    """Where a further trick for that moment would be played."""
    splits = scenario.splits if when == "afterFirstStrike" else {}
    try:
        combat = scenario.start().until(lambda combat: combat.opening == when, Given(scenario.blocks, splits))
    except IllegalPlay:
        if when != "beforeBlocks":  # which may be what makes the blocks legal
            raise
        combat = next(scenario.start().ways_to_blocks())
    if combat.over:
        raise BadInput("The combat is over before that moment.")
    return combat


def casting(card: Card, by: str, when: Moment) -> Trick:
    name = card.name or None
    if "Instant" not in card.types:
        raise BadInput(f"{card.name or 'That'} is not an instant. A permanent goes on the table under Edit.")
    if not card.actual_text:
        raise BadInput(f"{card.name or 'That instant'} has no text.")
    for unread in (effect for effect in read_spell(card.actual_text, name) if isinstance(effect, Unread)):
        raise BadInput(f"We cannot read {quoted(unread.line)}. Reword it, or make what it does as a bare change.")
    return Trick.read({"name": name, "text": card.actual_text, "colors": card.colors, "by": by, "when": when})


def activated_lines(position: Position, id: str) -> list[str]:
    """A permanent's abilities, granted ones too, that could be activated in a combat and make a difference."""
    texts = characteristics(position)[id].whole_text if position.present(id) else ()
    usable = (
        line
        for ability, line, _ in texts
        if isinstance(ability, Activated) and ability.condition != NOTHING
        if not changes_nothing(ability.effects) or any(isinstance(it, Do) and it.verb != "tap" for it in ability.cost)
    )
    return [*dict.fromkeys(usable)]


def activating(scenario: Scenario, id: str, line: str, when: Moment) -> Trick:
    """A line that grants an ability is not that ability's text, so such a trick names only its source."""
    card = scenario.cards.get(id)
    is_own = card and any(own.text == line for own in card.lines)
    return Trick(source=id, text=line if is_own else "", when=when)


def why_not(position: Position, trick: Trick) -> str:
    """Why it cannot be played there; empty if it can."""
    try:
        slots_for(position, trick)
    except CombatLabError as error:
        return str(error)
    return ""


def slots_for(position: Position, trick: Trick) -> tuple[Slot, ...]:
    """With modes, whatever suits any of them: the mode is then chosen to fit the targets."""
    slots = []
    for choices in zip_longest(*map(slots_of, aims_of(position, trick))):
        some = [slot for slot in choices if slot]
        legal = tuple(dict.fromkeys(id for slot in some for id in slot.legal))
        least = min(slot.least if slot else 0 for slot in choices)
        slots.append(Slot(legal, least, max(slot.most for slot in some), all(slot.another for slot in some)))
    return tuple(slots)
