"""The gate that every set of digits passes, whatever file it came from.

Files do not say where their labels are, what they call zero, or which way their images lie.
A reader hands over each way its file could be meant. The shipped model reads a sample of
each, and the arrangement in which pixels and labels agree best is kept, with a note on
whatever was not as usual.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from digitpad import progress
from digitpad.digits import NOT_A_DIGIT, UNLABELLED, DigitSet
from digitpad.errors import BadInput
from digitpad.files.models import shipped
from digitpad.ink import scans
from digitpad.model import Model
from digitpad.network import Array

SAMPLE = 400
MANY = 20  # fewer digits than this can mislead by chance
AGREED = 0.6  # the share of labels that the model must confirm; it confirms 0.1 by chance

INVERTED = "Its ink was dark on light, and has been inverted."
TRANSPOSED = "Its images lay on their side, and have been transposed."
BY_ROWS = "Its images run by rows, unlike the course's, and have been read that way."
SHIFTED = {
    -1: "Its labels were the digit plus one, and have been lowered by one.",
    +1: "Its labels counted from the digit 1, with zero last, and have been put in order.",
}


# What `strict` says instead of putting it right.
IS_DARK = "Its ink is dark on light, unlike the course's, and has been left so."
IS_TURNED = "Its pixels are not in the course's order: its images lie on their side."
IS_SHIFTED = "Its labels are not the course's: each is one off from the digit in its image."
HAS_ZERO = "Its labels are not the course's: it calls zero 0, and the course calls it 10."


class Habits(NamedTuple):
    """How the course would take a file of this shape."""

    by_columns: bool = False
    shift: int = 0
    misnames_zero: bool = False


class Candidate(NamedTuple):
    """One way in which a file could be meant."""

    digits: DigitSet
    labels_in: str = ""  # such as "the last column", if they had to be looked for
    stored: DigitSet | None = None  # with the file's own pixels, if it has numbers for them
    habits: Habits = Habits()


@dataclass(frozen=True)
class Offer:
    """What a reader hands to the gate."""

    candidates: Sequence[Candidate]  # the likeliest first
    by_columns: bool = False  # the format's habit
    is_fixed: bool = False  # the format leaves nothing open
    # Numbers that may be labels or anything else, and so count only if the model confirms them.
    hunches: Sequence[Candidate] = ()
    notes: tuple[str, ...] = ()


class Trial(NamedTuple):
    """An arrangement, and what the shipped model made of it."""

    candidate: Candidate
    transposed: bool
    shift: int  # added to each label
    agreed: float  # the share of labels that the model confirms
    merit: float


def admit(offer: Offer, strict: bool = False) -> DigitSet:
    """The set as it was meant or, if `strict`, as the course would take it, with what is amiss."""
    if offer.is_fixed:
        digits = _as_it_is(offer.candidates[0].digits)
    else:
        best, doubts = _with_hunches(_judged(offer.candidates, offer.by_columns), offer)
        if best.agreed < AGREED:
            _refuse_if_ambiguous(offer.candidates)
        digits = _as_the_course_would(best) if strict else _put_right(best, offer.by_columns)
        digits = replace(digits, notes=(*digits.notes, *doubts))
    return replace(digits, notes=(*offer.notes, *digits.notes))


def _judged(candidates: Sequence[Candidate], by_columns: bool) -> Trial:
    best = _best_trial(shipped("pad"), candidates, by_columns)
    if best.agreed < AGREED and len(best.candidate.digits) >= MANY:
        # Heavy grain blinds the pad's model, and hardly troubles the course's.
        second = _best_trial(shipped("course"), candidates, by_columns)
        best = second if second.agreed >= AGREED else best
    return best


def _with_hunches(best: Trial, offer: Offer) -> tuple[Trial, list[str]]:
    """A hunch stands in for labels that are missing, or that many digits speak against."""
    digits = best.candidate.digits
    if not offer.hunches or (digits.is_labelled and (best.agreed >= AGREED or len(digits) < MANY)):
        return best, []
    hunch = _judged(offer.hunches, offer.by_columns)
    if hunch.agreed >= AGREED:
        return hunch, []
    if digits.is_labelled:
        return best, []
    _refuse_if_ambiguous(offer.hunches)
    return best, [
        f"It has been given no labels, since {hunch.candidate.labels_in} agrees with only "
        f"{hunch.agreed:.0%} of its images. Folders named 0 to 9 would leave no doubt."
    ]


def _put_right(best: Trial, by_columns: bool) -> DigitSet:
    digits, labels_in, *_ = best.candidate
    notes = list(digits.notes)
    if labels_in:
        notes.append(f"Its labels were taken from {labels_in}.")
    if best.shift:
        digits = replace(digits, labels=_shifted(digits.labels, best.shift))
        notes.append(SHIFTED[best.shift])
    if best.transposed:
        digits = replace(digits.transposed(), turns=digits.turns | {"transpose"})
    if best.transposed != by_columns:
        notes.append(TRANSPOSED if best.transposed else BY_ROWS)
    return replace(digits, notes=(*notes, *_doubts(digits, best.agreed, fewest=5)))


def _as_the_course_would(best: Trial) -> DigitSet:
    """The file as it stands. The model only serves to tell where that is not the course's way."""
    meant, labels_in, stored, habits = best.candidate
    digits = _unscaled(stored, meant) if stored else meant
    notes = list(digits.notes)
    if labels_in:
        notes.append(f"Its labels were taken from {labels_in}.")
    if habits.by_columns:
        digits = replace(digits.transposed(), turns=digits.turns | {"transpose"})
    if habits.shift:
        digits = replace(digits, labels=_shifted(digits.labels, habits.shift))
    if best.agreed >= AGREED and best.transposed != habits.by_columns:
        notes.append(IS_TURNED)
    if best.agreed >= AGREED and best.shift != habits.shift:
        notes.append(IS_SHIFTED)
    if habits.misnames_zero:
        notes.append(HAS_ZERO)
    return replace(digits, notes=(*notes, *_doubts(digits, best.agreed, fewest=5)))


