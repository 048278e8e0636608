"""The points of a combat at which things happen."""

from collections.abc import Mapping
from typing import Literal

Step = Literal["firstStrike", "regular"]
"""A combat damage step."""
FIRST: Step = "firstStrike"
REGULAR: Step = "regular"

Moment = Literal["beforeBlocks", "afterBlocks", "afterFirstStrike"]
"""When a trick may be played."""

Phase = Literal["beginning", "attack", "blocks", "end", "over"] | Moment | Step

TITLES: Mapping[Phase, str] = {
    "beginning": "Beginning of combat",
    "attack": "Attack",
    "beforeBlocks": "Tricks before blocks",
    "blocks": "Block triggers",
    "afterBlocks": "Tricks",
    "firstStrike": "First-strike damage",
    "afterFirstStrike": "Tricks after first strike",
    "regular": "Combat damage",
    "end": "End of combat",
    "over": "After combat",
}
"""In the order in which they come."""
