"""Which digits are taken for which."""

import numpy as np

from digitpad.network import Array
from digitpad.plots.geometry import Spot
from digitpad.plots.sheet import LARGE, SMALL, Sheet
from digitpad.plots.wording import shortened, width_of

MANY = 0.1  # the share of a digit's examples at which a cell has its full tint


def confusion(sheet: Sheet, matrix: Array, name: str) -> None:
    area = sheet.heading(
        sheet.area,
        shortened(f"Confusion on {name}", sheet.area.width, LARGE, is_bold=True),
        "A row for each true digit, and a column for what it was read as. "
        f"A cell is fully orange when it holds {MANY:.0%} of its row.",
    )
    area = area.inset(top=4)
    grid = area.inset(20, 20, 54)
    totals = matrix.sum(1)
    shares = matrix / np.maximum(totals, 1)[:, None]
    shade = np.where(np.eye(10), -0.2 * shares, 0.7 * np.minimum(shares / MANY, 1))
    sheet.image(grid, sheet.theme.signed(shade, 1))
    fitting = 0.08 * grid.width / width_of(str(matrix.max()), 1)
    size = float(np.clip(min(grid.height / 22, fitting), SMALL, 16))

    sheet.label(area.right, area.y + 9, "right", align="right", quiet=True)
    for read, column in enumerate(grid.columns(*[1] * 10)):
        sheet.label(column.middle, area.y + 9, str(read), size, bold=True)
    for true, row in enumerate(grid.rows(*[1] * 10)):
        sheet.label(grid.x - 12, row.level, str(true), size, bold=True)
        right = f"{shares[true, true]:.1%}" if totals[true] else "–"
        sheet.label(area.right, row.level, right, align="right")
        for read, cell in enumerate(row.columns(*[1] * 10)):
            if count := matrix[true, read]:
                sheet.label(cell.middle, cell.level, str(count), size)
            tip = f"True {true}, read as {read}: {count:,}. Click to see them."
            sheet.spots.append(Spot(cell, tip, (true, read)))
    header = ["true digit", *(f"read as {k}" for k in range(10))]
    sheet.table = lambda: [header, *([k, *row] for k, row in enumerate(matrix.tolist()))]