def _unscaled(stored: DigitSet, meant: DigitSet) -> DigitSet:
    """A file's own pixels, taken to run from 0 to 1 or, if they go well past that, to 255."""
    x = stored.examples
    if x.shape[1] not in scans.SIDES:
        side = x.shape[1]
        raise BadInput(f"its images are {side}x{side}, and not the course's 20x20 or MNIST's 28x28")
    if meant.notes == stored.notes:  # nothing had to be put right
        return meant
    other = "Its pixels are not on the course's scale, with paper 0 and ink 1, and are left so."
    note = IS_DARK if "invert" in meant.turns else other
    x = x / np.float32(255 if x.max() > 20 else 1)
    return replace(stored, examples=x, notes=(*stored.notes, note))


def _as_it_is(digits: DigitSet) -> DigitSet:
    """For a format that leaves nothing open: only say if pixels and labels disagree."""
    as_it_is = next(_trials(shipped(), Candidate(digits), by_columns=False, handicap=0))
    # A handful of drawings are often lessons, kept just because the model misread them.
    return replace(digits, notes=(*digits.notes, *_doubts(digits, as_it_is.agreed, fewest=MANY)))


def as_stated(digits: DigitSet, transpose: bool | None, invert: bool | None) -> DigitSet:
    """Replace the guesses by what the user says of the file. None leaves a guess standing."""
    guesses = {"transpose": (TRANSPOSED, BY_ROWS, IS_TURNED), "invert": (INVERTED, IS_DARK)}
    for how, is_so in (("transpose", transpose), ("invert", invert)):
        if is_so is None:
            continue
        if is_so != (how in digits.turns):
            digits = digits.flipped(how)
        notes = tuple(note for note in digits.notes if note not in guesses[how])
        digits = replace(digits, notes=notes, stated=digits.stated | {how})
    return digits


def sample_of(rows: Array) -> Array:
    """Some of `rows`, from all through them. Even steps could keep meeting the same digit."""
    return rows[np.sort(np.random.default_rng(0).permutation(len(rows))[:SAMPLE])]


def _best_trial(judge: Model, candidates: Sequence[Candidate], by_columns: bool) -> Trial:
    trials = (
        trial
        for place, candidate in enumerate(candidates)
        for trial in _trials(judge, candidate, by_columns, handicap=0.1 if place else 0)
    )
    return max(trials, key=lambda trial: trial.merit)


def _trials(
    judge: Model, candidate: Candidate, by_columns: bool, handicap: float
) -> Iterator[Trial]:
    """Each orientation with each way of counting, the usual first.

    An arrangement's merit is how sure the model is of the images, plus how sure it is of
    their labels. An unusual one starts behind, and further so the fewer digits speak for it.
    """
    digits = candidate.digits
    sample = digits.take(sample_of(np.flatnonzero(digits.labels != NOT_A_DIGIT)))
    count = len(sample)
    if not count:
        yield Trial(candidate, by_columns, 0, 1.0, -handicap)
        return
    # A few digits with one label may be just those that the model takes for their neighbour.
    may_shift = sample.is_labelled and (count >= MANY or np.ptp(sample.labels) > 0)
    for transposed in (by_columns, not by_columns):
        with progress.part():
            outputs = judge.outputs_on(sample.transposed() if transposed else sample)
        guesses = outputs.argmax(1)
        for shift in (0, *SHIFTED) if may_shift else (0,):
            labels = np.where(sample.labels == UNLABELLED, guesses, _shifted(sample.labels, shift))
            agreed = float(np.mean(labels == guesses))
            merit = outputs.max(1).mean() + outputs[range(count), labels].mean() - handicap
            if transposed != by_columns:
                merit -= 0.2 + 0.8 / count
            if shift:
                merit -= 0.3 + 0.8 / count
            if not shift or agreed >= AGREED:
                yield Trial(candidate, transposed, shift, agreed, float(merit))


def _shifted(labels: Array, shift: int) -> Array:
    return np.where(labels == NOT_A_DIGIT, labels, (labels + shift) % 10)


def _refuse_if_ambiguous(candidates: Sequence[Candidate]) -> None:
    places = [place for digits, place, *_ in candidates if place and np.ptp(digits.labels)]
    if len(places) > 1:
        raise BadInput(
            f"its labels could be in {' or in '.join(places)}, and neither agrees with its "
            "images; keep only the right ones"
        )


def _doubts(digits: DigitSet, agreed: float, fewest: int) -> list[str]:
    if agreed >= AGREED or len(digits) < fewest:
        return []
    return [
        f"The shipped model agrees with only {agreed:.0%} of its labels. "
        "They have been taken as they are."
    ]
