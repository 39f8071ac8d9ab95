"""Print the text of a PDF file, page by page, with the cells of tables lined up."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any
from unicodedata import east_asian_width

import pypdfium2  # type: ignore[import-untyped]

from common import main, unreadable

COLUMN = 6  # points to a character
BROKEN_WORD = (2, 0xFFFE)  # PDFium's marks for a hyphen at the end of a line

Cell = tuple[float, list[str]]  # its left edge and its characters


def lines(text: Any) -> Iterator[list[Cell]]:
    """Yield each line, split where a gap is wider than the type is high."""
    cells: list[Cell] = []
    last = 0  # the index of the last character that is not a space
    for index in range(text.count_chars()):
        code = pypdfium2.raw.FPDFText_GetUnicode(text.raw, index)
        character = "-" if code in BROKEN_WORD else chr(code)
        if character == "\n":
            yield cells
            cells = []
        elif not character.isspace():
            if not cells or last < index - 1:
                left, bottom, _, top = text.get_charbox(index, loose=True)
                end = text.get_charbox(last, loose=True)[2]
                if not cells or left - end > top - bottom:
                    cells.append((left, []))
                else:
                    cells[-1][1].append(" ")
            cells[-1][1].append(character)
            last = index
    yield cells


def spaced(cells: list[Cell], margin: float) -> str:
    """Put cells where the page has them, or an empty one would shift the rest."""
    line = ""
    for left, characters in cells:
        if len(cells) > 1:
            width = sum(2 if east_asian_width(c) in "WF" else 1 for c in line)
            line += " " * max(round((left - margin) / COLUMN) - width, 2 if line else 0)
        line += "".join(characters)
    return line.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def convert(path: str) -> Iterator[str]:
    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        unreadable(f"it is damaged or has a password. {error}")
    for number, page in enumerate(document, 1):
        yield f"## Page {number}"
        if found := [cells for cells in lines(page.get_textpage()) if cells]:
            margin = min(cells[0][0] for cells in found)
            yield from (spaced(cells, margin) for cells in found)
        else:
            yield "[No text: the page is blank or a picture.]"
        page.close()


if __name__ == "__main__":
    main(convert)
