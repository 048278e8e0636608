"""Carrying out what a spell or an ability says (608.2c). Each kind of effect has its case in `Resolution._do`."""

from collections.abc import Sequence
from copy import replace

from protocol.errors import Unsettled
from protocol.rules.play.damage import deal_damage
from protocol.rules.play.game import Game
from protocol.rules.play.layers import in_force
from protocol.rules.play.permanents import attach, create_tokens, do_to, return_to_battlefield
from protocol.rules.play.position import Context, Happening, Ids, InForce, Lasting
from protocol.rules.play.scope import LAND_WORDS, Scope
from protocol.rules.play.targets import Impossible, choose_own_targets, subsets, targets_in
from protocol.rules.play.wording import describe, number_of
from protocol.rules.splitting import shares
from protocol.text import abilities as text
from protocol.text.abilities import Change, Effect, Effects
from protocol.text.terms import ANYTHING, Amount, Chosen, Is, Not, Role, Test, Those, Who

_MOST_DRAWS = 100


def resolve(game: Game, effects: Effects, context: Context) -> None:
    Resolution(game, context).carry_out(effects)


def finish_replacements(game: Game) -> None:
    """Do what replacement effects have left to do."""
    while game.afterwards:
        effects, context, *_ = game.afterwards.pop(0)
        count_resolution(game, context)
        resolve(game, effects, context)


def count_resolution(game: Game, context: Context) -> None:
    """Stop abilities that set each other off for ever, which the rules make a draw (104.4b)."""
    position = game.position
    position.resolved += 1
    if position.resolved > 200 + 20 * len(position.board.names) + len(position.tricks):
        raise Unsettled(
            [context.unread], position.names, "is one of some abilities that set each other off without end"
        )


def _may_be_a_land(kind: Test) -> bool:
    words = {part.word for part in text.parts_of(kind, skipping=(Not,)) if isinstance(part, Is)}
    return kind == ANYTHING or not words.isdisjoint((*LAND_WORDS, "permanent"))


