"""Files of named arrays: numpy's .npz, and the .mat of MATLAB and Octave. Nothing is unpickled."""

import math
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from itertools import islice, takewhile
from pathlib import Path
from typing import IO, Any

import numpy as np

from digitpad import limits, progress
from digitpad.errors import BadInput
from digitpad.files.access import reading, text_lines, writing
from digitpad.network import Array

SUFFIXES = (".npz", ".mat")
_MATRIX = r"(global )?(float |bool |u?int\d+ )?matrix"  # Octave's names for arrays of numbers
_BYTES = {"char": "uint32", "logical": "uint8"}  # MATLAB's types that numpy names otherwise
_RESAVE = "load it in MATLAB or Octave, then run save('-v7', 'readable.mat')"


def read_variables(path: Path, limit: limits.Limit = limits.BYTES) -> dict[str, Array]:
    with reading(path, "an .npz or .mat file") as file:
        start = file.read(128)
        file.seek(0)
        if start.startswith(b"PK"):
            return _from_npz(file, limit)
        if start.startswith((b"\x89HDF", b"MATLAB 7.3")):
            raise BadInput(f"it is in the HDF5 (v7.3) format, which is not read; {_RESAVE}")
        if start.startswith(b"Octave-1-"):
            raise BadInput(f"it is in Octave's own binary format, which is not read; {_RESAVE}")
        if start.startswith(b"\x80"):
            raise BadInput("it is a pickle, which could run code and so is never opened")
        if start.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"#"):
            return _from_octave_text(file, limit)
        return _from_mat(file, start, limit)


def write_variables(path: Path, variables: Mapping[str, Any]) -> None:
    with writing(path) as file:
        if path.suffix.lower() == ".mat":
            import scipy.io  # slow to import, and the window opens without it

            scipy.io.savemat(file, variables, do_compression=True)
        else:
            np.savez(file, **variables)


def _check_shape(shape: tuple[int, ...]) -> None:
    if {400, 784} & set(shape) or shape[-2:] in ((20, 20), (28, 28)):
        limits.DIGITS.check(max(shape))


def _from_npz(file: IO[bytes], limit: limits.Limit) -> dict[str, Array]:
    variables = {}
    with zipfile.ZipFile(file) as archive:
        members = [m for m in archive.infolist() if m.filename.endswith(".npy")]
        limit.check(sum(member.file_size for member in members))
        for member in members:
            name = member.filename.removesuffix(".npy")
            with archive.open(member) as stream:
                is_first_version = np.lib.format.read_magic(stream) == (1, 0)
                if is_first_version:
                    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
                else:
                    shape, _, dtype = np.lib.format.read_array_header_2_0(stream)
                if dtype.hasobject:
                    raise BadInput(f"{name} holds pickled objects, which are never opened")
                _check_shape(shape)
                limit.check(math.prod(shape) * dtype.itemsize)
                stream.seek(0)
                variables[name] = np.lib.format.read_array(stream, allow_pickle=False)
    return variables


def _from_mat(file: IO[bytes], header: bytes, limit: limits.Limit) -> dict[str, Array]:
    import scipy.io

    wanted, size = [], 0
    with progress.part():
        if header[126:] == b"IM":
            _check_number_types(file)
        file.seek(0)
        for name, shape, kind in scipy.io.whosmat(file):
            if re.fullmatch(r"double|single|char|logical|u?int\d+", kind):
                _check_shape(shape)
                size += math.prod(shape) * np.dtype(_BYTES.get(kind, kind)).itemsize
                wanted.append(name)
    limit.check(size)
    file.seek(0)
    loaded = scipy.io.loadmat(file, variable_names=wanted)
    return {name: loaded[name] for name in wanted}


def _check_number_types(file: IO[bytes]) -> None:
    """scipy trusts the code that says what type a matrix's numbers are; a bad one crashes it."""
    file.seek(128)
    while len(tag := file.read(8)) == 8:
        kind, length = struct.unpack("<II", tag)
        end = file.tell() + length
        start = file.read(min(length, 4096))
        matrix = zlib.decompressobj().decompress(start, 4096)[8:] if kind == 15 else start
        flags, codes, at = struct.unpack_from("<I", matrix, 8)[0], [], 16
        for _ in ("shape", "name", "numbers") if 4 <= flags & 0xFF <= 15 else ():
            code, size = struct.unpack_from("<II", matrix, at)
            at += 8 if code >> 16 else 8 + -(-size // 8) * 8  # a short part shares its tag
            codes.append(code & 0xFFFF)
        if codes and flags & 0x800:
            raise BadInput("it holds complex numbers")
        if codes and codes[-1] not in (1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18):
            raise ValueError(f"number type {codes[-1]}")
        file.seek(end)


def _from_octave_text(file: IO[bytes], limit: limits.Limit) -> dict[str, Array]:
    """What Octave's plain `save` writes: comment lines on each variable, then its numbers."""
    variables: dict[str, Array] = {}
    lines = (line for _, line in text_lines(file))
    about: dict[str, str] = {}
    for line in lines:
        if not (found := re.match(r"# (\w+): (.*)", line)):
            continue
        about[found[1]] = found[2].strip()
        if found[1] == "length" and "string" in about["type"]:
            variables[about["name"]] = np.array([next(lines) if int(found[2]) else ""])
        elif found[1] in ("columns", "ndims") and re.fullmatch(_MATRIX, about["type"]):
            # A matrix of doubles comes row by row; others a number a line, down the columns.
            by_rows = found[1] == "columns"
            sides = (about["rows"], about["columns"]) if by_rows else next(lines).split()
            shape = tuple(map(int, sides))
            _check_shape(shape)
            limit.check(8 * (math.prod(shape) + sum(v.size for v in variables.values())))
            numbers = _numbers(about["name"], lines, math.prod(shape), shape[1] if by_rows else 1)
            variables[about["name"]] = numbers.reshape(shape, order="C" if by_rows else "F")
    return variables


def _numbers(name: str, lines: Iterator[str], count: int, a_line: int) -> Array:
    numbers = np.empty(count)
    for at in progress.chunks(count, max(1, 50_000 // (a_line or 1)) * (a_line or 1)):
        rows = takewhile(lambda line: line[0] != "#", islice(lines, (at.stop - at.start) // a_line))
        words = " ".join(rows).replace("NA", "nan").split()
        if len(words) != at.stop - at.start:
            raise BadInput(
                f"{name} is cut short near row {(at.start + len(words)) // a_line + 1:,}"
            )
        numbers[at] = words
    return numbers
