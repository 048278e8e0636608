"""What to make of a block when its state leaves something out, or is not the current one."""

from collections import ChainMap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import product

from protocol.errors import BadInput
from protocol.referee.questions.battlefield import Battlefield, colors_in, number
from protocol.referee.questions.doubts import Doubt, fits
from protocol.rules.blocking import LegalBlocks
from protocol.rules.creature import Creature
from protocol.rules.play.evasion import barriers
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import listed
from protocol.text.gist import Bearing
from protocol.text.keywords import LANDS
from protocol.text.qualities import COLORS, looks_plural
from protocol.wire import Card


def filled_from_prompt(board: LegalBlocks, offer: LegalBlocks, state: Battlefield) -> tuple[LegalBlocks, list[Doubt]]:
    """Where a card does not show all its abilities, what the prompt demands of it holds, as it would with no board."""
    incomplete = [id for id in (*board.attacks, *board.blockers) if state.cards[id].omits_keywords_or_text]
    if not incomplete:
        return board, []
    blank = {id for id in incomplete if state.cards[id].shows_no_abilities}
    attacks, doubts = dict(board.attacks), []
    for id in filter(offer.attacks.__contains__, board.attacks):
        shown, offered = board.attacks[id], offer.attacks[id]
        barred = shown.able - offered.able
        attacks[id] = replace(
            shown, able=shown.able - (barred if id in incomplete else barred.intersection(incomplete))
        )
        if id in incomplete:
            limits = [most for most in (shown.maximum, offered.maximum) if most is not None]
            attacks[id] = replace(attacks[id], maximum=min(limits, default=None))
            if offered.minimum > shown.minimum:
                attacks[id] = replace(attacks[id], minimum=offered.minimum, minimum_rule=offered.minimum_rule)
            if offered.must_be_blocked and not (shown.must_be_blocked or shown.lure):
                attacks[id] = replace(attacks[id], must_be_blocked=True)
                reason = f"The state does not show whether {state.name(id)} needs one blocker, or all that are able."
                doubts.append(Doubt(Bearing.LURES, reason, frozenset([id])))
        extra = offered.able - shown.able
        if doubtful := extra if id in blank else extra & blank:
            unseen = listed([state.name(other) for other in ([id] if id in blank else sorted(doubtful))])
            reason = f"The state does not show the abilities of {unseen}."
            doubts.append(Doubt(Bearing.PERMITS, reason, frozenset([id]), doubtful))
    names = listed([state.name(id) for id in incomplete])
    caveat = f"The state does not show all the abilities of {names}, so the prompt's own fields stand in."
    return replace(board, attacks=attacks, caveats=(caveat, *offer.caveats[:1])), doubts


def unstated_characteristics(scenario: Scenario, state: Battlefield) -> Iterator[Doubt]:
    """The pairs that might or might not block, were a missing power, color, type or subtype filled in."""
    yield from unstated_land_types(scenario.attackers, scenario.defending_player.id, state)
    traits = [creature.traits for creature in scenario.creatures.values()]
    asks_subtypes = any(looks_plural(ability.word) for its in traits for ability in (*its.evasions, *its.limits))
    unstated = {id: _unstated(state.cards[id], creature, asks_subtypes) for id, creature in scenario.creatures.items()}
    if not any(unstated.values()):
        return
    kinds: dict[object, str] = {}
    first_alike = {
        id: kinds.setdefault((one.abilities, one.power, one.colors, one.type_line, *unstated[id]), id)
        for id, one in scenario.creatures.items()
    }

    @cache
    def extremes(id: str) -> list[Creature]:
        guesses = product(*([{}, *changes] for changes in unstated[id].values()))
        return [scenario.creatures[id].model_copy(update=ChainMap(*guess)) for guess in guesses]

    @cache
    def varies(attacker: str, blocker: str) -> bool:
        if not (scenario.creatures[attacker].traits.evasions or scenario.creatures[blocker].traits.limits):
            return False
        return len({not barriers(*pair, frozenset()) for pair in product(extremes(attacker), extremes(blocker))}) > 1

    for attacker in scenario.attackers:
        ids = (blocker.id for blocker in scenario.blockers)
        if blockers := [id for id in ids if varies(first_alike[attacker.id], first_alike[id])]:
            ids = (id for id in (attacker.id, *blockers) if unstated[id])
            lacking = [f"the {listed([*unstated[id]])} of {state.name(id)}" for id in ids]
            reason = f"The state does not give {listed(lacking)}."
            for bearing in (Bearing.FORBIDS, Bearing.PERMITS):
                yield Doubt(bearing, reason, frozenset([attacker.id]), frozenset(blockers))


