"""Print the text of a PDF file, page by page."""

from __future__ import annotations

from collections.abc import Iterator

import pypdfium2  # type: ignore[import-untyped]

from common import main, unreadable

BROKEN_WORD = "\ufffe"  # PDFium's mark for a hyphen at the end of a line


def convert(path: str) -> Iterator[str]:
    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        unreadable(f"it is damaged or has a password. {error}")
    for number, page in enumerate(document, 1):
        yield f"## Page {number}"
        text = page.get_textpage().get_text_range().replace(BROKEN_WORD, "-")
        yield from (
            text.strip() or "[No text: the page is blank or a picture.]"
        ).splitlines()
        page.close()


if __name__ == "__main__":
    main(convert)
