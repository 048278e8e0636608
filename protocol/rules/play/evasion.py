"""Who may block whom in a position, and who must (509.1a-c), from keywords and from text."""

from collections.abc import Iterator

from protocol.errors import UnreadLine, Unsettled
from protocol.rules.constraints import Attack, Constraints
from protocol.rules.play.layers import abilities_in, characteristics, in_force
from protocol.rules.play.position import Context, Position
from protocol.rules.play.scope import Scope
from protocol.text.abilities import BlockRule, Static, parts_of
from protocol.text.gist import prices_blocks
from protocol.text.keywords import Instance, Pair, traits_of
from protocol.text.qualities import Described

type _Rules = list[tuple[BlockRule, Context]]


def barriers[One: Described](attacker: One, blocker: One, lands: frozenset[str]) -> list[tuple[One, Instance]]:
    """Each keyword that keeps this blocker from this attacker, with the creature that has it."""
    tests = [(attacker, it, it.ability.evades) for it in traits_of(attacker.abilities).evasions]
    tests += [(blocker, it, it.ability.shuns) for it in traits_of(blocker.abilities).limits]
    return [(owner, it) for owner, it, bars in tests if bars and bars(Pair(attacker, blocker, lands, it.word))]


def constraints_in(position: Position) -> Constraints:
    now, lands = characteristics(position), _lands(position)
    bans, calls = _rules(position, required=False), _rules(position, required=True)
    blockers = tuple(_defenders(position))
    creatures = (id for id in blockers if position.present(id) and "creature" in now[id].types)
    untapped = {id: now[id].traits for id in creatures if not position.objects[id].tapped}
    attacks = {}
    for id in position.attackers:
        traits = now[id].traits
        able = [
            blocker
            for blocker, its_traits in untapped.items()
            if not ((traits.evasions or its_traits.limits) and barriers(now[id], now[blocker], lands))
            if not (bans and _binding(position, bans, blocker, id))
        ]
        attacks[id] = Attack(
            frozenset(able),
            traits.minimum_blockers,
            traits.maximum_blockers,
            traits.must_be_blocked,
            traits.lure,
            traits.minimum_rule,
            tuple(blocker for blocker in able if calls for _ in _binding(position, calls, blocker, id)),
        )
    capacity = {id: len(attacks) if it.any_blocks else 1 + it.extra_blocks for id, it in untapped.items()}
    constraints = Constraints(
        attacks,
        blockers,
        {id: traits.must_block for id, traits in untapped.items() if traits.must_block},
        frozenset(id for id, traits in untapped.items() if traits.not_alone),
        {id: most for id, most in capacity.items() if min(most, len(attacks)) > 1},
    )
    if constraints.has_requirements:
        _check_free(position)
    return constraints


def _check_free(position: Position) -> None:
    """A block that has a price is taken as paid for, but nobody has to pay to meet a requirement (509.1c)."""
    board = position.board
    cards = (card for id, card in board.cards.items() if card.text and not board.choices_of(id).ignore_unread)
    if tolls := [UnreadLine(card.id, line.text) for card in cards for line in card.lines if prices_blocks(line.text)]:
        raise Unsettled(tolls, position.names, "may excuse a block that is otherwise required")


def _defenders(position: Position) -> Iterator[str]:
    """The board's blockers and any new tokens. A creature among a player's `others` stays out of combat."""
    now, board = characteristics(position), position.board
    yield from (blocker.id for blocker in board.blockers)
    for id, permanent in position.permanents():
        if id not in board.names and permanent.controller == position.defending_player and "creature" in now[id].types:
            yield id


def _lands(position: Position) -> frozenset[str]:
    now = characteristics(position)
    theirs = (now[id] for id, permanent in position.permanents() if permanent.controller == position.defending_player)
    return frozenset(subtype for land in theirs if "land" in land.types for subtype in land.subtypes)


def _rules(position: Position, *, required: bool) -> _Rules:
    return [
        (it, context) for it, context in in_force(position) if isinstance(it, BlockRule) and it.required == required
    ]


def _binding(position: Position, rules: _Rules, blocker: str, attacker: str) -> list[Context]:
    """The rules that speak of this block."""
    binding = []
    for rule, context in rules:
        scope = Scope(position, characteristics(position), context._replace(subject=(blocker,), object=(attacker,)))
        if scope.holds(rule.blocker, blocker) and scope.holds(rule.attacker, attacker) and scope.holds(rule.condition):
            binding.append(context)
    return binding


def reasons_against(position: Position, blocker: str, attacker: str) -> list[tuple[str, str]]:
    """Each rule that keeps a blocker from an attacker, and a sentence that says how."""
    now, names = characteristics(position), position.names
    if not position.present(blocker):
        return [("509.1a", f"{names[blocker]} has left the battlefield, so it can't block.")]
    if "creature" not in now[blocker].types:
        return [("509.1a", f"{names[blocker]} is not a creature, so it can't block.")]
    reasons = [("509.1a", f"{names[blocker]} is tapped, so it can't block.")] * position.objects[blocker].tapped
    cannot = f"{names[blocker]} can't block {names[attacker]}"
    for owner, it in barriers(now[attacker], now[blocker], _lands(position)):
        is_attackers = owner is now[attacker] and it in owner.traits.evasions
        id, is_sentence = attacker if is_attackers else blocker, it.ability.rule == "509.1b"
        if is_sentence and (cause := _cause_of(position, id, it.phrase)):
            because = f'{names[cause.source]} says "{cause.line}"'
        else:
            because = f"{names[id]} has {f'"{it.phrase}"' if is_sentence else it.phrase}, so {it.summary}."
        reasons.append((it.ability.rule, f"{cannot}: {because}"))
    for context in _binding(position, _rules(position, required=False), blocker, attacker):
        reasons.append(("509.1b", f'{cannot}: {names[context.source]} says "{context.line}"'))
    return reasons


def _cause_of(position: Position, id: str, phrase: str) -> Context | None:
    """The line that binds a creature to a phrase for now."""
    now = characteristics(position)
    for effect in position.lasting:
        if id in effect.ids and effect.context.line and phrase in parts_of(effect.changes):
            return effect.context
    for (static, *_), context in abilities_in(position):
        if isinstance(static, Static) and phrase in parts_of(static.changes):
            scope = Scope(position, now, context)
            if id in scope.who(static.who) and scope.holds(static.condition, id):
                return context
    return None
