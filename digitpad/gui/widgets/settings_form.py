"""The settings of the next run. A field left empty shows, and takes, its default."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from digitpad import network
from digitpad.digits import DigitSet
from digitpad.errors import BadInput
from digitpad.gui.state.state import State
from digitpad.gui.widgets.basic import choice, column, fill, holder, label, named, pick, row
from digitpad.model import Model, Settings, unit_word
from digitpad.training.optimisers import OPTIMISERS
from digitpad.training.recipes import RECIPES
from digitpad.training.settings import choose, fixed_by, hidden_text


def _fraction(text: str) -> float:
    return float(text.replace(",", "."))  # a decimal comma


def _count(text: str) -> int:
    return int(re.sub(r",(?=\d{3}(,|$))", "", text))  # a thousands mark; 2,5 is not 25


class Field(NamedTuple):
    title: str
    tip: str
    parse: Callable[[str], Any]


FIELDS = {
    "examples": Field("How many", "Train on only so many of the digits", _count),
    "hidden": Field("Hidden units", "25, or 0 for none, or layers such as 100,25", str),
    "init_scale": Field("Start's scale", "Times the usual range of the random weights", _fraction),
    "lam": Field(
        "Penalty λ", "The penalty on large weights: 2, or less for a small set", _fraction
    ),
    "tidy": Field(
        "Tidiness",
        "How strongly the units' pictures are kept smooth and sparse; 0 is off",
        _fraction,
    ),
    "rate": Field("Learning rate", "The size of a step", _fraction),
    "batch": Field("Batch", "How many digits each step looks at", _count),
    "iterations": Field("Steps", "How many steps the optimiser takes", _count),
    "seed": Field("Seed", "The same seed repeats a run exactly", _count),
}
ROWS = (
    ("recipe", "data", "examples", "hidden", "activation", "output", "init_scale"),
    ("optimizer", "rate", "batch", "iterations", "lam", "tidy", "seed", "with_drawings"),
)


class SettingsForm(QWidget):
    entered = Signal()
    changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        # A click beside a field takes the keyboard from the pad, where a digit would teach.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.fields = {key: named(QLineEdit(), key, f.title, f.tip) for key, f in FIELDS.items()}
        self.choices = {
            "recipe": _described(
                "recipe", "Recipe", {k: (f"{k} recipe", r.summary) for k, r in RECIPES.items()}
            ),
            "optimizer": _described(
                "optimizer", "Optimiser", {k: (o.title, o.summary) for k, o in OPTIMISERS.items()}
            ),
            "activation": choice(
                "activation", "Activation", ((unit_word(k), k) for k in network.ACTIVATIONS)
            ),
            "output": choice("output", "Outputs", ((unit_word(k), k) for k in network.OUTPUTS)),
        }
        self.data = choice("data", "Digits", letters=9)
        tip = "Add the drawings that you have taught"
        self.drawings = named(QCheckBox(), "with_drawings", "Also on", tip)
        self.drawings.setChecked(True)

        widgets: dict[str, QWidget] = {**self.fields, **self.choices}
        widgets |= {"data": self.data, "with_drawings": self.drawings}
        self._cells = {
            key: holder(column(label(widget.accessibleName(), "small"), widget, gap=1))
            for key, widget in widgets.items()
        }
        rows = (row(*((self._cells[key], 1) for key in keys), gap=8) for keys in ROWS)
        self.setLayout(column(*rows, gap=4))

        self.choices["recipe"].currentIndexChanged.connect(self._recipe_chosen)
        self.choices["optimizer"].currentIndexChanged.connect(self._optimizer_chosen)
        for field in self.fields.values():
            field.returnPressed.connect(self.entered)
            field.textChanged.connect(self._refresh)
            field.setMinimumWidth(44)
        self.fields["iterations"].setMinimumWidth(64)
        for signal in (
            state.sets_changed,
            state.drawings_changed,
            *(
                box.currentIndexChanged
                for box in (self.data, self.choices["activation"], self.choices["output"])
            ),
        ):
            signal.connect(self._refresh)
        self._recipe_chosen()

    def settings(self, start: Model | None = None) -> Settings:
        """A model that is trained further keeps its own tidiness, unless another is typed."""
        kept: dict[str, Any] = {"tidy": start.tidy if start else None}
        return choose(**self._chosen(), **kept | self._typed(*FIELDS))

    def summary(self, is_further: bool = False) -> str:
        """The next run in plain words. Only what the user has changed is named by its term."""
        try:
            s = self.settings()
        except BadInput as error:
            return str(error)
        layers = " and ".join(map(str, s.hidden))
        who = (
            f"{layers} new hidden units learn"
            if s.hidden
            else "A network with no hidden layer learns"
        )
        who = "It goes on learning" if is_further else who
        what = self.data.currentText() if self.sets else "handwritten digits"
        what = f"{s.examples:,} {'of ' if self.sets else ''}{what}" if s.examples else what
        changed = [
            box.currentText()
            for key, box in self.choices.items()
            if box.currentData()
            != getattr(choose(s.recipe) if key == "optimizer" else choose(), key)
        ]
        typed = self._typed("rate", "batch", "lam", "tidy", "init_scale", "seed")
        changed = [*(f"{FIELDS[key].title} {value:g}" for key, value in typed.items()), *changed]
        what += " and your drawings" if self.with_drawings else ""
        first = f"{', '.join(changed)}: " if changed else ""  # as the line's end may be cut off
        return f"{first}{who} from {what} in {s.iterations:,} steps."

    @property
    def sets(self) -> list[DigitSet]:
        """What takes the place of the recipe's digits, if anything."""
        return [digits for digits in self.state.sets if digits.source == self.data.currentData()]

    @property
    def with_drawings(self) -> bool:
        return self.drawings.isChecked() and not self._cells["with_drawings"].isHidden()

    def use_set(self, source: str) -> None:
        pick(self.data, source)

    def fit_to(self, model: Model) -> None:
        """Take the settings that a model brings with it when it is trained further."""
        for key, value in fixed_by(model).items():
            if key == "hidden":
                self.fields[key].setText(hidden_text(value))
            else:
                pick(self.choices[key], value)

    def _chosen(self) -> dict[str, Any]:
        return {key: box.currentData() for key, box in self.choices.items()}

    def _typed(self, *keys: str) -> dict[str, Any]:
        typed = {}
        for key in keys:
            title, _, parse = FIELDS[key]
            if (text := self.fields[key].text().strip()) and not self._cells[key].isHidden():
                try:
                    typed[key] = parse(text)
                except ValueError:
                    wanted = "a whole number" if parse is _count else "a number"
                    raise BadInput(f"{title} must be {wanted}, not {text!r}.") from None
        return typed

    def _recipe_chosen(self) -> None:
        pick(self.choices["optimizer"], RECIPES[self.choices["recipe"].currentData()].optimizer)
        self._optimizer_chosen()

    def _optimizer_chosen(self) -> None:
        """What suited one optimiser would mislead with another."""
        for key in ("rate", "batch", "iterations"):
            self.fields[key].clear()
        self._refresh()

    def _refresh(self) -> None:
        state, chosen = self.state, self._chosen()
        recipe, optimiser = RECIPES[chosen["recipe"]], OPTIMISERS[chosen["optimizer"]]
        labelled = [(digits.name, digits.source) for digits in state.sets if digits.is_labelled]
        fill(self.data, [("The recipe's", ""), *labelled])
        self.drawings.setText(f"My drawings ({len(state.library.drawings)})")
        for key, applies in (
            ("rate", optimiser.rates),
            ("batch", optimiser.rates),
            ("data", labelled),
            ("with_drawings", recipe.takes_drawings and state.library.drawings),
        ):
            self._cells[key].setVisible(bool(applies))
        self.choices["recipe"].setToolTip(recipe.summary)
        self.choices["optimizer"].setToolTip(optimiser.summary)
        try:
            usual = choose(**chosen, **self._typed("batch"))
        except BadInput:  # Train will say what is wrong with it
            usual = choose(**chosen)
        words = {"hidden": hidden_text(usual.hidden), "lam": "auto"}
        for key, field in self.fields.items():
            value = getattr(usual, key)
            field.setPlaceholderText(words.get(key) or ("all" if value is None else f"{value:,g}"))
        self.changed.emit()


def _described(name: str, title: str, options: dict[str, tuple[str, str]]) -> QComboBox:
    """A list in which each value has a text and a tooltip."""
    box = choice(name, title, ((text, key) for key, (text, _) in options.items()))
    for i, (_, tip) in enumerate(options.values()):
        box.setItemData(i, tip, Qt.ItemDataRole.ToolTipRole)
    return box
