"""Pairing each answer in a log with its prompt, and with the engine's reaction to it.

    prompt --> open --answer--> waiting --next prompt--> accepted
                ^                  |
                +------error-------+

A verdict is reached as soon as the answer is read. The exchange waits only for the reaction to be noted beside it.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from protocol.referee.logs import reaction
from protocol.referee.logs.entries import Damage, Entry
from protocol.referee.logs.findings import Disagreement, Exchange, Question
from protocol.referee.logs.history import History, LoggedPrompt
from protocol.referee.logs.seats import Seats, seat_of
from protocol.referee.questions.blocks import BlockQuestion
from protocol.referee.questions.damage import DamageQuestion
from protocol.rules.splitting import Assignee, LegalSplits
from protocol.rules.verdict import Verdict
from protocol.wire import ChooseBlockers, DeclareBlockers, Malformed, Prompt
from protocol.wire.envelopes import ABSENT_PLAYER, answered_type, dig, prompt_in, read_response
from protocol.wire.prompts import COMBAT_PROMPTS, PromptType

_REMEMBERED_PROMPTS = 16
_COMBAT_PROMPTS: dict[str | None, PromptType] = {type: type for type in COMBAT_PROMPTS}


class Dialogue:
    """The prompts and answers of one log. Each `take_` method raises `Malformed` for a message that it cannot use."""

    def __init__(self, seats: Seats, report: Callable[[Exchange], None]) -> None:
        self.last_question: Question | None = None
        self.first_combat_line: int | None = None
        self.has_judged = False
        """Whether any answer has been held against the rules, though its verdict may be unknown."""
        self._seats, self._report = seats, report
        self._history = History()
        self._prompts: dict[tuple[str | None, int], LoggedPrompt | str] = {}
        """The latest few, by seat and id. Of those that are not about combat, only the type."""
        self._open: LoggedPrompt | None = None
        self._waiting: tuple[Exchange, LoggedPrompt, str | None] | None = None
        """An answer to which the engine has yet to react, with its prompt and that prompt's seat."""
        self._lost_message = False
        """Whether a prompt or an answer may have been lost since the last prompt."""

    def take_prompt(self, entry: Entry) -> None:
        body = prompt_in(entry.data)
        type, id = dig(body, "input", "type"), body.get("promptId")
        seat = seat_of(entry.data) or seat_of(body, "decidingPlayerId")
        if isinstance(type, str) and type not in COMBAT_PROMPTS:
            self._settle(accepted=type != "gameOver")
            self._open = None
            if isinstance(id, int):
                self._remember(seat, id, type)
            return
        if type:
            self._note_combat(entry.line)
        try:
            prompt = Prompt.read(body)
        except Malformed:
            self._settle()
            self._open = None
            self._prompts = {key: asked for key, asked in self._prompts.items() if key[1] != id}
            raise
        if self._open and self._open.question.prompt == prompt:  # a relay's copy for another seat
            return
        again = self._settle_by(prompt)
        asked = self._history.ask(prompt, self._seats.candidates(prompt.deciding_player_id or seat), again=again)
        self._open, self._history, self.last_question = asked, asked.history, asked.question
        self._remember(seat, prompt.prompt_id, asked)

    def take_response(self, entry: Entry) -> None:
        data, sender, id = entry.data, seat_of(entry.data, "fromPlayer"), entry.data.get("promptId")
        if id == ABSENT_PLAYER:
            if self._open and self._open.question.prompt.prompt_id == ABSENT_PLAYER:
                raise Malformed("promptId: 0 stands for an absent player and answers nothing; number prompts from 1")
            return
        seat, asked = self._prompt_for(sender, id)
        claimed = _COMBAT_PROMPTS.get(answered_type(data))
        type = asked.question.asked.type if isinstance(asked, LoggedPrompt) else claimed
        if not type:
            if "act" in (dig(data, "action", "output", "type"), dig(data, "output", "type")):
                self._seats.outdate(f"No state follows the action on line {entry.line}.")
            return
        self._note_combat(entry.line)
        self._settle()
        if isinstance(asked, str):
            raise Malformed(f"it answers {type}, but prompt {id} is {asked}")
        if not isinstance(id, int) or (not asked and self._open and not self._lost_message):
            read_response(data)
            raise Malformed(f"it answers prompt {id}, which was never asked")
        exchange = _unjudged(entry.line, id, type, asked)
        try:
            exchange = _judged(exchange, data)
        except Malformed as error:
            reason = f"The answer is malformed: {error}".replace("\n", "; ")
            self._report(replace(exchange, verdict=_unknown(type, reason)))
            raise
        self.has_judged |= bool(asked or exchange.verdict.violations)
        if not asked:
            self._report(exchange)
        elif seat and sender not in (None, seat, asked.question.prompt.deciding_player_id):
            self._report(exchange.with_caveat(f"It came from {sender}, but the prompt was for {seat}."))
        elif asked is not self._open:
            self._report(exchange.with_caveat("The prompt was no longer open."))
        else:
            self._waiting, self._open = (exchange, asked, seat), None

    def take_error(self, entry: Entry) -> None:
        if self._waiting:
            exchange, asked, seat = self._waiting
            if (refusal := reaction.refusal_in(entry.data, exchange.prompt_id, seat)) is not None:
                self._settle(refusal=refusal)
                self._open = asked

    def lose_message(self, damage: Damage) -> None:
        """A prompt, an answer or an error could not be read."""
        if any(type in damage.text for type in COMBAT_PROMPTS):
            self._note_combat(damage.line)
        self._settle()
        self._prompts = {key: asked for key, asked in self._prompts.items() if asked is self._open}
        self._lost_message = True

    def end(self) -> None:
        """With no prompt after the last answer, only a later state can show that it was accepted."""
        if self._waiting:
            exchange, asked, _ = self._waiting
            later = (snapshot.view for snapshot in self._seats.candidates(None) if snapshot.line > exchange.line)
            old = asked.snapshot.view if asked.snapshot else None
            self._settle(accepted=any(reaction.moved_on(old, new) for new in later))

    def _note_combat(self, line: int) -> None:
        self.first_combat_line = self.first_combat_line or line

    def _remember(self, seat: str | None, id: int, asked: LoggedPrompt | str) -> None:
        self._lost_message = False
        self._prompts.pop((seat, id), None)
        self._prompts[seat, id] = asked
        if len(self._prompts) > _REMEMBERED_PROMPTS:
            del self._prompts[next(iter(self._prompts))]

    def _prompt_for(self, sender: str | None, id: Any) -> tuple[str | None, LoggedPrompt | str | None]:
        """The sender's prompt with this id, or else anyone's latest, and whose it is."""
        if isinstance(id, int) and (sender, id) in self._prompts:
            return sender, self._prompts[sender, id]
        matching = ((seat, asked) for (seat, its_id), asked in reversed(self._prompts.items()) if its_id == id)
        return next(matching, (None, None))

    def _settle_by(self, prompt: Prompt) -> bool:
        """Settle the last answer by the combat prompt that follows it, and say whether that asks the same again."""
        if isinstance(prompt.input, ChooseBlockers) and prompt.input.error:
            blocks_waiting = self._waiting and self._waiting[0].type == "chooseBlockers"
            self._settle(refusal=prompt.input.error if blocks_waiting else None)
            return True
        again = bool(self._waiting and self._waiting[1].question.asked == prompt.input)
        self._settle(accepted=not again)
        return again

    def _settle(self, *, accepted: bool = False, refusal: str | None = None) -> None:
        """Let go of the waiting answer, knowing that the engine accepted it, or refused it, or neither."""
        if not self._waiting:
            return
        (exchange, asked, _), self._waiting = self._waiting, None
        if refusal is not None:
            exchange = reaction.refused(exchange, refusal)
        elif exchange.response and (accepted or not exchange.verdict.violations):
            self._history = asked.history_after(exchange.response.output)
        self._report(reaction.accepted(exchange) if accepted else exchange)


