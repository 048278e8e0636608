"""Dealing damage (120.4): prevention and doubling first, then its results."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations

from protocol.rules.play.game import Game
from protocol.rules.play.position import COUNTER_OF, Characteristics, GameObject, Happening
from protocol.text.abilities import Instead
from protocol.text.qualities import has_quality


def is_protected(now: Characteristics, source: Characteristics) -> bool:
    """702.16a."""
    return any(has_quality(source, quality) for quality in now.traits.protections)


def lethal_rule(creature: GameObject, now: Characteristics) -> str | None:
    """The state-based action that would destroy it for its damage, were it not indestructible."""
    return "704.5g" if creature.damage >= now.toughness else "704.5h" if creature.deathtouched else None


def deal_damage(game: Game, blows: Sequence[Happening]) -> None:
    """Deal it all at once. Each blow has a source as its subject, and the verb says whether it is combat damage."""
    position, before = game.position, game.now
    blows = _after_prevention(game, [blow for blow in blows if blow.amount > 0 and position.present(_victim(blow))])
    life_lost, lifelinked = Counter[str](), Counter[str]()
    for blow in blows:
        source, victim, amount = blow.subject, _victim(blow), blow.amount
        traits, controller, result = before[source].traits, position.objects[source].controller, ""
        if victim in position.life:
            life_lost[victim] += 0 if traits.infect else amount
            if poison := amount * bool(traits.infect) + traits.toxic * (blow.verb == "combat damage"):
                poison = game.put_counters(controller, victim, "poison", poison)
                result = f", who gets {poison} poison{' instead of losing life' if traits.infect else ''}"
        elif "creature" in before[victim].types:
            creature = position.objects[victim]
            marked = 0 if traits.wither else amount
            game.update(
                victim, damage=creature.damage + marked, deathtouched=creature.deathtouched or traits.deathtouch
            )
            if traits.wither:
                game.put_counters(controller, victim, "-1/-1", amount)
                result = ", as -1/-1 counters"
        for kind in COUNTER_OF.keys() & (before[victim].types if victim in before else ()):
            game.put_counters(controller, victim, COUNTER_OF[kind], -amount)
        lifelinked[source] += amount * bool(traits.lifelink)
        game.tell(
            "damage",
            f"{game.name(source)} deals {amount} to {game.name(victim)}{result}.",
            victim,
            source,
            amount=amount,
        )

    for player, amount in life_lost.items():
        position.life[player] -= amount
    game.changed()
    game.announce([*blows, *(Happening("lose life", player, amount=amount) for player, amount in (+life_lost).items())])
    for source, amount in (+lifelinked).items():
        player = position.objects[source].controller
        if gain := game.gain_life(player, amount):
            message = f"{game.name(player)} gains {gain} life from {game.name(source)}'s lifelink."
            game.tell("lifelink", message, player, source, amount=gain, rule="702.15b")
    for victim in dict.fromkeys(map(_victim, blows)):
        _explain_survival(game, victim)


def _after_prevention(game: Game, blows: list[Happening]) -> list[Happening]:
    """Protection stops a blow for nothing, and so comes before whatever would be used up (616.1)."""
    now, objects = game.now, game.position.objects
    dealt, shielded = [], []
    verbs = {blow.verb for blow in blows}
    replacing = bool(game.replacements(verbs))
    for blow in _in_chosen_order(game, blows) if replacing else blows:
        source, victim = blow.subject, _victim(blow)
        preventable = not (now[source].traits.unpreventable or (replacing and _is_unpreventable(game, blow)))
        if preventable and victim in now and is_protected(now[victim], now[source]):
            _tell_prevented(game, f"{game.name(victim)}'s protection", blow, blow.amount, "702.16e")
            continue
        for replacement in game.replacements(verbs) if replacing else ():
            assert isinstance(replacement.ability, Instead)
            if preventable or not replacement.ability.prevents:
                amount, blow = blow.amount, game.replace(blow, replacement)
                if blow.amount < amount and replacement.ability.prevents:
                    _tell_prevented(game, game.cause(replacement.context), blow, amount - blow.amount, "615.1")
                elif blow.amount != amount:
                    message = (
                        f"{game.cause(replacement.context)} makes {game.name(source)}'s {amount} into {blow.amount}."
                    )
                    game.tell("effect", message, victim, replacement.context.source, rule="614.1a")
        if blow.amount and victim in objects and objects[victim].counters.get("shield"):
            shielded.append(victim)
            if preventable:
                _tell_prevented(game, f"{game.name(victim)}'s shield counter", blow, blow.amount, "122.1c")
                continue
        if blow.amount:
            dealt.append(blow)
    for victim in dict.fromkeys(shielded):
        game.put_counters(objects[victim].controller, victim, "shield", -1)
    return dealt


def _is_unpreventable(game: Game, blow: Happening) -> bool:
    for instead, context in game.replacements({blow.verb}):
        assert isinstance(instead, Instead)
        scope = game.scope(context)
        if instead.unpreventable and scope.matching(instead.on, [blow]) and scope.holds(instead.condition):
            return True
    return False


def _in_chosen_order(game: Game, blows: list[Happening]) -> list[Happening]:
    """Where a shield cannot stop all that comes at once, the player whom it guards says what it stops (615.7)."""
    for ability, context in game.position.imposed:
        if not isinstance(ability, Instead) or ability.used_up == "never":
            continue
        if rivals := game.scope(context).matching(ability.on, blows):
            player = game.position.controller_of(_victim(rivals[0]))
            order = game.choose(player, context.source, "Prevent which damage first?", permutations(rivals))
            blows = [*order, *(blow for blow in blows if blow not in rivals)]
    return blows


def _tell_prevented(game: Game, cause: str, blow: Happening, amount: int, rule: str) -> None:
    message = f"{cause} prevents {amount} from {game.name(blow.subject)}."
    game.tell("prevented", message, _victim(blow), blow.subject, amount=amount, rule=rule)


def _explain_survival(game: Game, id: str) -> None:
    now = game.now.get(id)
    if now and now.traits.indestructible and now.toughness > 0 and lethal_rule(game.position.objects[id], now):
        game.tell("survival", f"{game.name(id)} has lethal damage, but is indestructible.", id, rule="702.12b")


def _victim(blow: Happening) -> str:
    assert blow.object
    return blow.object