def unstated_land_types(attackers: Iterable[Creature], defender: str, state: Battlefield) -> Iterator[Doubt]:
    """Landwalk may turn on a land whose subtypes are left out."""
    walks = {f"{land}walk" for land in LANDS}
    walkers = frozenset(attacker.id for attacker in attackers if walks.intersection(attacker.abilities))
    if walkers and (lands := state.untyped_lands(defender)):
        yield Doubt(Bearing.FORBIDS, f"The state does not give the subtypes of {state.name(lands[0])}.", walkers)


def _unstated(card: Card, creature: Creature, asks_subtypes: bool) -> dict[str, list[dict[str, object]]]:
    """Each characteristic that the state leaves out, with the changes that would take it to an extreme."""
    extremes: dict[str, list[dict[str, object]]] = {}
    if number(card.power) is None:
        extremes["power"] = [{"power": -(2**32)}, {"power": 2**32}]
    if colors_in(card.color) is None:
        extremes["colors"] = [{"colors": tuple(COLORS.values())}]
    if card.types is None:
        extremes["types"] = [{"types": ("Artifact", "Enchantment")}]
    if asks_subtypes and "subtypes" not in card.model_fields_set:
        extremes["subtypes"] = [{"abilities": (*creature.abilities, "changeling")}]
    return extremes


def last_seen_abilities(offer: LegalBlocks, state: Battlefield, why: str) -> Iterator[Doubt]:
    """A state that has been set aside decides nothing, but whatever it shows and the prompt does not is a doubt.

    Some engines offer every blocker for every attacker, so an offer is no proof that an ability has gone.
    """
    seen: dict[str, Creature] = {}
    for id in filter(state.cards.__contains__, (*offer.attacks, *offer.blockers)):
        with suppress(BadInput):
            seen[id] = state.creature(id)

    def doubt(bearing: Bearing, id: str) -> Doubt:
        reason = f"{why} When last seen, {state.name(id)} had an ability that the prompt does not show."
        return Doubt(bearing, reason, *((frozenset([id]), None) if id in offer.attacks else (None, frozenset([id]))))

    lands = {player: frozenset(state.lands(player)) for player in {state.controller[id] for id in seen}}
    for defender in {state.controller[id] for id in offer.blockers if id in seen}:
        yield from unstated_land_types((seen[id] for id in offer.attacks if id in seen), defender, state)
    for id in filter(seen.__contains__, offer.attacks):
        traits, attack = seen[id].traits, offer.attacks[id]
        able = filter(seen.__contains__, attack.able)
        if barred := [other for other in able if barriers(seen[id], seen[other], lands[state.controller[other]])]:
            reason = f"{why} When last seen, not every creature on offer could block {state.name(id)}."
            yield Doubt(Bearing.FORBIDS, reason, frozenset([id]), frozenset(barred))
        sizes = replace(attack, minimum=traits.minimum_blockers, maximum=traits.maximum_blockers)
        if sizes.minimum > attack.minimum or sizes.maximum not in (None, attack.maximum):
            yield doubt(Bearing.FORBIDS, id)._replace(unless=partial(fits, sizes, id))
        if traits.lure or (traits.must_be_blocked and not attack.must_be_blocked):
            yield doubt(Bearing.LURES if traits.lure else Bearing.MUST_BE_BLOCKED, id)
    for id in filter(seen.__contains__, offer.blockers):
        if seen[id].traits.must_block:
            yield doubt(Bearing.MUST_BLOCK, id)
        if seen[id].traits.not_alone:
            yield doubt(Bearing.FORBIDS, id)._replace(unless=lambda pairs: len(pairs) > 1)


def unseen_creatures(offer: LegalBlocks, state: Battlefield, why: str, *, current: bool) -> Iterator[Doubt]:
    """For a state that has only some of the creatures. If it is `current`, even their presence is in doubt."""
    if state.cards.keys().isdisjoint((*offer.attacks, *offer.blockers)):
        return
    reason = f"{why} No state shows every creature in this block."
    attackers, blockers = (frozenset(ids) - state.cards.keys() for ids in (offer.attacks, offer.blockers))
    yield Doubt(Bearing.LURES, reason, attackers=frozenset(id for id in attackers if offer.attacks[id].must_be_blocked))
    yield Doubt(Bearing.FORBIDS, reason, blockers=blockers, unless=lambda pairs: len(pairs) > 1 and not current)
    yield Doubt(Bearing.FORBIDS, reason, attackers=attackers, unless=lambda pairs: not current)