def _unjudged(line: int, id: int, type: PromptType, asked: LoggedPrompt | None) -> Exchange:
    verdict = _unknown(type, f"The log does not have prompt {id}.")
    if not asked:
        return Exchange(line, id, type, verdict)
    question, _, history = asked
    mismatches = tuple(Disagreement("promptMismatch", words) for words in question.disagreements)
    return Exchange(line, id, type, verdict, question, None, history.number, history.turn, mismatches)


def _judged(exchange: Exchange, message: dict[str, Any]) -> Exchange:
    if (claimed := answered_type(message)) not in (None, exchange.type):
        raise Malformed(f"it answers {str(claimed)[:60]}, but prompt {exchange.prompt_id} is {exchange.type}")
    response = read_response(message)
    question, output, verdict = exchange.question, response.output, exchange.verdict
    if isinstance(output, DeclareBlockers):
        verdict = question.check(output.pairs) if isinstance(question, BlockQuestion) else verdict
    elif isinstance(question, DamageQuestion):
        verdict = question.check(output.pairs)
    else:  # with no prompt, only a negative amount is sure to be wrong
        amounts = dict(output.pairs)
        anyone = tuple(Assignee(id, "blocker", 0) for id in amounts)
        blind = LegalSplits("the attacker", sum(amounts.values()), anyone).check(amounts.items())
        verdict = blind if blind.violations else verdict
    return replace(exchange, response=response, verdict=verdict)


def _unknown(type: PromptType, reason: str) -> Verdict:
    return Verdict("blocks" if type == "chooseBlockers" else "damage", unknowns=(reason,))
