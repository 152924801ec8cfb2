"""The commands that change no weights: read, evaluate and export."""

import os
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from digitpad import api, held_out, terminal
from digitpad.cli import workers
from digitpad.cli.in_and_out import check_out, matches, open_model, open_set, show_result
from digitpad.cli.options import DATA, add_command
from digitpad.errors import FileError
from digitpad.files import sources
from digitpad.model import Model, Reading
from digitpad.terminal import bar, say

Outcome = dict[str, Any] | FileError


def add_commands(commands: Any) -> None:
    add = add_command(commands, read, "--model --json --transpose --invert")
    add("files", nargs="+", metavar="FILE", help="a picture, a folder, strokes or a set of digits")

    add = add_command(commands, evaluate, "--model --json --transpose --invert")
    add("data", metavar="DATA", help=DATA)
    add(
        "--strict",
        action="store_true",
        help="work nothing out: take both files as the course would",
    )
    add("--lambda", dest="lam", type=float, default=0.0, metavar="L", help="for the cost (0)")

    add_command(commands, export, "--out --force")


def read(args: Namespace) -> int:
    """Print the digits in pictures, drawings or a set."""
    model, status = open_model(args.model), 0
    for outcome in _outcomes(args, model, matches(*args.files)):
        if isinstance(outcome, FileError):  # one broken file does not hold up the others
            say(f"digitpad: {outcome}")
            status = 1
        else:
            show_result(args, outcome, outcome["text"])
    return status


def _outcomes(args: Namespace, model: Model, names: list[str]) -> Iterator[Outcome]:
    """In order. Only pictures go to other processes, since a set has remarks to make on the way."""
    files = (file for name in names for file in _pictures_in(name) or [name])
    for are_pictures, group in groupby(files, _is_a_picture):
        if are_pictures:
            with workers.mapped(partial(_all_in_file, args, model), list(group)) as each:
                yield from chain.from_iterable(each)
        else:
            for name in group:
                yield from _in_file(args, model, name)


def _is_a_picture(name: str) -> bool:
    from digitpad.files.sets.formats import named_by  # `evaluate` may do without the readers

    return bool((form := named_by(Path(name))) and form.kind == "picture")


def _pictures_in(name: str) -> list[str]:
    if sources.is_bundled(name) or not os.path.isdir(name):
        return []
    from digitpad.files.pictures import files_in, why_skipped  # `evaluate` does without Pillow

    files = list(files_in(folder := Path(name)))
    pictures = [file for file in files if not why_skipped(file)]
    skipped = [file.name for file in files if why_skipped(file) not in (None, "hidden")]
    if pictures and skipped:
        say(f"{folder}: Skipped {len(skipped):,} of its files, such as {skipped[0]}.")
    return [str(picture) for picture in pictures]


def _all_in_file(args: Namespace, model: Model, name: str) -> list[Outcome]:
    return list(_in_file(args, model, name))


def _in_file(args: Namespace, model: Model, name: str) -> Iterator[Outcome]:
    try:
        for each in _readings(args, model, name):
            digits = [guess._asdict() for guess in each.digits]
            yield {"source": each.source, "text": each.text, "digits": digits}
    except FileError as error:
        yield error


def _readings(args: Namespace, model: Model, name: str) -> Iterator[Reading]:
    from digitpad.api import reading  # `evaluate` does without all that cuts ink into digits

    if not reading.is_handwriting(name):
        return reading.read_set(open_set(name, args.transpose, args.invert), model, name)
    if args.transpose:
        raise FileError(f"{name}: it is read as it looks; --transpose is for a set of digits.")
    return reading.readings(name, model)


def evaluate(args: Namespace) -> None:
    """Measure a model on labelled digits."""
    model = open_model(args.model, args.strict)
    digits = open_set(args.data, args.transpose, args.invert, args.strict)
    with bar("Evaluating"):
        found = api.evaluate(digits, model, args.lam)
        is_unseen = ~held_out.are_learnt(model.learnt, digits)
    unseen, rows = int(is_unseen.sum()), digits.rows_by_writer
    writers: list[dict[str, Any]] = [
        asdict(score) | {"unseen": int(is_unseen[rows[score.writer]].sum())}
        for score in found.by_writer
    ]
    result = {key: getattr(found, key) for key in ("count", "accuracy", "cost", "refused")}
    result |= {"confusion": found.confusion.tolist(), "unseen": unseen}
    accuracy = f"Accuracy: {found.accuracy:.2%} on {found.count:,} of {found.name}"
    if unseen < found.count:
        accuracy += f"; the model may have learnt {found.count - unseen:,} of them"
    show_result(
        args,
        result | {"by_writer": writers, "notes": found.notes},
        accuracy,
        f"Cost:     {found.cost:.6f} at lambda = {args.lam:g}",
        f"Refused:  {found.refused:.2%} as not a digit",
        "\nTrue digit down, best guess across:",
        "  " + "".join(f"{digit:7}" for digit in range(10)),
        *(f"{i} " + "".join(f"{n:7}" for n in row) for i, row in enumerate(found.confusion)),
        *(["\nAccuracy by writer:"] if writers else []),
        *(_writers_line(**writer) for writer in writers),
    )


def _writers_line(writer: str, count: int, accuracy: float, unseen: int) -> str:
    # A name comes from a student's file, and must not move the cursor or begin a line.
    name = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in writer)
    learnt = f" (the model may have learnt {count - unseen:,})" if unseen < count else ""
    return f"{accuracy:8.2%} of {count:5,}  {name}{learnt}"


def export(args: Namespace) -> None:
    """Write the course's 5,000 digits as its ex3data1.mat."""
    from digitpad.files.sets.arrays import export_course

    check_out(args)
    export_course(args.out)
    terminal.show(f"Saved {args.out}.")
