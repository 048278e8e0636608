"""Markdown tables."""

from collections.abc import Iterable


def table(header: str, rows: Iterable[Iterable[str]]) -> str:
    lines = [header, "|".join("---" for _ in header.split("|")), *(" | ".join(row) for row in rows)]
    return "\n".join(f"| {line} |" for line in lines)
