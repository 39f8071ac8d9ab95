"""Print a Word document as Markdown, with tracked changes accepted.

It walks the XML, because python-docx's own text leaves out insertions,
content controls, text boxes and notes.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from common import main, table

Element = Any  # lxml has no type annotations

SKIPPED = {"del", "moveFrom", "Fallback", "pPr", "rPr"}
CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
REFERENCES = {"footnoteReference", "endnoteReference", "commentReference"}


def name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def find(element: Element, *names: str) -> Iterator[Element]:
    """Yield the outermost elements with these names, through any wrappers."""
    for child in element:
        if name(child) in names:
            yield child
        elif name(child) not in SKIPPED:
            yield from find(child, *names)


def setting(element: Element, *path: str) -> str:
    found = element.find("/".join(qn("w:" + step) for step in path))
    return "" if found is None else str(found.get(qn("w:val"), ""))


def text(element: Element) -> Iterator[str]:
    for child in element:
        kind = name(child)
        if kind == "t":
            yield child.text or ""
        elif kind in CHARACTERS:
            yield CHARACTERS[kind]
        elif kind in REFERENCES:
            yield f"[{kind.removesuffix('Reference')} {child.get(qn('w:id'))}]"
        elif kind not in SKIPPED:
            yield "\n" if kind == "p" else ""  # a paragraph in a text box
            yield from text(child)


def marker(paragraph: Element, styles: dict[str, str]) -> str:
    style = styles.get(setting(paragraph, "pPr", "pStyle"), "").lower()
    level = style.removeprefix("heading ")
    if style == "title" or level.isdigit():
        return "#" * (int(level) if level.isdigit() else 1) + " "
    numbered = setting(paragraph, "pPr", "numPr", "numId") not in ("", "0")
    if numbered or style.startswith(("list bullet", "list number")):
        return "  " * int(setting(paragraph, "pPr", "numPr", "ilvl") or 0) + "- "
    return ""


def cells(row: Element, styles: dict[str, str]) -> list[str]:
    texts = [""] * int(setting(row, "trPr", "gridBefore") or 0)
    for cell in find(row, "tc"):
        texts.append("\n".join(blocks(cell, styles)))
        texts += [""] * (int(setting(cell, "tcPr", "gridSpan") or 1) - 1)
    return texts


def blocks(element: Element, styles: dict[str, str]) -> Iterator[str]:
    for block in find(element, "p", "tbl"):
        if name(block) == "tbl":
            yield from table(cells(row, styles) for row in find(block, "tr"))
            yield ""
        elif line := "".join(text(block)).strip():
            yield marker(block, styles) + line


def margins(document: Any, styles: dict[str, str]) -> Iterator[str]:
    """Yield the headers, footers, notes and comments."""
    for relation in document.part.rels.values():
        kind = relation.reltype.rpartition("/")[2]
        if kind in ("header", "footer"):
            if line := " ".join(blocks(parse_xml(relation.target_part.blob), styles)):
                yield f"[{kind}] {line}"
        elif kind in ("footnotes", "endnotes", "comments"):
            for note in parse_xml(relation.target_part.blob):
                if line := " ".join(blocks(note, styles)):
                    yield f"[{name(note)} {note.get(qn('w:id'))}] {line}"


def convert(path: str) -> Iterator[str]:
    document = docx.Document(path)
    styles = {style.style_id: style.name or "" for style in document.styles}
    yield from blocks(document.element.body, styles)
    yield from dict.fromkeys(margins(document, styles))


if __name__ == "__main__":
    main(convert)
