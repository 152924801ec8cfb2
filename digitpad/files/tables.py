"""CSV: digits as Kaggle and spreadsheets write them, and a plot's numbers going out."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from digitpad import limits, progress
from digitpad.digits import DigitSet
from digitpad.errors import BadInput
from digitpad.files.access import reading, text_lines, writing
from digitpad.files.pixels import WIDTHS, digit_set
from digitpad.network import Array

Line = tuple[int, str]

LABEL_NAMES = {"label", "labels", "y", "digit", "class", "target"}
ID_NAMES = {"", "id", "imageid", "index", "unnamed: 0"}
EMPTY_ROW = re.compile(r"""[\s,;|"]*$|\s*#""")  # or a comment


@dataclass(frozen=True)
class Layout:
    separator: str | None  # None for runs of spaces
    first: int  # the empty columns left of the table
    width: int

    def cells(self, line: str) -> list[str]:
        """A row's cells, without the empty ones around the table."""
        cells = _split(line, self.separator)[self.first :]
        while cells and not cells[-1]:
            cells.pop()
        return cells


def read_table(path: Path) -> DigitSet:
    with reading(path, "a CSV file") as file:
        filled = (line for line in text_lines(file) if not EMPTY_ROW.match(line[1]))
        layout, header, lines = _find_table(filled)
        blocks, rows = [], []
        while block := list(islice(lines, 100)):
            rows += [number for number, _ in block]
            limits.DIGITS.check(len(rows))
            numbers = _numbers(block, layout)
            # Bytes take an eighth of the memory.
            with np.errstate(invalid="ignore"):
                small = numbers.astype(np.uint8)
            blocks.append(small if np.array_equal(small, numbers) else numbers)
        if not blocks:
            raise BadInput("it has a header but no digits")
        label, pixels = _columns(header, blocks[0], layout.width)
        y = None if label is None else np.concatenate([block[:, label] for block in blocks])
        x = np.empty((len(rows), len(pixels)), np.result_type(*{block.dtype for block in blocks}))
        with progress.part():
            for chunk in progress.chunks(len(rows), 100):
                x[chunk], blocks[chunk.start // 100] = blocks[chunk.start // 100][:, pixels], x[:0]
            return digit_set(path.name, x, y, rows=np.array(rows))


def _split(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return line.split()
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _find_table(lines: Iterator[Line]) -> tuple[Layout, list[str] | None, Iterator[Line]]:
    """Skip any title, and give the table's layout, its header if it has one, and its rows."""
    widest = 0
    for number, line in islice(lines, 100):
        if "\0" in line:
            raise BadInput("it is not UTF-8 text; save it as CSV UTF-8")
        for separator in (";", "\t", "|", ",", None):
            cells = _split(line, separator)
            filled = [i for i, cell in enumerate(cells) if cell]
            widest = max(widest, len(filled))
            if not filled or not any(0 <= filled[-1] + 1 - filled[0] - w <= 2 for w in WIDTHS):
                continue
            layout = Layout(separator, filled[0], filled[-1] + 1 - filled[0])
            cells = layout.cells(line)
            words = sum(_number(cell) is None for cell in cells)
            # pandas numbers its columns when they have no names.
            counts_up = np.all(np.diff([_number(cell) or 0 for cell in cells[2:-1]]) == 1)
            if words > len(cells) / 2 or counts_up:
                return layout, [cell.lower() for cell in cells], lines
            return layout, None, chain([(number, line)], lines)
    raise BadInput(f"its rows have up to {widest:,} cells, but a digit needs 400 or 784 pixels")


def _number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None


def _numbers(block: list[Line], layout: Layout) -> Array:
    """numpy reads tidy rows quickly. Others are read cell by cell, which can name a fault."""
    texts = [line if layout.separator == "," else line.replace(",", ".") for _, line in block]
    try:
        numbers = np.loadtxt(texts, delimiter=layout.separator, quotechar='"', ndmin=2)
        if numbers.shape[1] == layout.first + layout.width:
            return numbers[:, layout.first :]
    except ValueError:
        pass
    rows = []
    for number, line in block:
        cells = layout.cells(line)
        if len(cells) != layout.width:
            raise BadInput(f"row {number:,} has {len(cells)} cells instead of {layout.width}")
        rows.append([_number(cell) for cell in cells])
        if None in rows[-1]:
            column = rows[-1].index(None)
            found = repr(cells[column][:20]) if cells[column] else "nothing"
            raise BadInput(f"row {number:,} has {found} in column {column + 1}, not a number")
    return np.array(rows)


def _columns(header: list[str] | None, sample: Array, width: int) -> tuple[int | None, list[int]]:
    """Which column holds the label, if any does, and which hold the pixels."""
    extra = width - max(pixels for pixels in WIDTHS if pixels <= width)
    names = header or []
    labels = [i for i, name in enumerate(names) if name in LABEL_NAMES][:1]
    others = labels + [i for i, name in enumerate(names) if name in ID_NAMES]
    if len(others) == extra - 1 and not labels:
        free = [i for i in range(width) if i not in others]
        # The label comes first, unless that column is a blank corner and the last is not.
        first, last = sample[:, free[0]], sample[:, free[-1]]
        is_last = np.array_equal(first, sample[:, free[1]]) and np.any(last != sample[:, free[-2]])
        labels = [free[-1] if is_last else free[0]]
        others += labels
    if len(others) != extra:
        raise BadInput(f"it has {width} columns, and it is not clear which are the pixels")
    return (labels[0] if labels else None), [i for i in range(width) if i not in others]


def write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    def as_text(cell: object) -> object:
        """A spreadsheet would run a name that looks like a formula."""
        looks_live = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{cell}" if looks_live else cell

    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) for cell in row] for row in rows)
    with writing(path) as file:
        file.write(text.getvalue().encode("utf-8-sig"))
