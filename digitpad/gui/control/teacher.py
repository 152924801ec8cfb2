"""Lessons from the window, the guided round, and keeping taught models' weights up to date."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.digits import DigitSet, Drawing, in_words
from digitpad.evaluation import are_right
from digitpad.gui.state.state import State
from digitpad.ink.lines import to_strokes
from digitpad.ink.preparation import centre_lines
from digitpad.library.lessons import Teaching
from digitpad.library.library import Change
from digitpad.model import Model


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
        self._running: tuple[str, Teaching | None] = "", None
        self._when_learnt: dict[str, Callable[[], None]] = {}  # by the taught model's key
        state.entries_changed.connect(self._bring_up_to_date)
        self._bring_up_to_date()

    def lesson(self, label: int) -> None:
        """Teach that the selected digit is `label`."""
        state = self.state
        if self.round is not None:
            state.say("During a guided round, draw the digit that is asked for and press Enter.")
        elif state.document.page.label is not None:
            state.say("A digit from a set is only for looking at. Draw your own to teach it.")
        elif drawing := self._selected(label):
            change = state.library.teach([drawing])
            self._announce(change, [drawing], f"Learnt: that is {in_words(label)}.")

    def teach_all(self) -> None:
        library = self.state.library
        change = library.teach_all()
        self._announce(change, list(library.drawings.values()), "Learnt all your drawings.")

    def undo(self) -> None:
        library = self.state.library
        if not library.history:
            self.state.say("There is no lesson or deletion to undo.")
            return
        name = library.history[-1].name
        library.undo()
        self.last_round = None
        self.round_changed.emit()
        self.state.say(f"Undid {name}.")

    def _selected(self, label: int) -> Drawing | None:
        if not (mark := self.state.document.mark):
            self.state.say("Draw a digit first.")
            return None
        return Drawing(mark.strokes or to_strokes(centre_lines(mark.digit[None])[0]), label)

    def _announce(
        self,
        change: Change,
        drawings: Sequence[Drawing],
        text: str,
        then: Callable[[Model], None] = lambda model: None,
    ) -> None:
        """Say `text`, and call `then`, once the model in use has learnt the drawings."""
        state, library, key = self.state, self.state.library, self.state.key

        def when_learnt() -> None:
            if library.history[-1:] == [change]:  # or Undo would take back something else
                model = library.entries[key].model
                state.say(text + _shortfall(model, drawings), can_undo=True)
                self.taught.emit()
                then(model)

        if state.is_training:
            state.say("Kept in “My drawings”. A model cannot be taught while it trains.", True)
        elif state.entry.is_stale:
            state.say("Learning…", can_undo=True)
            self._when_learnt[key] = when_learnt
        else:
            when_learnt()

    def _bring_up_to_date(self) -> None:
        """Run the teaching of one stale model, the one in use first. Its end starts the next."""
        library, jobs = self.state.library, self.state.jobs
        entries = {library.in_use: self.state.entry, **library.entries}
        stale = ((key, e.teaching) for key, e in entries.items() if e.is_stale)
        key, teaching = next(stale, ("", None))
        if (key, teaching) == self._running:
            return
        self._running = key, teaching
        jobs.cancel("teach")
        if teaching:
            jobs.start(teaching.run, partial(self._keep, key, teaching), slot="teach")

    def _keep(self, key: str, teaching: Teaching, taught: Model) -> None:
        library = self.state.library
        library.keep_weights(key, teaching, taught)
        entry = library.entries.get(key)
        if entry and not entry.is_stale and key in self._when_learnt:
            self._when_learnt.pop(key)()

    # The guided round

    def start_round(self) -> None:
        if self.round is not None:
            self.state.say("A round is under way. Draw the digit that is asked for, or finish.")
            return
        self.round = []
        self.state.document.clear()
        self.state.say("Draw each digit as you usually do. The model learns them at the end.")
        self.round_changed.emit()

    def next_in_round(self) -> None:
        document = self.state.document
        if self.round is None or not (drawing := self._selected(len(self.round))):
            return
        # All the ink is the digit that was asked for, even where it looks like two.
        self.round.append(replace(drawing, strokes=document.page.strokes or drawing.strokes))
        document.clear()
        if len(self.round) == 10:
            self.end_round()
        self.round_changed.emit()

    def end_round(self) -> None:
        """Finish, after ten digits or early, with whatever has been drawn."""
        drawings, self.round, before = self.round, None, self.state.model
        self.round_changed.emit()
        if not drawings:
            return

        def show(after: Model) -> None:
            self.last_round = Round(DigitSet.from_drawings("", drawings), before, after)
            self.round_changed.emit()
            self.state.view_wanted.emit("drawings")

        last = len(drawings) - 1
        text = f"Learnt your digits from 0 to {last}." if last else "Learnt your 0."
        self._announce(self.state.library.teach(drawings), drawings, text, show)


def _shortfall(model: Model, drawings: Sequence[Drawing]) -> str:
    """Lessons that contradict each other cannot all be learnt, and that must be said."""
    digits = DigitSet.from_drawings("", drawings)
    missed = np.sum(~are_right(model.outputs_on(digits), digits.labels, model.threshold))
    if not missed:
        return ""
    return f" But it still misreads {missed}: check “My drawings” for a wrong label."
