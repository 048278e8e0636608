"""Share links: a whole scenario in the fragment of an address.

A fragment is `#v1.` and then the scenario file's JSON, compressed with zlib and written in base64url. It holds
data only, and a browser sends it to no server. Links of every version must keep opening.
"""

import json
import os
import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from urllib.parse import unquote

from protocol.errors import BadInput
from protocol.files import MAX_DOCUMENT_BYTES, parse_document
from protocol.rules.scenario import Scenario
from protocol.ui.actions import Action
from protocol.ui.markup import Markup, copy_button, tag

MAX_LINK_CHARACTERS = 60_000

# Mail and chat wrap a link in brackets and punctuation, so whatever is around the fragment is let be.
_FRAGMENT = re.compile(r"(?:^|#)v([0-9]{1,4})\.([A-Za-z0-9_-]*)")


def share_link(scenario: Scenario, playground: str = "") -> str:
    """A link that opens `scenario` in the playground at that address; with no address, just the `#fragment`."""
    text = json.dumps(scenario.to_json(), separators=(",", ":")).encode()
    fragment = "#v1." + urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")
    if len(fragment) > MAX_LINK_CHARACTERS or len(text) > MAX_DOCUMENT_BYTES:
        raise BadInput("This board is too large for a link. Save it as a file instead.")
    return playground.partition("#")[0] + fragment


def read_link(link: str) -> Scenario:
    """The scenario in a share link, or in its fragment alone."""
    fragment = link.split("#", 1)[-1]
    if len(fragment) > MAX_LINK_CHARACTERS:
        raise BadInput(f"This link is too long: the limit is {MAX_LINK_CHARACTERS:,} characters.")
    found = list(_FRAGMENT.finditer("".join(unquote(fragment).split())))
    if not found:
        raise BadInput('This link holds no board: the part after "#" should start with "v1."')
    match = max(found, key=lambda match: len(match[2]))  # the words around it may hold a "#v2." of their own
    if match[1] != "1":
        raise BadInput(f"This link is of version {match[1]}, which this release of Combat Lab cannot read.")
    try:
        return Scenario.read(parse_document(_unpack(match[2])))
    except BadInput as error:
        raise BadInput(f"This link cannot be opened: {error}") from None


def _unpack(data: str) -> bytes:
    unpacker = zlib.decompressobj()
    whole_groups = data + "A" * (-len(data) % 4)  # zlib's checksum, not the length, tells whether it is all there
    try:
        text = unpacker.decompress(urlsafe_b64decode(whole_groups), MAX_DOCUMENT_BYTES + 1)
    except zlib.error:
        text = b""
    if not unpacker.eof and len(text) <= MAX_DOCUMENT_BYTES:
        raise BadInput("it was cut short or damaged on the way. Ask for it again, and copy all of it.")
    return text


def draw_links(scenario: Scenario, on_link: Action) -> Markup:
    """The combat table's box for giving a link and opening one."""
    label = "Paste a link that you were sent"
    opener = tag(
        "form.row",
        tag("input.grow", name="text", placeholder=label, aria_label=label),
        tag("button.button", "Open link"),
        data_action=on_link,
        autocomplete="off",
    )
    return tag("div.box.stack", _draw_own_link(scenario), opener, data_key="links")


def _draw_own_link(scenario: Scenario) -> Markup:
    playground = os.environ.get("COMBATLAB_PLAYGROUND", "")
    try:
        link = share_link(scenario, playground)
    except BadInput as error:
        return tag("p", str(error))
    opens = "It opens in a browser, or" if playground else "Whoever gets it pastes it"
    shown = tag("input.grow", value=link, readonly=True, aria_label="Link to this board")
    return tag(
        "div.stack",
        tag("div.row", shown, copy_button("Copy link", link)),
        tag("p.muted", f"This link holds the whole board. {opens} under Share on any combat table."),
    )
