"""A game view read as creatures of the rules."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from protocol.referee.keywords import is_keyword, printed, read_keyword
from protocol.referee.questions.played_text import played_text
from protocol.rules.board import FATAL_POISON
from protocol.rules.creature import Creature
from protocol.rules.play.position import COUNTER_OF
from protocol.rules.scenario import Scenario
from protocol.text import phrases_in, read_text
from protocol.text.abilities import Ability, Line
from protocol.text.keywords import LANDS, TRIGGER, read_ability
from protocol.text.qualities import COLORS
from protocol.wire import Card, GameView
from protocol.wire.view import COMBAT_DAMAGE, DECLARE_ATTACKERS, DECLARE_BLOCKERS, FIRST_STRIKE_DAMAGE, SPENT_ZONES

_LONGEST_NAME = 100
_NUMBER = re.compile("[+-]?[0-9]{1,10}")
_TYPES = ("Artifact", "Enchantment", "Land", "Planeswalker", "Battle", "Kindred", "Tribal")
_UNSIZED = ("shield", "finality")
"""The counters that bear on a combat, and that neither a size nor `keywords` shows."""
_STEPS = {"attack": DECLARE_ATTACKERS, "block": DECLARE_BLOCKERS, "first": FIRST_STRIKE_DAMAGE, "damage": COMBAT_DAMAGE}


class CardAbilities(NamedTuple):
    """What a card's keywords and text come to."""

    abilities: tuple[str, ...]
    """The phrases that its creature is given."""
    left_out: tuple[str, ...]
    """Its other phrases."""
    lines: tuple[Line, ...]
    """Whatever is not among `abilities`."""
    lost_abilities: bool
    """It has lost a keyword that it prints, so it may have lost the printed abilities that we kept."""


def is_played(phrase: str) -> bool:
    """Not what a state already reflects, such as a trigger on attacking, nor what engines ask about in other ways."""
    keyword = read_ability(phrase).ability
    if keyword.reminder:
        return bool(keyword.shuns or keyword.evades)
    return not ({"cannot_attack", "by_toughness", "as_though_unblocked"} & {*keyword.traits})


@lru_cache(maxsize=4096)
def _read(name: str, keywords: tuple[str, ...] | None, text: str) -> CardAbilities:
    """Keywords are current and text is printed, so text adds only what is not a keyword."""
    lines = read_text(text, name)
    phrases, lost = _phrases(lines), False
    if keywords is not None:
        listed = tuple(line for keyword in keywords for line in read_keyword(keyword))
        current = _phrases(listed)
        missing = [phrase for phrase in phrases if phrase not in current]
        kept = [phrase for phrase in missing if not is_keyword(phrase)]
        phrases, lost = [*current, *kept], 0 < len(kept) < len(missing)
        lines = (*(line for line in lines if not _is_only_keywords(line, name)), *listed)
    left_out = tuple(phrase for phrase in phrases if not is_played(phrase))
    rest = [replace(line, abilities=others) for line in lines if (others := _written_out(line)) or not line.abilities]
    rest += [Line(printed(phrase), (phrase,)) for phrase in left_out]
    return CardAbilities(tuple(filter(is_played, phrases)), left_out, tuple(dict.fromkeys(rest)), lost)


def _phrases(lines: Iterable[Line]) -> list[str]:
    return [phrase for line in lines for phrase in phrases_in(line.abilities)]


def _written_out(line: Line) -> tuple[Ability, ...]:
    return tuple(ability for ability in line.abilities if not isinstance(ability, str))


def _is_only_keywords(line: Line, name: str) -> bool:
    """Even under a level, where the grammar leaves it unread."""
    abilities = [ability for alone in read_text(line.text, name) for ability in alone.abilities] if line.unread else []
    return bool(abilities) and all(isinstance(ability, str) and is_keyword(ability) for ability in abilities)


def number(size: str | int | None) -> int | None:
    """A power or a toughness; None for `*` and the like."""
    return int(size) if size is not None and _NUMBER.fullmatch(str(size)) else None


@lru_cache(maxsize=256)
def colors_in(color: str | None) -> tuple[str, ...] | None:
    """None unless the state gives them as letters."""
    letters = {*filter(str.isalpha, (color or "").upper())} - {"C"}
    colors = tuple(filter(letters.__contains__, COLORS.values()))
    return colors if color is not None and len(colors) == len(letters) else None


