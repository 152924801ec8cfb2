"""Learning curves: cost and accuracy against steps, for one run or several laid over each other."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from digitpad.model import Point, Record
from digitpad.network import Array
from digitpad.plots import parts
from digitpad.plots.chart import Chart, Scale, linear, logarithmic
from digitpad.plots.geometry import Rect, Spot
from digitpad.plots.shapes import DASHED, DOTTED, SOLID
from digitpad.plots.sheet import LARGE, SMALL, Sheet, Table
from digitpad.plots.wording import shortened
from digitpad.training.recipes import RECIPES

Runs = Sequence[tuple[str, Record]]

LONG_RUN = 100_000  # steps
NO_CURVE = "This model was trained elsewhere, so it has no curve. Click Train to watch one learn."


def progress(sheet: Sheet, name: str, record: Record | None) -> None:
    """The cost of one run, with every word explained."""
    if not record:
        sheet.empty(NO_CURVE)
        return
    theme, last = sheet.theme, record.curve[-1]
    title = shortened(f"Training progress: {name}", sheet.area.width, LARGE, is_bold=True)
    area = sheet.heading(sheet.area, title, "The cost is how wrong the outputs are.")
    recipe = RECIPES.get(record.settings.recipe)  # a later version's file may name another
    fed = " on distorted digits" if recipe and recipe.distorts else ""
    penalty = ", plus a penalty on large weights" if record.settings.lam else ""
    note = f"Training lowers J: the cost{fed}{penalty}."
    if last.tidy_cost and sheet.height > 260:
        note += f" A tidiness term ({last.tidy_cost:.2g}) smooths the units."
    entries = [("training", theme.series[0], DASHED), ("validation", theme.series[1], SOLID)]
    room = parts.legend(sheet, sheet.footnote(area, note), [*entries, ("J", theme.quiet, DOTTED)])
    _cost(sheet, room, [(name, record)])
    sheet.table = lambda: _table([(name, record)])


def accuracy_curve(sheet: Sheet, name: str, record: Record | None) -> None:
    if record and sheet.height > 55:
        _accuracy(sheet, sheet.whole.inset(10, 0, 10, 4), [(name, record)])
        sheet.table = lambda: _table([(name, record)])


def curves(sheet: Sheet, runs: Runs, advice: str = "") -> None:
    if not runs:
        sheet.empty(advice)
        return
    theme, is_one = sheet.theme, len(runs) == 1
    names = [shortened(name, 150, SMALL) for name, _ in runs]
    entries = [] if is_one else [(n, c, SOLID) for n, c in zip(names, theme.series, strict=False)]
    train, held, j = (*theme.series[:2], theme.quiet) if is_one else [theme.text] * 3
    has_tidiness = any(record.curve[-1].tidy_cost for _, record in runs)
    about_j = "J, with any penalty" + (" but not the tidiness term" if has_tidiness else "")
    styles = [("training", train, DASHED), ("validation", held, SOLID), (about_j, j, DOTTED)]
    left, right = parts.legend(sheet, sheet.area, [*entries, *styles]).columns(1, 1, gap=16)
    _cost(sheet, sheet.heading(left, f"Cost of {names[0]}" if is_one else "Cost"), runs)
    _accuracy(sheet, sheet.heading(right, "Accuracy"), runs)
    sheet.table = lambda: _table(runs)


def _columns(record: Record) -> dict[str, Array]:
    """What a point lacks becomes NaN."""
    return dict(zip(Point._fields, np.array(record.curve, float).T, strict=True))


def _steps(runs: Runs) -> Scale:
    """A run's first steps, in which it learns most, must not be a wall.

    So the axis grows with a young run, and is logarithmic for a very long one.
    """
    end = max(min(r.settings.iterations, max(3 * r.curve[-1].step, 10)) for _, r in runs)
    if max(record.settings.iterations for _, record in runs) < LONG_RUN:
        return linear(0, 1.02 * end, least_step=1)
    first = min((p.step for _, record in runs for p in record.curve[1:2]), default=1)
    return logarithmic([first, end], room_below=2)


def _cost(sheet: Sheet, rect: Rect, runs: Runs) -> None:
    keys, each = ("cost", "train_cost", "held_out_cost"), [_columns(record) for _, record in runs]
    # A cost that falls to nothing would squeeze all that matters into the top.
    costs = np.concatenate([run[key] for run in each for key in keys]).clip(0.01)
    chart = Chart(
        sheet, rect, _steps(runs), logarithmic([np.nanmin(costs), np.nanmax(costs)]), "step"
    )
    for run, colour in zip(each, cycle(sheet.theme.series)):
        colour = colour if each[1:] else sheet.theme.quiet
        chart.dots(chart.line(run["step"], run["cost"], colour, DOTTED, 1.5)[-1:], colour, 4)
    _lines(chart, each, "train_cost", "held_out_cost")
    if len(runs) == 1:
        words = {"train_cost": "training", "held_out_cost": "validation", "cost": "J"}
        _tips(chart, runs[0][1], words | {"tidy_cost": "tidiness term"}, ".3f")


def _accuracy(sheet: Sheet, rect: Rect, runs: Runs) -> None:
    keys, each = ("train_accuracy", "held_out_accuracy"), [_columns(record) for _, record in runs]
    each = [run | {key: 100 * run[key] for key in keys} for run in each]
    # Nearly all of a run is spent on the last few points of accuracy, so those get the room.
    lowest = np.nanmin([run[key][-1] for run in each for key in keys])
    percents = linear(max(0, 100 - max(2.5 * (100 - lowest), 8)), 100, "%")
    chart = Chart(sheet, rect, _steps(runs), percents, "step")
    _lines(chart, each, *keys)
    if len(runs) == 1:
        _tips(chart, runs[0][1], dict(zip(keys, ("training", "validation"), strict=True)), ".2%")


def _lines(chart: Chart, runs: Sequence[dict[str, Array]], train: str, held: str) -> None:
    series = chart.sheet.theme.series
    for run, own in zip(runs, cycle(series)):
        for key, colour, dashes in (
            (train, own, DASHED),
            (held, own if runs[1:] else series[1], SOLID),
        ):
            chart.dots(chart.line(run["step"], run[key], colour, dashes)[-1:], colour)


def _tips(chart: Chart, record: Record, words: dict[str, str], form: str) -> None:
    """Each point answers for the strip of the chart that is nearest to it."""
    r = chart.rect
    places = r.x + r.width * chart.across.share([point.step for point in record.curve])
    edges = [r.x, *((places[1:] + places[:-1]) / 2).tolist(), r.right]
    for point, start, end in zip(record.curve, edges, edges[1:], strict=False):
        figures = (
            f"{word} {getattr(point, key):{form}}"
            for key, word in words.items()
            if getattr(point, key)
        )
        tip = f"Step {point.step:,}: {', '.join(figures)}"
        chart.sheet.spots.append(Spot(Rect(start, r.y, end - start, r.height), tip))


def _table(runs: Runs) -> Table:
    rows = ([name, *point] for name, record in runs for point in record.curve)
    return [["run", *Point._fields], *rows]
