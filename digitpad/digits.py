"""A set of digits with their labels."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from digitpad import progress
from digitpad.errors import BadInput
from digitpad.ink import scans
from digitpad.ink.lines import POINTS, Array, Strokes, are_lines, from_strokes
from digitpad.ink.preparation import PREPARATIONS, centre_lines, prepare

NOT_A_DIGIT = 10
UNLABELLED = -1
SYMBOLS = "0123456789?"  # how each label is written

CHUNK = 256  # digits prepared at a time: few enough to stay in the processor's cache


def in_words(label: int) -> str:
    return "not a digit" if label == NOT_A_DIGIT else f"{'an' if label == 8 else 'a'} {label}"


def targets(labels: Array, output: str, dtype: type = np.float32) -> Array:
    """The wanted outputs y: a 1 for the true digit, and ten zeros for what is not a digit.

    Softmax outputs always add up to 1, so there what is not a digit is a tenth for each.
    """
    wanted: Array = np.eye(11, 10, dtype=dtype)
    wanted[NOT_A_DIGIT] = 0.1 if output == "softmax" else 0
    return wanted.take(labels, axis=0)


def _fingerprints(examples: Array) -> Array:
    """A hash of each digit's rough shape. Model files hold these, so the rule must not change."""
    if are_lines(examples):
        points = examples - examples.min(2, keepdims=True).astype(float)
        rough = np.rint(255 * points / (points.max((1, 2), keepdims=True) + 1e-9)).astype(np.uint8)
    else:
        # Eight greys at 20x20, from the lightest pixel to the darkest: the same for a scan
        # in any scale of numbers, and as the course has it.
        small = scans.shrink(examples)
        small = small - small.min((1, 2), keepdims=True)
        darkest = small.max((1, 2), keepdims=True) + 1e-12
        rough = np.rint(255 * small / darkest).astype(np.uint8) // 32
    # 48 bits fit exactly in a float64, which is what MATLAB and Octave keep numbers in.
    hashes = (hashlib.blake2b(each.tobytes(), digest_size=6).digest() for each in rough)
    return np.fromiter(map(int.from_bytes, hashes), np.int64)


@dataclass(frozen=True, eq=False)
class Drawing:
    strokes: Strokes
    label: int = UNLABELLED
    writer: str = ""


