"""Refereeing a log: pair each combat prompt with its board and its answer, judge it, and see what the engine did.

The engine's reaction is reported beside a verdict, and never decides one.
"""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from protocol.errors import BadInput
from protocol.files import FilePath
from protocol.referee import reaction
from protocol.referee.blocks import BlockQuestion
from protocol.referee.damage import DamageQuestion, Earlier
from protocol.referee.findings import Disagreement, Exchange, LogReport, Problem, Question
from protocol.referee.seats import Seats, Snapshot, seat_of
from protocol.rules.splitting import Assignee, LegalSplits, Split
from protocol.rules.verdict import Verdict
from protocol.wire import ChooseBlockers, DeclareBlockers, GameView, Malformed, Prompt, Response
from protocol.wire.envelopes import dig, kind_of, read_response
from protocol.wire.message import values_of
from protocol.wire.prompts import PROMPT_ANSWERED_BY, PromptType
from protocol.wire.stream import Damage, Entry, read_entries

Log = FilePath | bytes | IO[bytes] | Iterable[Any]

MAX_PROBLEMS = 10_000
_REMEMBERED_PROMPTS = 16
_KIND = re.compile(r'"kind" ?: ?"(\w+)"')
_STATE_WORDS = re.compile(r'"(?:state|stateDelta|gameView|zones|toughness|patch|base|fingerprint)"')
_SEAT = re.compile(r'"forPlayer" ?: ?"([^"]*)"')


def check_log(log: Log) -> LogReport:
    """Judge every combat answer in a log: a path, a file's bytes, a binary file, or messages such as a transcript."""
    return LogReport(follow_log(log))


def follow_log(log: Log) -> Iterator[Exchange | Problem]:
    """As `check_log`, but one finding at a time and in flat memory."""
    if isinstance(log, str | PathLike):
        with Path(log).open("rb") as file:
            yield from Referee().follow(read_entries(file))
    elif isinstance(log, bytes):
        yield from Referee().follow(read_entries(io.BytesIO(log)))
    elif hasattr(log, "read"):
        yield from Referee().follow(read_entries(cast(IO[bytes], log)))
    else:
        yield from Referee().follow(entries_of(log))


def entries_of(messages: Iterable[Any]) -> Iterator[Entry | Damage]:
    """Messages in memory, numbered as the lines of a log would be."""
    for line, message in enumerate(messages, 1):
        try:
            data = values_of(message)
            yield Entry(line, data) if isinstance(data, dict) else Damage(line, "not a JSON object", "")
        except Malformed as error:
            yield Damage(line, str(error), str(message))


@dataclass
class _Combat:
    """What a combat's earlier answers tell that a state does not."""

    number: int = 0
    turn: int | None = None
    blocked: frozenset[str] = frozenset()
    step: str | None = None
    chosen: dict[str, Split] = field(default_factory=dict)
    asked_on: dict[str, Snapshot | None] = field(default_factory=dict)
    """The state on which each attacker's last accepted split was judged."""


class _Asked(NamedTuple):
    question: Question
    seat: str | None
    snapshot: Snapshot | None
    combat: _Combat


