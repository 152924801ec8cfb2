"""The user's data folder: their drawings, every model they trained, and where they left off.

Each drawing and each model is a file of its own with a name nobody else picks, so two
copies of the app never write over each other's work, and damage costs one file at most.
"""

import json
import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from digitpad.digits import UNLABELLED, Drawing
from digitpad.errors import BadInput, FileError
from digitpad.files import strokes
from digitpad.files.access import blaming, writing
from digitpad.files.models import load_model, save_model
from digitpad.model import Model

VERSION = 1

T = TypeVar("T")


def new_key() -> str:
    """A name for a stored thing. Later ones sort after earlier ones."""
    return f"{time.time_ns():020d}-{os.urandom(3).hex()}"


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        usual = os.environ.get("DIGITPAD_HOME") or platformdirs.user_data_dir("digitpad", False)
        self.folder = folder or Path(usual)
        self.complaints: list[str] = []  # about files that could not be read
        self.unsaved: set[str] = set()  # the keys of drawings and models that could not be written

    def path(self, *parts: str) -> Path:
        """A place to write to, with its folder made."""
        path = self.folder.joinpath(*parts)
        with blaming(path.parent, "a folder"):
            path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def drawings(self) -> dict[str, Drawing]:
        def load(path: Path) -> Drawing:
            with blaming(path, "a drawing"):
                drawing = strokes.from_json(self._read_json(path))
                if not drawing.strokes or drawing.label == UNLABELLED:
                    raise BadInput("it lacks its ink or its label")
                return drawing

        return self._load_each(self.folder.glob("drawings/*.json"), load)

    def keep_drawing(self, key: str, drawing: Drawing) -> None:
        self.unsaved.add(key)
        self._write_json(self.path("drawings", f"{key}.json"), strokes.to_json(drawing))
        self.unsaved.discard(key)

    def delete_drawing(self, key: str) -> None:
        self._delete("drawings", f"{key}.json")

    def models(self, pattern: str = "*") -> dict[str, Model]:
        return self._load_each(self.folder.glob(f"models/{pattern}.npz"), load_model)

    def keep_model(self, key: str, model: Model, folder: str = "models") -> None:
        self.unsaved.add(key)
        save_model(model, self.path(folder, f"{key}.npz"), whole_paths=True)
        self.unsaved.discard(key)

    def delete_model(self, key: str) -> None:
        self._delete("models", f"{key}.npz")
        for suffix in (".npz", ".jsonl"):
            self._delete("inputs", key + suffix)

    def note(self, name: str, parse: Callable[[dict[str, Any]], T]) -> T | None:
        """A small JSON file, such as the session, as `parse` understands it."""

        def load(path: Path) -> T:
            with blaming(path, "a file of digitpad's"):
                return parse(self._read_json(path))

        return next(iter(self._load_each(self.folder.glob(f"{name}.json"), load).values()), None)

    def keep_note(self, name: str, content: dict[str, Any]) -> None:
        self._write_json(self.path(f"{name}.json"), content)

    def delete_note(self, name: str) -> None:
        self._delete(f"{name}.json")

    def _read_json(self, path: Path) -> Any:
        content = json.loads(path.read_bytes())
        if content["version"] > VERSION:
            raise BadInput("it is from a newer digitpad; please upgrade")
        return content

    def _write_json(self, path: Path, content: dict[str, Any]) -> None:
        with writing(path) as file:
            file.write(json.dumps({"version": VERSION, **content}).encode())

    def _delete(self, *parts: str) -> None:
        path = self.folder.joinpath(*parts)
        self.unsaved.discard(path.stem)
        with blaming(path, "a file"):
            path.unlink(missing_ok=True)

    def _load_each(self, paths: Iterable[Path], load: Callable[[Path], T]) -> dict[str, T]:
        loaded = {}
        for path in sorted(paths):
            try:
                loaded[path.stem] = load(path)
            except FileError as error:
                if path.exists():  # or another copy of the app has just deleted it
                    self.complaints.append(f"{error} {self._set_aside(path, error)}")
        return loaded

    def _set_aside(self, path: Path, error: FileError) -> str:
        # A newer version's drawing or model is not damaged; that version will want it back.
        if "newer digitpad" in str(error) and path.parent != self.folder:
            return "It was left as it is."
        try:
            aside = path.rename(self.path("damaged", f"{new_key()}-{path.name}"))
        except (OSError, FileError):
            return "It was left as it is."
        return f"It was set aside in {aside.parent}; everything else is kept."