@dataclass(frozen=True, eq=False)
class DigitSet:
    name: str
    examples: Array = field(repr=False)  # scans or centre lines; see `digitpad.ink`
    labels: Array = field(repr=False)
    notes: tuple[str, ...] = ()  # what was skipped or put right while it was read
    source: str = ""  # the path or bundled name that opens it again
    turns: frozenset[str] = frozenset()  # "transpose" and "invert", if done to the file's images
    stated: frozenset[str] = frozenset()  # which of the two the user decided, instead of the gate
    writers: Array | None = field(default=None, repr=False)  # a name for each digit, or ""
    _kept: dict[str, Array] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def from_drawings(cls, name: str, drawings: Sequence[Drawing]) -> "DigitSet":
        lines = np.array([from_strokes(drawing.strokes) for drawing in drawings], np.float32)
        labels = np.array([drawing.label for drawing in drawings], np.int8)
        return cls(name, lines.reshape(-1, 2, POINTS), labels)

    @classmethod
    def joined(cls, sets: Sequence["DigitSet"]) -> "DigitSet":
        """Several sets as one. Sets of different kinds meet as centre lines."""
        is_one_kind = len({(s.examples.shape[1:], s.examples.dtype) for s in sets}) == 1
        examples = [s.examples if is_one_kind else s.lines(np.arange(len(s))) for s in sets]
        labels = np.concatenate([s.labels for s in sets])
        writers = None
        if any(s.writers is not None for s in sets):
            nobody = np.full(len(labels), "", object)
            writers = np.concatenate(
                [nobody[: len(s)] if s.writers is None else s.writers for s in sets]
            )
        name = " + ".join(s.name for s in sets)
        whole = cls(name, np.concatenate(examples), labels, writers=writers)
        if not is_one_kind:  # a scan that has become a centre line is still the same digit
            whole._kept["fingerprints"] = np.concatenate([s.fingerprints for s in sets])
            whole._kept["scans"] = np.concatenate([np.full(len(s), s.has_scans) for s in sets])
        return whole

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def is_labelled(self) -> bool:
        return bool(np.all(self.labels != UNLABELLED))

    @property
    def has_scans(self) -> bool:
        """Whether any of its digits is a scan, or was one until sets were joined."""
        return not are_lines(self.examples) or bool(np.any(self._kept.get("scans", False)))

    @property
    def counts(self) -> Array:
        """How many there are of each label, in the order of `SYMBOLS`."""
        return np.bincount(self.labels[self.labels != UNLABELLED], minlength=len(SYMBOLS))

    @property
    def fingerprints(self) -> Array:
        """For each digit, a number that follows from its content. They are kept."""
        if "fingerprints" not in self._kept:
            found = np.empty(len(self), np.int64)
            with progress.part():
                for rows in progress.chunks(len(self), CHUNK):
                    found[rows] = _fingerprints(self.examples[rows])
            self._kept["fingerprints"] = found
        return self._kept["fingerprints"]

    @property
    def rows_by_writer(self) -> dict[str, Array]:
        """The rows of each writer who is known, in order of name."""
        rows: dict[str, list[int]] = {}
        for row, writer in enumerate(() if self.writers is None else self.writers):
            rows.setdefault(writer, []).append(row)
        return {name: np.array(rows[name]) for name in sorted(rows, key=str.casefold) if name}

    def require_labels(self) -> None:
        if not self.is_labelled:
            raise BadInput(f"{self.name} lacks labels, so it can only be read.")

    def take(self, rows: Array | slice, name: str | None = None) -> "DigitSet":
        writers = None if self.writers is None else self.writers[rows]
        part = DigitSet(name or self.name, self.examples[rows], self.labels[rows], writers=writers)
        # What has been worked out is handed on. Centre lines are not: they are filled in later.
        part._kept.update((key, own[rows]) for key, own in [*self._kept.items()] if key != "lines")
        return part

    def transposed(self) -> "DigitSet":
        examples = self.examples
        return replace(self, examples=examples[:, ::-1] if are_lines(examples) else examples.mT)

    def inverted(self) -> "DigitSet":
        if are_lines(self.examples):
            return self
        return replace(self, examples=scans.inverted(self.examples))

    def flipped(self, how: str) -> "DigitSet":
        """The set after the user's "transpose" or "invert", which a run's command must repeat."""
        flipped = self.transposed() if how == "transpose" else self.inverted()
        return replace(flipped, turns=self.turns ^ {how}, stated=self.stated | {how})

    @property
    def storage_options(self) -> set[str]:
        """The options that tell a command how the file is stored, where the user had to."""
        return {f"--{how}" if how in self.turns else f"--no-{how}" for how in self.stated}

    def inputs(self, preparation: str) -> Array:
        """All the digits as rows of inputs, in float32. They are kept for the next call."""
        if preparation not in self._kept:
            x = np.empty((len(self), PREPARATIONS[preparation].inputs), np.float32)
            for rows in progress.chunks(len(self), CHUNK):
                x[rows] = prepare(self.examples[rows], preparation)
            self._kept[preparation] = x
        return self._kept[preparation]

    def exact_inputs(self, rows: slice, preparation: str) -> Array:
        """Some digits as rows of inputs, in float64."""
        if PREPARATIONS[preparation].is_float32 and preparation in self._kept:
            return self._kept[preparation][rows].astype(np.float64)
        return prepare(self.examples[rows], preparation).astype(np.float64, copy=False)

    def lines(self, rows: Array) -> Array:
        """The centre lines of some digits. Each scan is thinned when it is first asked for."""
        if are_lines(self.examples):
            return self.examples[rows]
        if "lines" not in self._kept:
            self._kept["lines"] = np.full((len(self), 2, POINTS), 255, np.uint8)
        lines = self._kept["lines"]
        new = np.unique(rows[lines[rows, -1, -1] == 255])
        for chunk in progress.chunks(len(new), 2 * CHUNK):
            lines[new[chunk]] = centre_lines(self.examples[new[chunk]])
        return lines[rows].astype(np.float32)