class Referee:
    """Follows one log."""

    def __init__(self) -> None:
        self.seats = Seats()
        self.last_question: Question | None = None
        self._combat = _Combat()
        self._prompts: dict[tuple[str | None, int], _Asked | str] = {}
        """The latest few, by seat and id. Of those that are not about combat, only the type."""
        self._open: _Asked | None = None
        self._waiting: tuple[Exchange, _Asked] | None = None
        """An answer to which the engine has yet to react."""
        self._found: list[Exchange | Problem] = []
        self._messages = 0
        self._gap = False
        """Whether a prompt or an answer may have been lost since the last prompt."""

    def follow(self, entries: Iterable[Entry | Damage]) -> Iterator[Exchange | Problem]:
        problems, first = 0, None
        for entry in entries:
            self.take(entry)
            for finding in self._found:
                if isinstance(finding, Problem):
                    problems, first = problems + 1, first or finding
                yield finding
            self._found.clear()
            if problems > MAX_PROBLEMS:
                raise BadInput(f"gave up after {MAX_PROBLEMS:,} lines that could not be used, the first being {first}")
        if first and not self._messages:
            raise BadInput(f"not a log of protocol messages ({first})")
        self._settle(accepted=self._moved_on())
        yield from self._found

    def take(self, entry: Entry | Damage) -> None:
        if isinstance(entry, Damage):
            return self._lose(entry)
        kind = kind_of(entry.data)
        self._messages += kind is not None
        try:
            if kind == "state":
                self.seats.take_state(entry)
            elif kind == "stateDelta":
                self.seats.take_delta(entry)
            elif kind == "prompt":
                self._take_prompt(entry)
            elif kind == "response":
                self._take_response(entry)
            elif kind in ("error", "fatal", "engineLog"):
                self._take_error(entry.data)
            elif kind is None:
                raise Malformed("kind: missing, and the message is not a bare prompt, answer or state either")
        except Malformed as error:
            self._problem(entry.line, f"{kind}: {error}" if kind else str(error))
        return None

    def _problem(self, line: int, message: str) -> None:
        self._found.append(Problem(line, message.replace("\n", "; ")))

    def _lose(self, damage: Damage) -> None:
        """Trust nothing that the lost message may have changed."""
        self._problem(damage.line, damage.reason)
        head = "".join(damage.text[:40].split())
        kinds = set(_KIND.findall(damage.text))
        if _STATE_WORDS.search(damage.text) or (head and '{"kind":"stateDelta'.startswith(head)):
            seat = _SEAT.search(damage.text) if len(kinds) == 1 else None
            self.seats.outdate(f"A state may have been lost on line {damage.line}.", lost=True, seat=seat and seat[1])
        if kinds & {"prompt", "response", "error"} or '"promptId"' in damage.text:
            self._settle()
            self._prompts = {key: asked for key, asked in self._prompts.items() if asked is self._open}
            self._gap = True

    def _take_prompt(self, entry: Entry) -> None:
        body = entry.data.get("prompt", entry.data)
        type, id = dig(body, "input", "type"), dig(body, "promptId")
        seat = seat_of(entry.data) or (seat_of(body, "decidingPlayerId") if isinstance(body, dict) else None)
        if isinstance(type, str) and type not in PROMPT_ANSWERED_BY.values():
            self._settle(accepted=type != "gameOver")
            self._open = None
            if isinstance(id, int):
                self._remember(seat, id, type)
            return
        try:
            prompt = Prompt.read(body if isinstance(body, dict) else {})
        except Malformed:
            self._settle()
            self._open = None
            self._prompts = {key: asked for key, asked in self._prompts.items() if key[1] != id}
            raise
        if self._open and self._open.question.prompt == prompt:  # a relay's copy for another seat
            return
        again = self._asked_again(prompt)
        snapshot, question = self._question(prompt, prompt.deciding_player_id or seat, again)
        self._open, self.last_question = _Asked(question, seat, snapshot, self._combat), question
        self._remember(seat, prompt.prompt_id, self._open)

    def _remember(self, seat: str | None, id: int, asked: _Asked | str) -> None:
        self._gap = False
        self._prompts.pop((seat, id), None)
        self._prompts[seat, id] = asked
        if len(self._prompts) > _REMEMBERED_PROMPTS:
            del self._prompts[next(iter(self._prompts))]

    def _asked_again(self, prompt: Prompt) -> bool:
        """Settle the last answer by the prompt that follows it."""
        if isinstance(prompt.input, ChooseBlockers) and prompt.input.error:
            blocks_waiting = self._waiting and self._waiting[0].type == "chooseBlockers"
            self._settle(refusal=prompt.input.error if blocks_waiting else None)
            return True
        again = bool(self._waiting and self._waiting[1].question.asked == prompt.input)
        self._settle(accepted=not again)
        return again

    def _question(self, prompt: Prompt, seat: str | None, again: bool) -> tuple[Snapshot | None, Question]:
        """The prompt with the first state that makes a board for it, or failing that with the likeliest."""
        first: tuple[Snapshot | None, Question] | None = None
        lost, before = "", self._combat
        for snapshot in self.seats.candidates(seat):
            if first and snapshot.outdated:
                break
            try:
                view = snapshot.view()
            except Malformed as error:
                lost = f"The state on line {snapshot.entry.line} is malformed."
                if snapshot.outdated != lost:
                    snapshot.outdated = lost
                    self._problem(snapshot.entry.line, f"state: {error}")
                continue
            self._combat = before
            question = self._read(prompt, view, snapshot, again)
            if question.scenario:
                return snapshot, question
            first = first or (snapshot, question)
        return first or (None, self._read(prompt, None, None, again, lost))

    def _read(
        self, prompt: Prompt, view: GameView | None, snapshot: Snapshot | None, again: bool, why: str = ""
    ) -> Question:
        turn, step = (view.turn, view.step) if view else (None, None)
        why, combat = snapshot.outdated if snapshot else why, self._combat
        if not combat.number or turn != combat.turn or (isinstance(prompt.input, ChooseBlockers) and not again):
            combat = self._combat = _Combat(combat.number + 1, turn)
        if isinstance(prompt.input, ChooseBlockers):
            return BlockQuestion.read(prompt, view, why)
        attacker = prompt.input.attacker_id
        if step != combat.step or attacker in combat.chosen:
            combat.step, combat.chosen = step, {}
        struck = snapshot is not None and combat.asked_on.get(attacker) is snapshot
        return DamageQuestion.read(prompt, view, why, Earlier(combat.chosen, combat.blocked, struck))

    def _prompt_for(self, sender: str | None, id: object) -> _Asked | str | None:
        """The sender's prompt with this id, or else anyone's latest."""
        if not isinstance(id, int):
            return None
        anyones = (asked for (_, each), asked in reversed(self._prompts.items()) if each == id)
        return self._prompts.get((sender, id)) or next(anyones, None)

    def _take_response(self, entry: Entry) -> None:
        data, sender = entry.data, seat_of(entry.data, "fromPlayer")
        id, label = data.get("promptId"), dig(data, "action", "type")
        output = dig(data, "action", "output", "type") or dig(data, "output", "type")
        asked = self._prompt_for(sender, id)
        claimed = next((each for each in PROMPT_ANSWERED_BY.values() if each == label), None)
        claimed = claimed or PROMPT_ANSWERED_BY.get(str(output))
        if not claimed and not isinstance(asked, _Asked):
            if output == "act":
                self.seats.outdate(f"No state follows the action on line {entry.line}.")
            return
        self._settle()
        if isinstance(asked, str):
            raise Malformed(f"it answers {claimed}, but prompt {id} is {asked}")
        if asked is None and ((self._open and not self._gap) or not isinstance(id, int)):
            read_response(data)
            raise Malformed(f"it answers prompt {id}, which was never asked")
        type = asked.question.asked.type if asked else claimed
        assert type and isinstance(id, int)
        exchange = Exchange(entry.line, id, type, _unknown(type, f"The log does not have prompt {id}."))
        if asked:
            mismatches = tuple(Disagreement("promptMismatch", each) for each in asked.question.disagreements)
            combat = asked.combat
            exchange = replace(
                exchange, question=asked.question, combat=combat.number, turn=combat.turn, disagreements=mismatches
            )
        try:
            response = read_response(data)
            if response.action.type != type:
                raise Malformed(f"it answers {response.action.type}, but prompt {id} is {type}")
        except Malformed as error:
            self._found.append(replace(exchange, verdict=_unknown(type, f"The answer is malformed: {error}")))
            raise
        exchange = replace(exchange, response=response, verdict=_judge(exchange, response))
        if asked and sender not in (None, asked.seat, asked.question.prompt.deciding_player_id) and asked.seat:
            self._found.append(exchange.with_caveat(f"It came from {sender}, but the prompt was for {asked.seat}."))
        elif asked and asked is not self._open:
            self._found.append(exchange.with_caveat("The prompt was no longer open."))
        elif asked:
            self._waiting, self._open = (exchange, asked), None
        else:
            self._found.append(exchange)

    def _take_error(self, data: dict[str, Any]) -> None:
        """Forge has no error for an illegal split: it logs an exception and ends the game."""
        if not self._waiting:
            return
        exchange, asked = self._waiting
        error = data["error"] if isinstance(data.get("error"), dict) else data
        text = str(error.get("message") or error.get("text") or error.get("code") or error.get("error") or "")
        ours = error.get("promptId") in (None, exchange.prompt_id) and seat_of(data) in (None, asked.seat)
        if ours and (data["kind"] != "engineLog" or re.search("error|exception", text, re.I)):
            self._settle(refusal=text)
            self._open = asked

    def _moved_on(self) -> bool:
        """Whether a state shows the game going on after the last answer of the log."""
        if self._waiting and (before := self._waiting[1].snapshot):
            for snapshot in self.seats.candidates(None):
                with suppress(Malformed):
                    old, new = before.view(), snapshot.view()
                    changed = (old.step, old.combat_assignments) != (new.step, new.combat_assignments)
                    if snapshot.entry.line > self._waiting[0].line and changed and not new.game_over:
                        return True
        return False

    def _settle(self, *, accepted: bool = False, refusal: str | None = None) -> None:
        """Let go of the waiting answer, knowing that the engine accepted it, or refused it, or neither."""
        if not self._waiting:
            return
        (exchange, asked), self._waiting = self._waiting, None
        assert exchange.response
        output = exchange.response.output
        if refusal is None and (accepted or not exchange.verdict.violations):
            if isinstance(output, DeclareBlockers):
                asked.combat.blocked = frozenset(attacker for _, attacker in output.pairs)
            elif isinstance(asked.question, DamageQuestion):
                asked.combat.chosen[asked.question.asked.attacker_id] = dict(output.pairs)
                asked.combat.asked_on[asked.question.asked.attacker_id] = asked.snapshot
        if refusal is not None:
            exchange = reaction.refused(exchange, refusal)
        self._found.append(reaction.accepted(exchange) if accepted else exchange)


def _judge(exchange: Exchange, response: Response) -> Verdict:
    question, output = exchange.question, response.output
    if isinstance(output, DeclareBlockers):
        return question.check(output.pairs) if isinstance(question, BlockQuestion) else exchange.verdict
    if isinstance(question, DamageQuestion):
        return question.check(output.pairs)
    amounts = dict(output.pairs)  # with no prompt, only a negative amount is sure to be wrong
    anyone = tuple(Assignee(id, "blocker", 0) for id in amounts)
    verdict = LegalSplits("the attacker", sum(amounts.values()), anyone).check(amounts)
    return verdict if verdict.violations else exchange.verdict


def _unknown(type: PromptType, reason: str) -> Verdict:
    return Verdict("blocks" if type == "chooseBlockers" else "damage", unknowns=(reason,))
