"""Print the text, tables, chart data and notes of each slide of a presentation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER

from common import main, table

NUMBERING = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE)


def chart(plots: Any) -> Iterator[str]:
    for plot in plots:
        series = (
            [s.name, *("" if v is None else f"{v:.15g}" for v in s.values)]
            for s in plot.series
        )
        yield from table([["Chart", *map(str, plot.categories)], *series])


def shapes(group: Any) -> Iterator[str]:
    for shape in group.shapes:
        if shape.is_placeholder and shape.placeholder_format.type in NUMBERING:
            continue
        if hasattr(shape, "shapes"):
            yield from shapes(shape)
        elif getattr(shape, "has_table", False):
            yield from table(
                [cell.text for cell in row.cells] for row in shape.table.rows
            )
        elif getattr(shape, "has_chart", False):
            yield from chart(shape.chart.plots)
        elif shape.has_text_frame:
            for paragraph in shape.text_frame.paragraphs:
                for line in paragraph.text.strip().splitlines():
                    yield "  " * paragraph.level + line


def convert(path: str) -> Iterator[str]:
    for number, slide in enumerate(pptx.Presentation(path).slides, 1):
        hidden = " (hidden)" if slide.element.get("show") in ("0", "false") else ""
        yield f"## Slide {number}{hidden}"
        yield from shapes(slide)
        if slide.has_notes_slide and (notes := "\n".join(shapes(slide.notes_slide))):
            yield "Notes: " + notes


if __name__ == "__main__":
    main(convert)
