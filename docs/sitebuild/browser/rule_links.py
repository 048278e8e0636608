"""Turning rule numbers into links, the same way at build time and in a live page."""

import re
from collections.abc import Mapping
from html import escape

RULE = re.compile(r"(?<![\w.,/#-])(?:1[0-2]\d|[5-7][01]\d)\.[1-9]\d{0,2}[a-z]?(?!\w|\.\d| (?:[mµ]?s|[kMG]B)\b)")
_TAG = re.compile(r"(<!--.*?-->|</?[a-zA-Z][^>]*>)", re.DOTALL)
_LEFT_ALONE = re.compile(r"<(/?)(?:a|button|code|h[1-6]|pre|script|select|style|summary|svg|textarea)[\s>]")


def link_rules(html: str, explanations: Mapping[str, str], index_url: str) -> str:
    """`html` with each known rule number in its running text linked to its line in the index."""

    def link(match: re.Match[str]) -> str:
        rule = match[0]
        if rule not in explanations:
            return rule
        return f'<a class="rule-link" href="{index_url}#{rule}" title="{escape(explanations[rule])}">{rule}</a>'

    parts, depth = _TAG.split(html), 0
    for place, part in enumerate(parts):
        if tag := _LEFT_ALONE.match(part):
            depth += -1 if tag[1] else 1
        elif place % 2 == 0 and not depth:
            parts[place] = RULE.sub(link, part)
    return "".join(parts)
