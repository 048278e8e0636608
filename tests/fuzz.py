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
    from protocol.text import read_phrases

    for phrase in read_phrases(data.decode(errors="ignore")):
        assert read_phrases(phrase) == (phrase,)


def card_text(data):
    """Whatever the words, they are read or left unread, and every keyword in the meaning is one of the table."""
    from protocol.text import meaning_of, read_spell, read_text
    from protocol.text.abilities import Create, Gain, Obey, parts_of
    from protocol.text.grammar.pronouns import Pending

    text = data.decode(errors="ignore")
    abilities = tuple(ability for line in read_text(text, "Ash, the Red") for ability in line.abilities)
    meaning = Gain(abilities), read_spell(text, "Ash, the Red")
    hash(meaning)
    for part in parts_of(meaning):
        assert not isinstance(part, Pending) and not callable(part)
        if isinstance(part, Gain | Create | Obey):
            for phrase in part.keywords if isinstance(part, Obey) else part.abilities:
                if isinstance(phrase, str):
                    meaning_of(phrase)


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
        "Flying, protection from red and from Elves (a reminder); toxic 2; ward {2}",
    ],
    card_text: [
        'Flying, ward {2}\nOther Elves you control get +1/+1 and have "{T}: This creature fights target creature."',
        "Whenever Ash attacks, you may pay 2 life. If you do, it deals X damage to any target, where X is its power.",
        "Choose one —\n• Prevent the next 3 damage that would be dealt to you this turn.\n• Draw two cards.",
        "Gallop 2 (As long as it's your turn, it gets +2/+0 for each +1/+1 counter on it and can't be blocked.)",
        "{1}, Sacrifice a Food: Create two 1/1 red Imp creature tokens with haste. Activate only once each turn.",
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
        for module in ("text.grammar", "ui.share", "wire.patch"):
            import_module(f"protocol.{module}")

    [chosen] = (target for target in SEEDS if target.__name__ == sys.argv[1])
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS[chosen]):
            Path(corpus, str(number)).write_bytes(seed.encode())
        atheris.Setup([sys.argv[0], corpus, "-timeout=20", *sys.argv[2:]], lambda data: run(chosen, data))
        atheris.Fuzz()
