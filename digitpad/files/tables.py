"""CSV: digits as Kaggle and spreadsheets write them, and a plot's numbers going out."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from digitpad import progress
from digitpad.digits import DigitSet
from digitpad.errors import BadInput
from digitpad.files.access import check_rows, reading, text_lines, writing
from digitpad.files.pixels import WIDTHS, digit_set
from digitpad.network import Array

Line = tuple[int, str]

LABEL_NAMES = {"label", "labels", "y", "digit", "class", "target"}
ID_NAMES = {"id", "imageid", "index", "unnamed: 0"}
NEEDED = "but a digit needs 400 or 784 pixels and at most a label"
EMPTY_ROW = re.compile(r'[\s,;|"]*$')
BLOCK = 100  # rows read at a time


@dataclass(frozen=True)
class Layout:
    separator: str | None  # None for runs of spaces
    columns: list[int]  # those to read: the pixels in order, and before them any label
    width: int  # of a row, to its last filled cell
    has_header: bool


def read_table(path: Path) -> DigitSet:
    with reading(path, "a CSV file") as file:
        check_rows(file)
        filled = (line for line in text_lines(file) if not EMPTY_ROW.match(line[1]))
        layout, lines = _find_table(filled)
        blocks, rows = [], []
        while block := list(islice(lines, BLOCK)):
            rows += [number for number, _ in block]
            numbers = _numbers(block, layout)
            with np.errstate(invalid="ignore"):
                small = numbers.astype(np.uint8)  # an eighth of the memory
            blocks.append(small if np.array_equal(small, numbers) else numbers)
        if not blocks:
            raise BadInput("it has a header but no digits")
        with progress.part():
            x, y = _pixels_and_labels(np.concatenate(blocks), layout.has_header)
            return digit_set(path.name, x, y, rows=np.array(rows))


def _cells(line: str, separator: str | None) -> list[str]:
    """A row's cells, up to the last that is filled."""
    if separator is None:
        return line.split()
    cells = [
        c.strip() for c in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    ]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None


def _find_table(lines: Iterator[Line]) -> tuple[Layout, Iterator[Line]]:
    """Skip any title, and give the table's layout and its rows of numbers."""
    widest = 0
    for number, line in islice(lines, 100):
        if "\0" in line:
            raise BadInput("it is not UTF-8 text; save it as CSV UTF-8")
        for separator in (";", "\t", "|", ",", None):
            cells = _cells(line, separator)
            filled = [i for i, cell in enumerate(cells) if cell]
            widest = max(widest, len(filled))
            if len(filled) < min(WIDTHS) - 20:
                continue
            numbers = [_number(cells[i]) for i in filled]
            # pandas numbers its columns when they have no names.
            counts_up = np.all(np.diff([n or 0 for n in numbers[2:-2]]) == 1)
            has_header = bool(counts_up or numbers.count(None) > len(numbers) / 2)
            columns = (
                _named_columns(cells, filled) if has_header else [*range(filled[0], len(cells))]
            )
            if not {len(columns), len(columns) - 1} & set(WIDTHS):
                raise BadInput(f"row {number:,} has {len(filled):,} cells, {NEEDED}")
            rows = lines if has_header else chain([(number, line)], lines)
            return Layout(separator, columns, len(cells), has_header), rows
    raise BadInput(f"its rows have up to {widest:,} cells, {NEEDED}")


def _named_columns(names: list[str], filled: list[int]) -> list[int]:
    """The label's column and the pixels', which are those named alike: pixel7, or 3x12."""
    labels = [i for i in filled if names[i].lower() in LABEL_NAMES][:1]
    forms = {i: re.sub(r"\d+", "#", names[i].lower()) for i in filled if i not in labels}
    usual, count = Counter(forms.values()).most_common(1)[0]
    pixels = [i for i, form in forms.items() if form == usual or count < min(WIDTHS) / 2]
    pixels.sort(key=lambda i: [int(n) for n in re.findall(r"\d+", names[i])])
    others = [i for i in forms if i not in pixels and names[i].lower() not in ID_NAMES]
    if (labels and len(pixels) not in WIDTHS) or (not labels and len(others) > 1):
        raise BadInput(
            f"its header has {len(filled):,} names, {len(pixels):,} for pixels, {NEEDED}"
        )
    return (labels or others) + pixels


def _numbers(block: list[Line], layout: Layout) -> Array:
    """numpy reads tidy rows quickly. Others are read cell by cell, which can name a fault."""
    separator, first = layout.separator, min(layout.columns)
    texts = [line if separator == "," else line.replace(",", ".") for _, line in block]
    with suppress(ValueError):
        # Whole numbers are read several times faster as such.
        kind = float if any(sign in text for text in texts for sign in ".eEnN") else int
        numbers = np.loadtxt(
            texts, kind, delimiter=separator, quotechar='"', comments=None, ndmin=2
        )
        if numbers.shape[1] == layout.width and (layout.has_header or not first):
            return numbers[:, layout.columns]
    rows = []
    for number, line in block:
        cells = _cells(line, separator)
        is_shifted = not layout.has_header and any(cells[:first])
        if is_shifted or not max(layout.columns) < len(cells) <= layout.width:
            found, wanted = sum(map(bool, cells)), layout.width - first
            raise BadInput(f"row {number:,} has {found} cells instead of {wanted}")
        rows.append([_number(cells[i]) for i in layout.columns])
        if None in rows[-1]:
            column = layout.columns[rows[-1].index(None)]
            what = repr(cells[column][:20]) if cells[column] else "nothing"
            raise BadInput(f"row {number:,} has {what} in column {column + 1}, not a number")
    return np.array(rows)


def _pixels_and_labels(table: Array, has_header: bool) -> tuple[Array, Array | None]:
    """An image's corner is blank like the pixel beside it, which tells it from a label."""

    def holds_labels(column: int, beside: int) -> bool:
        values = table[:1000, column]
        return bool(
            np.isin(values, range(11)).all()
            and np.mean(np.abs(values - table[:1000, beside].astype(float)) >= 0.9) > 0.5
        )

    if table.shape[1] in WIDTHS:
        if not has_header and holds_labels(0, 1):
            raise BadInput(f"it has a label and {table.shape[1] - 1} pixels in a row, {NEEDED}")
        return table, None
    if holds_labels(-1, -2) and not holds_labels(0, 1):
        return table[:, :-1], table[:, -1]
    return table[:, 1:], table[:, 0]


def write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    def as_text(cell: object) -> object:
        """A spreadsheet would run a name that looks like a formula."""
        looks_live = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{cell}" if looks_live else cell

    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) for cell in row] for row in rows)
    with writing(path) as file:
        file.write(text.getvalue().encode("utf-8-sig"))
