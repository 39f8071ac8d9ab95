"""Print each sheet of an Excel workbook as a table with row numbers and column letters."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter

from common import main, table


def text(cell: Any, formula: Any) -> str:
    """Show the value as last saved, or the formula if it has never been worked out."""
    value = cell.value
    if value is None:
        computed = formula is None or cell.data_type != "n"
        return "" if computed else str(getattr(formula, "text", formula))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, (int, float)):
        if "%" in re.sub(r'".*?"|\\.', "", cell.number_format):
            return f"{value * 100:.15g}%"
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    return str(value)


def rows(values: Any, formulas: Any) -> Iterator[tuple[int, dict[int, str]]]:
    values.reset_dimensions()  # Some programs state a sheet's size wrongly.
    formulas.reset_dimensions()
    for number, (cells, sources) in enumerate(zip(values.rows, formulas.values), 1):
        texts = enumerate(map(text, cells, sources), 1)
        if filled := {column: shown for column, shown in texts if shown}:
            yield number, filled


def convert(path: str) -> Iterator[str]:
    values = openpyxl.load_workbook(path, read_only=True, data_only=True)
    formulas = openpyxl.load_workbook(path, read_only=True)
    for sheet, source in zip(values.worksheets, formulas.worksheets):
        hidden = "" if sheet.sheet_state == "visible" else " (hidden)"
        yield f"## Sheet {sheet.title}{hidden}"
        if filled := list(rows(sheet, source)):
            columns = sorted({column for _, cells in filled for column in cells})
            head = ["", *map(get_column_letter, columns)]
            body = (
                [str(n), *(cells.get(c, "") for c in columns)] for n, cells in filled
            )
            yield from table([head, *body])


if __name__ == "__main__":
    main(convert)
