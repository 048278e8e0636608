"""Coverage-guided fuzzing of our own parsers.

    uv run --isolated --python 3.14 --group fuzz python -m tests.fuzz TARGET -max_total_time=600

Each target may refuse its input with `BadInput`, and nothing else. What it accepts has to keep a property.
`test_fuzz.py` runs the same targets on seeded mutations.
"""

import json
import sys
import tempfile
import zlib
from base64 import urlsafe_b64encode
from contextlib import suppress
from copy import deepcopy
from importlib import import_module
from pathlib import Path


def shorthand(data):
    from protocol import Creature, Scenario

    creature = Creature.read(data.decode(errors="ignore"))
    board = Scenario([creature], [creature])
    assert Scenario.read(json.loads(board.dumps().encode())) == board
    assert board.check({"b1": "a1"}).status != "unknown"


def phrases(data):
    from protocol.rules.card_text import read_text
    from protocol.text.keywords import read_ability

    text = data.decode(errors="ignore")
    assert all(read_ability(phrase).phrase == phrase for phrase in read_text(text, "Ash, the Red").abilities)
    ability = read_ability(text)
    assert read_ability(ability.phrase) == ability


def patches(data):
    from protocol.files import parse_document
    from protocol.wire.patch import apply_patch

    state = {"players": [{"id": "p", "life": 1}], "zones": [{"zone": "z", "ownerId": "p", "cards": [{"id": "c"}]}]}
    before = deepcopy(state)
    json.dumps(apply_patch(state, parse_document(data)))
    assert state == before


def links(data):
    """The data as a link, and packed into one, so that mutations reach past the checksum."""
    from protocol import BadInput
    from protocol.ui.share import read_link, share_link

    with suppress(BadInput):
        read_link(data.decode(errors="ignore"))
    board = read_link("#v1." + urlsafe_b64encode(zlib.compress(data)).decode())
    assert read_link(share_link(board)) == board
    str(board.check()).encode()


SEEDS = {
    shorthand: ["Old Rhino 4/4 green, artifact, tapped, double strike; bushido 2, protection from elves", "-1/2"],
    phrases: [
        "can't be blocked by creatures with power 2 or less",
        "Flying, protection from red and from Elves (a reminder)\nAsh can't block alone.\nToxic 2; ward {2}",
    ],
    patches: ['{"players":{"$k":{"p":{"life":{"$v":2}}}},"zones":{"$k":{"z/p":{"cards":{"$d":["c"],"$o":[]}}}}}'],
    links: [
        json.dumps(json.loads(Path(__file__).with_name("rules").joinpath("scenario-v1.json").read_bytes())),
        '{"attackers":["A\\u00e9 2/2 trample"],"blockers":["B 1/1"],"life":3,"blocks":{"B":"a1"}}',
        "x#v1.eNqrrgUAAXUA-Q",
    ],
}


def run(target, data):
    from protocol import BadInput

    with suppress(BadInput):
        target(data)


if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["protocol"]):
        for module in ("rules.card_text", "ui.share", "wire.patch"):
            import_module(f"protocol.{module}")

    [chosen] = (target for target in SEEDS if target.__name__ == sys.argv[1])
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS[chosen]):
            Path(corpus, str(number)).write_bytes(seed.encode())
        atheris.Setup([sys.argv[0], corpus, "-timeout=20", *sys.argv[2:]], lambda data: run(chosen, data))
        atheris.Fuzz()
