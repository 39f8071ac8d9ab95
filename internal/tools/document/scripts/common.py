"""What the converters share. Each takes a document's path and prints its text."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import NoReturn


def main(convert: Callable[[str], Iterable[str]]) -> None:
    for line in convert(sys.argv[1]):
        print(line)


def unreadable(reason: str) -> NoReturn:
    """End with the status that blames the document, not the script."""
    print(reason, file=sys.stderr)
    sys.exit(3)


def row(cells: Iterable[str]) -> str:
    escaped = ("<br>".join(c.strip().splitlines()).replace("|", "\\|") for c in cells)
    return "| " + " | ".join(escaped) + " |"


def table(rows: Iterable[list[str]]) -> Iterator[str]:
    """Write rows as a Markdown table, with the first as its head."""
    for number, cells in enumerate(rows):
        yield row(cells)
        if number == 0:
            yield "|" + "-|" * len(cells)
