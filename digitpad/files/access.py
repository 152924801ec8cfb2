"""Opening a file to read or to write, so that nothing is lost and every error names it."""

import gzip
import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from digitpad import limits, progress
from digitpad.errors import BadInput, Cancelled, FileError

GZIP = b"\x1f\x8b"


@contextmanager
def blaming(path: Path, kind: str) -> Iterator[None]:
    """Turn whatever goes wrong inside into one sentence about `path`, which should be a `kind`."""
    try:
        yield
    except (Cancelled, FileError):
        raise
    except BadInput as error:
        raise FileError(f"{path}: {str(error).rstrip('.')}.") from error
    except MemoryError as error:
        raise FileError(f"{path}: there is not enough memory to open it.") from error
    except Exception as error:  # the libraries raise a dozen types on damaged files
        if isinstance(error, OSError) and error.filename and error.strerror:
            raise FileError(f"{path}: {error.strerror.lower()}.") from error
        raise FileError(f"{path}: it is cut short or damaged, or is not {kind}.") from error


class _Watched(io.FileIO):
    """A file that reports how far it has been read, so that any reader can be cancelled."""

    def readinto(self, buffer: Any) -> int | None:
        progress.report(self.tell() / (os.fstat(self.fileno()).st_size or 1))
        return super().readinto(memoryview(buffer).cast("B")[: 1 << 22])


@contextmanager
def reading(path: Path, kind: str) -> Iterator[IO[bytes]]:
    """A file's bytes, unpacked if it is gzipped."""
    with blaming(path, kind), io.BufferedReader(_Watched(path), 1 << 16) as packed:
        limits.BYTES.check(path.stat().st_size)
        file = cast(IO[bytes], packed)
        if packed.peek(2).startswith(GZIP):
            file = cast(IO[bytes], gzip.GzipFile(fileobj=packed))
        start = file.read(4096).lstrip().lower()
        file.seek(0)
        if not start:
            raise BadInput("it is empty")
        if start.startswith((b"<!doctype html", b"<html", b"<?xml")):
            raise BadInput(f"it is a web page, not {kind}; download the file itself")
        if start.startswith(b"version https://git-lfs"):
            raise BadInput(f"it is a Git LFS pointer, not {kind}; download the file itself")
        yield file


def text_lines(file: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number."""
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace")
    total = 0
    try:
        for number, line in enumerate(iter(lambda: text.readline(limits.LINE.most + 1), ""), 1):
            total += len(line)
            limits.LINE.check(len(line))
            limits.BYTES.check(total)
            if not line.isspace():
                yield number, line.rstrip("\n")
    finally:
        if not file.closed:
            text.detach()  # or it would close the file


def check_rows(file: IO[bytes]) -> None:
    """Refuse too many rows of digits by counting them, which is far quicker than reading them."""
    with progress.part():
        rows = (line for _, line in text_lines(file) if line[:50].strip(' ,;|"\t'))
        for count, _ in enumerate(rows):  # from 0, to allow for a header
            limits.DIGITS.check(count)
    file.seek(0)


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes `path`'s place only once it is whole and on the disk."""
    target = path.resolve()  # a link is written through, not replaced
    draft = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        check_writable(path)
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            if draft.exists():
                draft.unlink()
    except OSError as error:
        raise _not_saved(path, (error.strerror or str(error)).lower()) from error


def check_writable(path: Path) -> None:
    """Raise now what can be foreseen, before long work whose result would have nowhere to go."""
    folder = path.resolve().parent
    if not folder.is_dir():
        raise _not_saved(path, "its folder does not exist")
    if path.is_dir():
        raise _not_saved(path, "it is a folder")
    if not os.access(folder, os.W_OK):
        raise _not_saved(path, "its folder is read-only")
    if path.exists() and not os.access(path, os.W_OK):
        raise _not_saved(path, "it is read-only")


def _not_saved(path: Path, cause: str) -> FileError:
    kept = ", so the earlier file is as it was" if os.path.isfile(path) else ""
    return FileError(f"{path} could not be saved: {cause}{kept}.")
