"""One permanent as a card. The drawing is our own: a landscape in its colors, varied by its name."""

from functools import lru_cache
from typing import Any
from zlib import crc32

from protocol.rules.creature import Creature, Printed
from protocol.text import read_text
from protocol.text.keywords import REQUIREMENT, TRIGGER, read_ability
from protocol.text.layout import without_reminder
from protocol.text.qualities import COLORS
from protocol.ui.markup import Markup, tag

_COLOR_WORDS = {letter: word for word, letter in COLORS.items()}


def card(
    creature: Printed | None,
    name: str = "",
    *,
    now: Creature | None = None,
    fate: str = "",
    ignoring: bool = False,
    **attributes: Any,
) -> Markup:
    """A card, face down if all that we know of the creature is its `name`.

    Args:
        now: The creature after triggers, tricks and damage.
        fate: A word to stamp across it, such as "dies".
        ignoring: Whether it is played without its unread lines.
        attributes: With a `data_action` among them, the card is a button.
    """
    name = (creature and (creature.name or creature.id)) or name or "Creature"
    seed = crc32(name.encode(errors="replace"))
    colors = creature.actual_colors if isinstance(creature, Creature) else creature.colors if creature else ()
    words = [_COLOR_WORDS[letter] for letter in colors]
    look = "gold" if len(words) > 1 else words[0] if words else "plain" if creature else "back"
    pips = (tag(f"span.pip.{word}", COLORS[word], role="img", aria_label=word) for word in words)
    is_button = "data_action" in attributes
    return tag(
        f"{'button' if is_button else 'div'}.card.{look}{'.gone' if fate else ''}",
        tag("span.name", name),
        tag(
            "span.art",
            creature and creature.id not in ("", name) and tag("span.id", _tail(creature.id), title=creature.id),
            pips,
            fate and tag("span.fate", fate),
            style=f"--sun:{15 + seed % 70}%;--peak:{15 + seed // 70 % 70}%",
        ),
        creature and _printed(now or creature, creature, _lines(creature.text, creature.name, bool(now), ignoring)),
        type="button" if is_button else None,
        **attributes,
    )


def distinct_abilities(creature: Printed) -> list[str]:
    """Without the repeats that do nothing: a second trample goes, and a second flanking stays."""
    abilities = creature.abilities
    return [phrase for place, phrase in enumerate(abilities) if phrase not in abilities[:place] or _adds_up(phrase)]


def _adds_up(phrase: str) -> bool:
    ability = read_ability(phrase).ability
    return ability.kind in (REQUIREMENT, TRIGGER) or ability.traits in (("toxic",), ("extra_blocks",))


def _tail(id: str) -> str:
    """An engine's ids differ at the end."""
    return id if len(id) <= 6 or id.startswith("token-") else f"…{id[-4:]}"


def _printed(now: Printed, before: Printed, lines: tuple[Markup, ...]) -> list[object]:
    kinds = " ".join((*before.supertypes, *before.types, *before.subtypes))
    changed = before.power is not None and (now.power, now.toughness) != (before.power, before.toughness)
    size = f"{before.power}/{before.toughness}"
    counters = (tag("span.marker", f"{number} × {kind}") for kind, number in now.counters.items() if number)
    return [
        tag(
            "span.text",
            kinds and tag("i", kinds),
            tag("span", ", ".join(distinct_abilities(now))),
            lines,
            counters,
            title=before.text or None,
        ),
        tag(
            "span.foot",
            before.tapped and tag("span.tapped", "tapped"),
            now.damage > 0 and tag("span.wound", now.damage, tag("span.unseen", " damage"), title="Damage marked"),
            now.power is not None and tag("span.size", changed and tag("s", size), f"{now.power}/{now.toughness}"),
        ),
    ]


@lru_cache(maxsize=4096)
def _lines(text: str, name: str | None, has_keywords: bool, ignoring: bool) -> tuple[Markup, ...]:
    """Without reminder text, and without lines of keywords if the card `has_keywords` listed as they stand."""
    drawn = []
    for line in read_text(text, name):
        if line.unread:
            note = tag("b", "Left out: " if ignoring else "Unread: ")
            drawn.append(tag("span.line.unread", note, tag("s", line.text) if ignoring else line.text))
        elif not (has_keywords and line.is_only_keywords):
            drawn.append(tag("span.line" + ".idle" * (not line.bears_on_combat), without_reminder(line.text)))
    return tuple(drawn)