class Resolution:
    def __init__(self, game: Game, context: Context) -> None:
        self.game, self.context = game, context
        self.each: str | None = None

    def carry_out(self, effects: Effects) -> None:
        for effect in effects:
            self._do(effect)
            finish_replacements(self.game)

    def can_do(self, effects: Effects) -> bool:
        """Whether a cost can be paid in full (118.3)."""
        return all(map(self._can_do, effects))

    @property
    def _scope(self) -> Scope:
        return self.game.scope(self.context)

    def _do(self, effect: Effect) -> None:
        game, position = self.game, self.game.position
        match effect:
            case text.If(condition, then, otherwise):
                self.carry_out(then if self._scope.holds(condition, self.each) else otherwise)
            case text.May(do, then, otherwise, who, must):
                done = self.can_do(do) and (must or self._accepts(who))
                self.carry_out(do + then if done else otherwise)
            case text.OneOf(modes):
                self._with_new_targets((text.OneOf(self._possible(modes) or modes),))
            case text.Reflexive(effects):
                self._with_new_targets(effects)
            case text.ForEach(who, effects):
                outer = self.each
                for self.each in self._who(who):  # noqa: B020
                    self.carry_out(effects)
                self.each = outer
            case text.Apply(_, ()):  # it only has a target
                pass
            case text.Apply(who, changes):
                for id, fixed in [(id, self._fixed(changes, id)) for id in self._permanents(who)]:
                    position.lasting += (Lasting((id,), fixed, self.context),)
                    self._tell(f"{game.name(id)} {describe(fixed)}", id)
                game.changed()
            case text.Impose(ability):
                if isinstance(ability, text.Instead):
                    ability = replace(ability, plus=self._amount(ability.plus))
                roles = {Role.SUBJECT: self.context.subject, Role.OBJECT: self.context.object}
                roles = {**self.context.remembered, **roles}
                position.imposed += (InForce(ability, self.context._replace(remembered=roles)),)
            case text.DealDamage():
                self._deal(effect)
            case text.Fight(one, other):
                for pair in zip(self._permanents(one), self._permanents(other), strict=False):
                    sides = (pair, pair[::-1])
                    game.announce([Happening("fight", *side) for side in sides])
                    deal_damage(game, [Happening("noncombat damage", *side, game.now[side[0]].power) for side in sides])
            case text.Do(verb, who):
                do_to(game, self.context, verb, self._who(who, own=verb == "sacrifice"))
            case text.PutCounters(kind, amount, who):
                for id, number in [(id, self._amount(amount, id)) for id in self._present(who)]:
                    self._put_counters(id, kind, number)
            case text.ChangeLife(how, amount, who):
                for player in self._players(who):
                    self._change_life(player, how, max(self._amount(amount), 0))
            case text.Create():
                hosts = None if effect.attached_to is None else self._permanents(effect.attached_to)
                self._remember(create_tokens(game, self._scope, effect, hosts))
            case text.Return(who, tapped, counters):
                self._remember(return_to_battlefield(game, self.context, self._who(who), tapped, counters))
            case text.Attach(what, to):
                for host in self._permanents(to)[:1]:
                    attach(game, self._permanents(what), host)
            case text.Proliferate():
                self._proliferate()
            case text.Act(verb, amount, who):
                number = self._amount(amount)
                amounts = [1] * min(number, _MOST_DRAWS) if verb == "draw" else [number] * (number > 0)
                game.announce([Happening(verb, id, amount=amount) for id in self._who(who) for amount in amounts])
            case text.Perhaps(verbs):
                self._perhaps(verbs)
            case text.Unread():
                if not position.board.choices_of(self.context.source).ignore_unread:
                    raise Unsettled([self.context.unread], position.names)

    def _can_do(self, effect: Effect) -> bool:
        position, scope = self.game.position, self._scope
        match effect:
            case text.Do(verb, who):
                if isinstance(who, Chosen):
                    [player, *_] = self._players(who.by) or (self.context.controller,)
                    ids, needed = self._candidates(who, player, verb == "sacrifice"), who.least
                else:
                    ids, needed = self._present(who), 1
                if verb in ("tap", "untap"):
                    ids = tuple(
                        id for id in ids if id in position.objects and position.objects[id].tapped != (verb == "tap")
                    )
                return len(ids) >= needed
            case text.PutCounters(who=Chosen(kind, least=least)):
                return len(scope.who(Those(kind))) >= least
            case text.PutCounters(kind, amount, who):
                return any(scope.counters(id, kind) >= -self._amount(amount, id) for id in self._present(who))
            case text.If(condition, then, otherwise):
                branch = then if scope.holds(condition, self.each) else otherwise
                return bool(branch) and self.can_do(branch)
            case text.OneOf(modes):
                return bool(self._possible(modes))
            case text.ChangeLife("pay", amount, who):
                return all(position.life[player] >= self._amount(amount) for player in self._players(who))
        return True

    def _possible(self, modes: tuple[Effects, ...]) -> tuple[Effects, ...]:
        """608.2d. Those with targets are judged as the targets are chosen."""
        return tuple(mode for mode in modes if targets_in(mode) or self.can_do(mode))

    def _accepts(self, who: Who) -> bool:
        context, [player, *_] = self.context, self._players(who) or (self.context.controller,)
        given = self.game.position.board.choices_of(context.source).accept
        if given is not None and player == context.controller:
            return given
        return self.game.choose(player, context.source, context.line, (True, False))

    def _with_new_targets(self, effects: Effects) -> None:
        if chosen := choose_own_targets(self.game, effects, self.context):
            self.context = chosen.context
            self.carry_out(chosen.effects)

    def _who(self, who: Who, *, own: bool = False) -> Ids:
        """With `own`, each player chooses among their own permanents."""
        if not isinstance(who, Chosen):
            return self._scope.who(who, self.each)
        chosen: Ids = ()
        for player in self._players(who.by):
            ids = self._candidates(who, player, own)
            options = subsets(ids, min(who.least, len(ids)), who.most)
            chosen += self.game.choose(player, self.context.source, self.context.line, options)
        self._remember(chosen)
        return chosen

    def _candidates(self, who: Chosen, player: str, own: bool) -> Ids:
        permanents = self.game.position.permanents()
        ids = (id for id, permanent in permanents if not own or permanent.controller == player)
        return tuple(id for id in ids if self._scope.holds(who.kind, id))

    def _present(self, who: Who) -> Ids:
        return tuple(filter(self.game.position.present, self._who(who)))

    def _players(self, who: Who) -> Ids:
        return tuple(id for id in self._who(who) if id in self.game.position.life)

    def _permanents(self, who: Who) -> Ids:
        return tuple(id for id in self._present(who) if id in self.game.position.objects)

    def _remember(self, ids: Sequence[str]) -> None:
        self.context = self.context._replace(that=tuple(ids))

    def _amount(self, amount: Amount, each: str | None = None) -> int:
        return self._scope.amount(amount, self.each or each)

    def _fixed(self, changes: tuple[Change, ...], id: str) -> tuple[Change, ...]:
        """With their amounts as they are now (608.2h)."""

        def fixed(change: Change) -> Change:
            match change:
                case text.Pump(power, toughness):
                    return text.Pump(*(self._scope.bonus(amount, self.each or id) for amount in (power, toughness)))
                case text.SetSize(power, toughness):
                    return text.SetSize(power and self._amount(power, id), toughness and self._amount(toughness, id))
            return change

        return tuple(map(fixed, changes))

    def _deal(self, effect: text.DealDamage) -> None:
        victims, blows = self._present(effect.to), []
        for source in filter(self.game.position.objects.get, self._who(effect.source)):
            amount = self._scope.amount(effect.amount, source)
            amounts: Sequence[int] = [amount] * len(victims)
            if effect.divided and 0 < len(victims) <= amount:
                ways = ([extra + 1 for extra in way] for way in shares(amount - len(victims), len(victims)))
                amounts = self.game.choose(self.context.controller, source, self.context.line, map(tuple, ways))
            elif effect.divided and victims:
                raise Impossible(f"{self.game.cause(self.context)} has more targets than damage to divide")
            blows += [Happening("noncombat damage", source, *blow) for blow in zip(victims, amounts, strict=True)]
        deal_damage(self.game, blows)

    def _put_counters(self, id: str, kind: str, number: int) -> None:
        if number := self.game.put_counters(self.context.controller, id, kind, number):
            verb = "gets" if number > 0 else "loses"
            self._tell(f"{self.game.name(id)} {verb} {number_of(abs(number), f'{kind} counter')}", id, number)

    def _change_life(self, player: str, how: str, amount: int) -> None:
        game = self.game
        if how == "gain":
            amount = game.gain_life(player, amount)
        elif how == "pay" and amount > game.position.life[player]:
            raise self._scope.unsettled("asks for more life than there is to pay")
        elif amount:
            game.position.life[player] -= amount
            game.changed()
            game.announce([Happening("lose life", player, amount=amount)])
        if amount:
            self._tell(f"{game.name(player)} {how}s {amount} life", player, amount)

    def _perhaps(self, verbs: tuple[str, ...]) -> None:
        """What is counted is checked as it is counted: see `Scope`."""
        position = self.game.position
        watched = [
            it.on
            for it, _ in in_force(position)
            if isinstance(it, text.Triggered) or (isinstance(it, text.Instead) and not it.only_moves_cards)
        ]
        lands_count = "put land" in verbs and (
            any("enter" in on.verbs and _may_be_a_land(on.subject) for on in watched)
            or any("walk" in phrase for now in self.game.now.values() for phrase in now.abilities)
        )
        if lands_count or any(verb in on.verbs for on in watched for verb in verbs):
            raise self._scope.unsettled("turns on a hidden card")
        position.perhaps |= {*verbs}
        self.game.changed()

    def _proliferate(self) -> None:
        """701.34a."""
        game, position, (source, player, *_) = self.game, self.game.position, self.context
        kinds = {id: [kind for kind, number in it.counters.items() if number] for id, it in position.permanents()}
        kinds |= {id: ["poison"] * bool(poison) for id, poison in position.poison.items()}
        for id in filter(kinds.get, kinds):
            if game.choose(player, source, f"Proliferate {game.name(id)}?", (True, False)):
                for kind in kinds[id]:
                    self._put_counters(id, kind, 1)
        game.announce([Happening("proliferate", player)])

    def _tell(self, clause: str, id: str, amount: int = 0) -> None:
        self.game.credit(self.context, clause, id, amount)
