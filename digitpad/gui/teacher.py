"""Lessons from the window, and the guided round.

A taught model is always its untaught base plus a list of drawings. Undoing, relabelling or
deleting a lesson teaches the base again from the new list, so it leaves no trace.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.digits import SYMBOLS, DigitSet, Drawing, in_words
from digitpad.evaluation import are_right
from digitpad.files.store import new_key
from digitpad.gui.shelf import Entry
from digitpad.gui.state import State
from digitpad.ink.lines import from_strokes, to_strokes
from digitpad.ink.preparation import centre_lines
from digitpad.model import Model
from digitpad.training.teaching import teach

Changes = Mapping[str, Drawing | None]  # None deletes


@dataclass(frozen=True)
class Round:
    digits: DigitSet
    before: Model
    after: Model


class Teacher(QObject):
    taught = Signal()
    round_changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.state = state
        self.round: list[Drawing] | None = None  # the digits drawn so far, during a round
        self.last_round: Round | None = None
        self._pending: tuple[str, tuple[str, ...]] | None = None  # (entry, lessons) being taught

    def lesson(self, label: int) -> None:
        """Teach that the selected digit is `label`."""
        state = self.state
        if self.round is not None:
            state.say("During a guided round, draw the digit that is asked for and press Enter.")
        elif state.page.label is not None:
            state.say("A digit from a set is only for looking at. Draw your own to teach it.")
        elif drawing := self._selected(label):
            # A second key for the same ink corrects the first lesson.
            same = (key for key, old in state.drawings.items() if _same_ink(old, drawing))
            self.change(
                {next(same, new_key()): drawing},
                f"Learnt: that is {in_words(label)}.",
                teach_all=True,
            )

    def change(
        self,
        changes: Changes,
        text: str,
        teach_all: bool = False,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """Keep, relabel or delete drawings, and bring the model in use up to date with them."""
        state = self.state
        lessons = state.entry.lessons
        if self._pending and self._pending[0] == state.key:
            lessons = self._pending[1]
        before: Changes = {key: state.drawings.get(key) for key in changes}
        undo = partial(self._undo, before, state.entry.base or state.key, lessons)
        self._keep(changes)

        def acknowledge() -> None:
            state.say(text + self._shortfall(changes) * teach_all, undo)
            then()

        if teach_all and state.key == state.learning:
            text = "Kept in “My drawings”. A model cannot be taught while it is training."
        elif teach_all or set(changes) & set(lessons):
            added = [key for key in changes if teach_all and key not in lessons]
            self._teach((*lessons, *added), acknowledge)
            return
        state.say(text, undo)

    def _shortfall(self, changes: Changes) -> str:
        """Lessons that contradict each other cannot all be learnt, and that must be said."""
        digits = DigitSet.from_drawings("", [drawing for drawing in changes.values() if drawing])
        model = self.state.entry.model
        missed = np.sum(~are_right(model.outputs_on(digits), digits.labels, model.threshold))
        return f" But it still misreads {missed}: check “My drawings” for a wrong label." * bool(
            missed
        )

    def _keep(self, changes: Changes) -> None:
        state, store = self.state, self.state.store
        for key, drawing in changes.items():
            if drawing:
                state.drawings[key] = drawing
                state.jobs.write(partial(store.keep_drawing, key, drawing))
            elif state.drawings.pop(key, None):
                state.jobs.write(partial(store.delete_drawing, key))
        state.drawings_changed.emit()

    def _undo(self, before: Changes, base: str, lessons: tuple[str, ...]) -> None:
        state = self.state
        self._keep(before)
        self.last_round = None
        self.round_changed.emit()
        state.say("Undone.")
        # The user may have moved on to another model since the lesson.
        taught = [key for key, entry in state.entries.items() if entry.base == base]
        if taught and state.key not in (base, *taught):
            state.use(taught[-1])
        if (state.entry.base or state.key) == base and state.key != state.learning:
            self._teach(lessons, lambda: None)

    def _teach(self, lessons: tuple[str, ...], then: Callable[[], None]) -> None:
        state, old_key, old = self.state, self.state.key, self.state.entry
        base_key = old.base if old.base in state.entries else old_key
        base = state.entries[base_key]
        lessons = tuple(key for key in lessons if key in state.drawings)
        drawings = [state.drawings[key] for key in lessons]

        def done(model: Model | None) -> None:
            self._pending = None
            key = new_key() if model else base_key
            if model:
                name = f"{base.model.name} + {len(lessons)} lesson{'s' * (len(lessons) > 1)}"
                state.add(key, Entry(replace(model, name=name), base.held_out, base_key, lessons))
            if state.key == old_key and key in state.entries:
                state.use(key)
            if old_key != base_key:
                state.remove(old_key)
            self.taught.emit()
            then()

        def failed(error: Exception) -> None:
            self._pending = None
            state.complain(error)

        def work() -> Model | None:
            digits = DigitSet.from_drawings("lessons", drawings)
            return teach(base.model, digits) if digits else None

        self._pending = old_key, lessons
        state.jobs.start(work, done, failed, title="Learning", slot=f"teach {base_key}")

    def _selected(self, label: int) -> Drawing | None:
        if not (mark := self.state.mark):
            self.state.say("Draw a digit first.")
            return None
        return Drawing(mark.strokes or to_strokes(centre_lines(mark.digit[None])[0]), label)

    # The guided round

    def start_round(self) -> None:
        self.round = []
        self.state.clear()
        self.state.say("Draw each digit as you usually do. The model learns them at the end.")
        self.round_changed.emit()

    def next_in_round(self) -> None:
        state = self.state
        if self.round is None or not (drawing := self._selected(len(self.round))):
            return
        # All the ink is the digit that was asked for, even where it looks like two.
        self.round.append(replace(drawing, strokes=state.page.strokes or drawing.strokes))
        state.clear()
        if len(self.round) == 10:
            self.end_round()
        self.round_changed.emit()

    def end_round(self) -> None:
        """Finish, after ten digits or early, with whatever has been drawn."""
        drawings, self.round, before = self.round, None, self.state.model
        self.round_changed.emit()
        if not drawings:
            return

        def show() -> None:
            self.last_round = Round(DigitSet.from_drawings("", drawings), before, self.state.model)
            self.round_changed.emit()
            self.state.view_wanted.emit("drawings")

        last = SYMBOLS[len(drawings) - 1]
        changes: Changes = {new_key(): drawing for drawing in drawings}
        self.change(changes, f"Learnt your digits from 0 to {last}.", teach_all=True, then=show)


def _same_ink(a: Drawing, b: Drawing) -> bool:
    """Whatever their place and size: a stored drawing is moved when it is put back on the pad."""
    if list(map(len, a.strokes)) != list(map(len, b.strokes)):
        return False
    return np.allclose(from_strokes(a.strokes), from_strokes(b.strokes), atol=1e-4)