def is_creature(card: Card) -> bool:
    """With no type that we know, a toughness will do."""
    return card.has_type("creature") or (card.toughness is not None and not any(map(card.has_type, _TYPES)))


def counters_on(card: Card) -> int | None:
    """Loyalty or defense."""
    wanted = COUNTER_OF["battle" if card.has_type("battle") else "planeswalker"]
    return next((count for kind, count in card.counters.items() if kind.lower() == wanted), None)


def name_of(card: Card) -> str:
    return card.name[:_LONGEST_NAME] or card.id


def abilities_of(card: Card) -> CardAbilities:
    return _read(card.name, card.keywords, _text_of(card))


def _text_of(card: Card) -> str:
    """A face-down permanent has none, whatever its controller is shown (708.2)."""
    return "" if card.is_face_down else card.text or ""


@lru_cache(maxsize=4096)
def _played(name: str, keywords: tuple[str, ...] | None, text: str, blocked: bool) -> str:
    return played_text(_read(name, keywords, text).lines, blocked=blocked)


@lru_cache(maxsize=4096)
def _creature(**fields: Any) -> Creature:
    return Creature.read(fields)


class Battlefield:
    """The permanents in one state. Phased-out ones are treated as though they did not exist (702.26b)."""

    def __init__(self, view: GameView) -> None:
        self.view = view
        self.step = next((step for word, step in _STEPS.items() if word in (view.step or "").lower()), view.step)
        """In Forge's spelling, if it is a step that combat cares about."""
        self.blocks = [(block.blocker_id, block.attacker_id) for block in view.combat_assignments]
        self.cards: dict[str, Card] = {}
        self.emblems: list[Card] = []
        self.spent: list[Card] = []
        self.phased_out: set[str] = set()
        self.controller: dict[str, str] = {}
        for zone in view.zones:
            for card in zone.cards:
                if card.phased_out:
                    self.phased_out.add(card.id)
                elif zone.zone == "battlefield":
                    self.cards[card.id] = card
                elif zone.zone in SPENT_ZONES:
                    self.spent.append(card)
                elif zone.zone == "command" and not any(map(card.has_type, ("creature", *_TYPES))):
                    self.emblems.append(card)
                self.controller[card.id] = card.controller_id or zone.owner_id

    @cached_property
    def players(self) -> frozenset[str]:
        return frozenset([*(player.id for player in self.view.players), *self.controller.values()])

    @cached_property
    def defenders(self) -> frozenset[str]:
        return frozenset(filter(None, (self.defender_of(id) for id, card in self.cards.items() if card.is_attacking)))

    @cached_property
    def unlisted(self) -> frozenset[str]:
        """Those whose current keywords the state leaves out, so that we go by the printed ones."""
        return frozenset(id for id, card in self.cards.items() if card.keywords is None)

    @cached_property
    def wearers(self) -> dict[str, list[str]]:
        """The cards that list each attachment."""
        wearers: dict[str, list[str]] = {}
        for card in self.cards.values():
            for attachment in card.attachment_ids:
                wearers.setdefault(attachment, []).append(card.id)
        return wearers

    def hosts_of(self, id: str) -> list[str]:
        """What a card is attached to, whichever of the two says so."""
        host = self.cards[id].attached_to if id in self.cards else None
        return [host] if host else self.wearers.get(id, [])

    @property
    def lines(self) -> list[Line]:
        return [line for card in (*self.cards.values(), *self.emblems) for line in abilities_of(card).lines]

    def name(self, id: str) -> str:
        return name_of(self.cards[id]) if id in self.cards else id

    @property
    def names(self) -> dict[str, str]:
        return {id: f"{name_of(card)} ({id})" for id, card in self.cards.items() if card.name}

    def controlled_by(self, player: str) -> list[Card]:
        return [card for id, card in self.cards.items() if self.controller[id] == player]

    def lands(self, player: str) -> list[str]:
        """The basic land types that a player has."""
        subtypes = {kind.lower() for card in self.controlled_by(player) for kind in card.subtypes}
        return [land for land in LANDS if land in subtypes]

    def untyped_lands(self, player: str) -> list[str]:
        """What may be a land of any type, since the state leaves out its subtypes."""
        cards = (card for card in self.controlled_by(player) if "subtypes" not in card.model_fields_set)
        return [card.id for card in cards if card.has_type("land") or not (card.types or is_creature(card))]

    def creature(self, id: str, *, triggers: bool = True, obeying: Iterable[str] = (), **changes: Any) -> Creature:
        """A card as the rules see it. A missing size is a stand-in, on which no verdict may rest."""
        card = self.cards[id]
        power, toughness = number(card.power), max(number(card.toughness) or 1, 1)
        phrases = (*abilities_of(card).abilities, *obeying)
        abilities = tuple(phrase for phrase in phrases if triggers or read_ability(phrase).ability.kind != TRIGGER)
        fields = {
            "id": id,
            "name": card.name[:_LONGEST_NAME] or None,
            "power": power or 0,
            "toughness": toughness,
            "abilities": abilities,
            "text": _played(card.name, card.keywords, _text_of(card), not triggers),
            "colors": colors_in(card.color) or (),
            "types": tuple(filter(card.has_type, _TYPES)) if card.types != ("Creature",) else (),
            "subtypes": tuple(filter(None, card.subtypes)),
            "damage": max(min(card.damage or 0, toughness - ("indestructible" not in abilities)), 0),
            "tapped": card.tapped,
        }
        creature = _creature(**fields | changes)
        counters = {kind: count for kind, count in card.counters.items() if kind.lower() in _UNSIZED and count > 0}
        return creature.replace(counters=counters) if counters else creature

    def scenario(
        self,
        attackers: Mapping[str, Creature],
        blockers: list[Creature],
        defender: str,
        departed: Iterable[str] = (),
        **plays: Any,
    ) -> Scenario:
        """These creatures, among the state's players, lands and attackable permanents.

        A state no longer shows an attacked permanent or a `departed` blocker that has left; a trick removes each.
        """
        players = {player.id: player for player in self.view.players}
        active = next((self.controller[id] for id in attackers), self.view.active_player_id)
        fighting = {*attackers, *(blocker.id for blocker in blockers)}
        targets = {attacker.attacking for attacker in attackers.values() if attacker.attacking} - fighting
        walkers = {card.id for card in self.controlled_by(defender) if card.has_type("planeswalker")} - fighting
        gone = sorted(targets - self.cards.keys())

        def life(id: str | None) -> int:
            total = players[id].life if id in players else None
            return 20 if total is None else max(total, 1)

        counters = players[defender].counters if defender in players else {}
        poison = next((count for kind, count in counters.items() if kind.lower() == "poison"), 0)
        return Scenario(
            [
                attacker.replace(attacking=None) if attacker.attacking in fighting else attacker
                for attacker in attackers.values()
            ],
            blockers,
            attacking_player={
                "id": active if active and active != defender else f"not {defender}",
                "life": life(active),
            },
            defending_player={
                "id": defender,
                "life": life(defender),
                "poison": min(max(poison, 0), FATAL_POISON - 1),
                "lands": self.lands(defender),
            },
            permanents=[
                {
                    "id": id,
                    "name": card.name[:_LONGEST_NAME] or None,
                    "kind": "battle" if card.has_type("battle") else "planeswalker",
                    "counters": max(counters_on(card) or 1, 1),
                }
                for id, card in self.cards.items()
                if id in targets or id in walkers
            ]
            + [{"id": id, "kind": "planeswalker", "counters": 1} for id in gone],
            tricks=[{"target": id, "remove": True} for id in (*gone, *departed)],
            **plays,
        )

    def target_of(self, id: str, defender: str) -> str | None:
        """The permanent that a creature attacks, even one that has since left."""
        target = self.cards[id].attack_target_id
        return None if target == defender or any(target == player.id for player in self.view.players) else target

    def defender_of(self, id: str) -> str | None:
        """The player that an attacker's card says is defending."""
        card = self.cards[id]
        players = [player.id for player in self.view.players if player.id != self.controller[id]]
        if card.attacking_player_id not in (None, self.controller[id]):
            return card.attacking_player_id
        return card.attack_target_id if card.attack_target_id in players else players[0] if len(players) == 1 else None
