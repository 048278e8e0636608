"""What a line gives away even if it cannot be read whole. None of this gives it a meaning.

A `hint` and its like are spotted anywhere in a line. The others are of the whole line.
"""

from protocol.text.bearings import ANY_WAY, FORBIDDING, Bearing
from protocol.text.keywords import LANDS
from protocol.text.matcher import define, define_run, define_word
from protocol.text.terms import Role

_SHOWN, _UNSHOWN = True, False  # by a prompt
_NO_CREATURES = ("land", *LANDS, "player", "opponent", "artifact", "enchantment", "planeswalker", "equipment")

define_run("unquoted", "Words up to a quotation mark", without='"')
define_run("one sentence", "Words up to a full stop", without=".")
define_run("lead", "Words up to a comma", without=",")
define_run("lead without blocks", "The same, of other things", without=(",", "block", "blocks", "blocked"))
define_run("price words", "Words of one sentence, outside quotation marks", without='."')
define_word("any word", "Any one word or sign", bool)
define_word("verb", "What one creature does", "can|can't|must|may|doesn't|(?!creatures|tokens)[a-z]+s")
define_word("landwalk", '"Desertwalk"', r"(?i)\w+walk")
define_word("no creature", "What an Aura may go on besides a creature", lambda word: word.lower() in _NO_CREATURES)

# fmt: off
define("hint", "Words that may bear on a block or a split", {
    'token[s] with [<price words>] " <unquoted> "': {},
    "(lose[s]|lost) all [other] [card types and] abilities": {Bearing.LOSES_ABILITIES: _UNSHOWN},
    "as though [...] menace": {Bearing.LOSES_ABILITIES: _UNSHOWN},
    "[can|may] block (as though (it|they) (was|were) untapped|while [it's|it is] tapped)":
        {Bearing.BLOCKS_TAPPED: _UNSHOWN},
    "lethal damage [...] (determined|rather than)": {Bearing.CHANGES_LETHAL: _UNSHOWN},
    "assign[s] combat damage equal to": {Bearing.CHANGES_TOTAL: _UNSHOWN},
    "(assign[s|ed|ing|ment]|banding|bands with)": {Bearing.ASSIGNS_FREELY: _UNSHOWN},
    "(no more than|only) ... can block": FORBIDDING,
    "can block (any number|up to|<any word> additional)": {Bearing.BLOCKS_SEVERAL: _UNSHOWN},
    "can (block|be blocked) only": FORBIDDING,
    "(can|may) (block|be blocked)": {Bearing.PERMITS: _UNSHOWN},
    "block[s] (each|this) (combat|turn) if able": {Bearing.MUST_BLOCK: _UNSHOWN},
    "must be blocked [(each|this) (combat|turn)] if able": {Bearing.MUST_BE_BLOCKED: _SHOWN},
    "able to block [...] do so": {Bearing.LURES: _SHOWN},
    "(must (block|be blocked)|block[s] [...] if able|provoke)": {Bearing.LURES: _UNSHOWN},
    "((can't|can only) [...] (block|blocked)|unblockable|suspect|detain)": FORBIDDING,
    "(declare blockers step|blockers (are|have been) declared)": {},
    "block[er|ers]": ANY_WAY,
})
define("evasive keyword", "A keyword that may bar a block", {
    "((protection|landwalk) [<the rest>]|[<words>] <landwalk> [.])": lambda *_: "attacker",
    "(decayed|unleash|space sculptor) [<the rest>]": lambda _: "either",
})
define("name of a keyword", "A keyword, known or not", {
    "(<any word> [<any word>] [.]|(protection|landwalk|bands with) <the rest>)": lambda *_: True,
})
define("keyword change", "Words that may give keywords or take them away", {
    "(has|have|gain[s]|with)": "gain",
    "lose[s]": "lose",
})
define("keyword mention", "A keyword, or one that does the like", {
    "<table keyword>": lambda phrase: phrase,
    "(protection|landwalk|<landwalk>)": lambda _: "protection from everything",
})
define("being blocked", "Words about an attacker", {"(be blocked|unblockable|provoke)": True})
define("blocking", "Words about a blocker", {"block[s]": True})
define("of blocks", "Any word for a block", {"(block[s|ed|ing|er|ers]|unblocked|unblockable|nonblocking)": True})
define("of attacks", "Any word for an attack", {"attack[s|ed|ing|er|ers]": True})
define("beyond a prompt", "What no field of a prompt can say", {
    "(unless [...] pay[s]|block alone|no more than)": True,
})
define("price of a block", "What makes a block cost something", {"block [...] unless [...] pay[s]": True})
define("lasting", "A time that outlasts the turn", {
    "(<long duration>|next turn|for as long as|suspect|detain|perpetually)": lambda _: True,
})
define("lingering", "A time that outlasts a spell", {"(<lasting>|(this|end of) (turn|combat))": lambda _: True})

define("occasion and effect", "What sets an ability off, and what it then does", {
    "[<label> —] (when[ever]|at) <lead>, <the rest>": lambda _, *parts: parts,
    "<price words>: <the rest>": lambda *parts: parts,
})
define("about one", "Whom a sentence begins with, and what it says of them", {
    "[<label> —] [(if|as long as|during) <lead without blocks>,] <own subject> <verb> <the rest>":
        lambda _, __, who, verb, rest: (who, f"{verb} {rest}"),
})
define("own subject", "The card, or what it is on", {
    "~": Role.SELF,
    "(enchanted|equipped) (creature|permanent)": Role.ATTACHED,
})
define("someone else", "Words that may bring in another creature", {
    '(target|"|. <word>)': lambda _: True,
    "(and|each|that) [<any word>] [<any word>] creature with base": lambda *_: False,
    "(and|each|that) [<any word>] [<any word>] creature[s]": lambda *_: True,
})
define("own gain", "Where a card may be giving itself something", {
    "(~|it) [gets <any word> and] (gains|has) <one sentence>": lambda _, words: words,
})

define("giveaway", "What a line tells of its card", {
    "enchant [<anything>] creature[s] [<the rest>]": lambda *_: "aura",
    "enchant [<any word>] <no creature> [<the rest>]": lambda *_: "aura for no creature",
    "enchant <the rest>": lambda _: "aura",
    "equip [<the rest>]": lambda _: "equipment",
})
define("size definition", "What a `*` stands for", {"'s <stat> [<words>] equal to": lambda *_: True})
# fmt: on
