"""The command line. Results go to standard output; progress and errors to standard error."""

import json
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from digitpad import api, bundled, network, progress
from digitpad.digits import DigitSet
from digitpad.errors import Cancelled, DigitpadError, FileError
from digitpad.files import access, arrays, models, sources
from digitpad.model import Model
from digitpad.training import recipes


def main(words: list[str] | None = None) -> int:
    args = _parser().parse_args(words)
    try:
        return args.run(args) or 0
    except (KeyboardInterrupt, Cancelled):
        _say("Stopped.")
        return 130
    except DigitpadError as error:
        _say(f"digitpad: {error}")
    except MemoryError:
        _say("digitpad: there is not enough memory for that.")
    except BrokenPipeError:  # as in `digitpad read ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 1


def _parser() -> ArgumentParser:
    parser = ArgumentParser("digitpad", description="With no command, opens the window.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    data = f"a file, a folder, or one of {', '.join(bundled.NAMES)}"
    shared: dict[str, dict[str, Any]] = {
        "--model": {"metavar": "M", "help": "an .npz or .mat file, or the shipped pad or course"},
        "--out": {"required": True, "type": Path, "metavar": "FILE", "help": "where to save"},
        "--force": {"action": "store_true", "help": "replace the file if it exists"},
        "--json": {"action": "store_true", "help": "print the result as JSON"},
        "--transpose": {"action": "store_true", "help": "swap the rows and columns of each image"},
        "--invert": {"action": "store_true", "help": "swap the dark and light of each image"},
    }

    def command(run: Any, options: str) -> Any:
        name = run.__name__.lstrip("_")
        sub = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
        sub.set_defaults(run=run)
        for option in options.split():
            sub.add_argument(option, **shared[option])
        return sub.add_argument

    add = command(_read, "--model --json --transpose --invert")
    add("files", nargs="+", metavar="FILE", help="a picture, a folder, strokes or a set of digits")

    add = command(_evaluate, "--model --json --transpose --invert")
    add("data", metavar="DATA", help=data)
    add("--lambda", dest="lam", type=float, default=0.0, metavar="L", help="for the cost (0)")

    add = command(_train, "--out --force --json --transpose --invert")
    add("--recipe", choices=recipes.RECIPES, help="pad reads drawings best, and is the default")
    add("--data", action="append", default=[], help=f"in place of the recipe's digits: {data}")
    add("--lessons", metavar="DATA", help="your drawings, added to the digits")
    add("--hidden", metavar="UNITS", help="25 (the default), 0 for none, or layers such as 100,25")
    add("--lambda", dest="lam", type=float, metavar="L", help="the penalty on large weights")
    add("--optimizer", choices=recipes.OPTIMIZERS)
    add("--rate", type=float, help="Adam's largest learning rate")
    add("--iterations", type=int, metavar="N", help="the optimiser's steps")
    add("--seed", type=int, metavar="N", help="the same seed repeats a run (0)")
    add("--from", dest="start", metavar="M", help="train this model further")
    add("--stop-after", type=int, metavar="N", help="stop there, as the Stop button would")

    add = command(_teach, "--model --out --force --json --transpose --invert")
    add("data", metavar="DATA", help=data)

    command(_check, "--json")
    command(_export, "--out --force")
    return parser


def _say(text: str) -> None:
    print(text, file=sys.stderr)


@contextmanager
def _bar(title: str, delay: float = 1.0) -> Iterator[None]:
    """Show the progress of the work inside. Ctrl-C asks it to stop, and a second one insists."""
    interrupted, bar = False, None

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        signal.signal(signal.SIGINT, before)

    def show(fraction: float | None) -> None:
        nonlocal bar
        if interrupted:
            raise Cancelled
        if fraction and bar is None:
            look = "{desc} {percentage:3.0f}% |{bar}| {remaining} left"
            pace = 0.1 if sys.stderr.isatty() else 2
            bar = stack.enter_context(
                tqdm(desc=title, total=1000, bar_format=look, delay=delay, mininterval=pace)
            )
        if fraction and bar is not None and int(1000 * fraction) > bar.n:
            bar.update(int(1000 * fraction) - bar.n)

    before = signal.signal(signal.SIGINT, interrupt)
    with ExitStack() as stack, progress.listening(show):
        stack.callback(signal.signal, signal.SIGINT, before)
        yield


def _load(args: Namespace, source: Any) -> DigitSet:
    with _bar("Loading"):
        digits = api.load_data(source)
    for note in digits.notes:
        _say(f"{digits.name}: {note}")
    digits = digits.flipped("transpose") if args.transpose else digits
    return digits.flipped("invert") if args.invert else digits


def _model(source: str | None) -> Model:
    model = api.load_model(source)
    for note in model.notes:
        _say(note)
    return model


def _check_out(args: Namespace) -> None:
    models.check_suffix(args.out)
    access.check_writable(args.out)
    if args.out.exists() and not args.force:
        raise FileError(f"{args.out} exists; add --force to replace it.")


def _show(args: Namespace, result: dict[str, Any], *lines: str) -> None:
    print(json.dumps(result) if args.json else "\n".join(lines))


def _read(args: Namespace) -> int:
    """Print the digits in pictures, drawings or a set."""
    model, failed = _model(args.model), False
    files: list[str | Path] = []
    for name in args.files:
        is_folder = os.path.isdir(name) and not sources.is_bundled(name)
        files += sources.pictures_in(Path(name)) if is_folder else [name]
    for source in files:
        try:
            for reading in api.readings(source, model, partial(_load, args)):
                digits = [guess._asdict() for guess in reading.digits]
                result = {"source": reading.source, "text": reading.text, "digits": digits}
                _show(args, result, reading.text)
        except FileError as error:  # one broken file does not hold up the others
            _say(f"digitpad: {error}")
            failed = True
    return int(failed)


def _evaluate(args: Namespace) -> None:
    """Measure a model on labelled digits."""
    model, digits = _model(args.model), _load(args, args.data)
    with _bar("Evaluating"):
        found = api.evaluate(digits, model, args.lam)
    result = {key: getattr(found, key) for key in ("count", "accuracy", "cost", "refused")}
    _show(
        args,
        result | {"confusion": found.confusion.tolist()},
        f"Accuracy: {found.accuracy:.2%} on {found.count:,} of {found.name}",
        f"Cost:     {found.cost:.6f} at lambda = {args.lam:g}",
        f"Refused:  {found.refused:.2%} as not a digit",
        "\nTrue digit down, best guess across:",
        "  " + "".join(f"{digit:7}" for digit in range(10)),
        *(f"{i} " + "".join(f"{n:7}" for n in row) for i, row in enumerate(found.confusion)),
    )


def _train(args: Namespace) -> None:
    """Train a model and save it. Ctrl-C stops early and saves what was learnt."""
    _check_out(args)
    names = ("lam", "optimizer", "rate", "iterations", "seed")
    settings = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    if args.hidden is not None:
        settings["hidden"] = recipes.parse_hidden(args.hidden)
    data = [_load(args, source) for source in args.data]
    lessons = api.load_data(args.lessons) if args.lessons else None
    start = _model(args.start) if args.start else None
    with _bar("Training", delay=0):
        model = api.train(
            args.recipe,
            data=data,
            lessons=lessons,
            start=start,
            stop_after=args.stop_after,
            **settings,
        )
    assert model.record
    options = recipes.options(data, lessons.source if lessons else "", args.start)
    record = replace(model.record, options=options)
    api.save_model(replace(model, name=args.out.stem, record=record), args.out)

    last = record.curve[-1]
    result: dict[str, Any] = {
        "cost": last.cost,
        "iterations": last.step,
        "seconds": last.seconds,
        "train_accuracy": last.train_accuracy,
        "held_out_accuracy": last.held_out_accuracy,
    }
    lines = [
        f"Saved {model.shape} as {args.out}, after {last.step:,} steps in {last.seconds:.1f} s.",
        f"Cost:              {last.cost:.6f} at lambda = {record.settings.lam:g}",
        f"Training accuracy: {last.train_accuracy:.2%} on {record.trained_on}",
    ]
    if last.held_out_accuracy is not None:
        lines.append(f"Held-out accuracy: {last.held_out_accuracy:.2%} on {record.held_out}")
    # Other data may hold MNIST's test digits, which would make the figure meaningless.
    if not data:
        test = api.evaluate("mnist-test", model)
        result["test_accuracy"] = test.accuracy
        lines.append(f"Test accuracy:     {test.accuracy:.2%} on {test.count:,} {test.name}")
    _show(args, result, *lines)


def _teach(args: Namespace) -> None:
    """Teach a model labelled drawings, without its forgetting the rest."""
    _check_out(args)
    model, digits = _model(args.model), _load(args, args.data)
    taught = replace(api.teach(digits, model), name=args.out.stem)
    api.save_model(taught, args.out)
    before, after = (api.evaluate(digits, each).accuracy for each in (model, taught))
    _show(
        args,
        {"count": len(digits), "accuracy_before": before, "accuracy_after": after},
        f"Saved {args.out}. Of the {len(digits):,} taught, it read {before:.2%} before "
        f"and reads {after:.2%} now.",
    )


def _check(args: Namespace) -> int:
    """Compare backpropagation's gradient with a numeric one."""
    check = network.check_gradient()
    verdict = "under 1e-9, so backpropagation is right" if check.passed else "too large"
    difference = check.relative_difference
    line = f"Relative difference: {difference:.3g} ({verdict})"
    _show(args, {"relative_difference": difference}, line)
    return int(not check.passed)


def _export(args: Namespace) -> None:
    """Write the course's 5,000 digits as its ex3data1.mat."""
    _check_out(args)
    arrays.export_course(args.out)
    print(f"Saved {args.out}.")
