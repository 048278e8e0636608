"""The protocol's messages, as frozen models. Nothing here knows the rules."""

from protocol.wire.envelopes import (
    Action,
    Concession,
    Directive,
    ErrorMessage,
    FlatResponse,
    Prompt,
    PromptMessage,
    ProtocolError,
    Response,
    StateDelta,
    StateMessage,
    read_message,
)
from protocol.wire.message import Malformed, Message
from protocol.wire.patch import apply_patch
from protocol.wire.prompts import (
    BlockableAttacker,
    BlockAssignment,
    ChooseBlockers,
    ChooseCombatDamageAssignment,
    DamageAssignment,
    DamageDecision,
    DeclareBlockers,
)
from protocol.wire.view import Card, GameView, Player, State, Zone

__all__ = [
    "Action",
    "BlockAssignment",
    "BlockableAttacker",
    "Card",
    "ChooseBlockers",
    "ChooseCombatDamageAssignment",
    "Concession",
    "DamageAssignment",
    "DamageDecision",
    "DeclareBlockers",
    "Directive",
    "ErrorMessage",
    "FlatResponse",
    "GameView",
    "Malformed",
    "Message",
    "Player",
    "Prompt",
    "PromptMessage",
    "ProtocolError",
    "Response",
    "State",
    "StateDelta",
    "StateMessage",
    "Zone",
    "apply_patch",
    "read_message",
]
