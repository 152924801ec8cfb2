"""Nothing lost, nothing run: broken files, failing saves and input past the limits."""

import gzip
import os
import pickle
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import zipfile
import zlib
from pathlib import Path

import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
from PIL import Image

import digitpad
from digitpad.digits import Drawing
from digitpad.errors import FileError
from digitpad.files.strokes import write_drawings
from tools.hands import painted, styled


@pytest.fixture(scope="module")
def samples(tmp_path_factory, few, models):
    folder, x, y = (
        tmp_path_factory.mktemp("samples"),
        few.examples[:4].reshape(4, 784),
        few.labels[:4],
    )
    for suffix in ("npz", "mat"):
        digitpad.save_model(models["none"], folder / f"model.{suffix}")
    np.savez_compressed(folder / "set.npz", X=x, y=y)
    scipy.io.savemat(folder / "set.mat", {"X": x, "y": y})
    np.savetxt(folder / "set.csv", np.c_[y, x], "%d", ",")
    header = "Created by Octave\nname: X\ntype: matrix\nrows: 4\ncolumns: 784"
    np.savetxt(folder / "text.mat", x, "%d", header=header)
    (folder / "images-idx3-ubyte").write_bytes(struct.pack(">4I", 0x803, 4, 28, 28) + x.tobytes())
    write_drawings(folder / "set.jsonl", [Drawing(styled("4 open"), 4)] * 2)
    for suffix in ("png", "jpg", "bmp", "webp"):
        Image.fromarray(painted(styled("4 open"), 4, 40)[..., 0]).save(folder / f"4.{suffix}")
    with h5py.File(folder / "set.h5", "w") as file:
        file["train/data"], file["train/target"] = x, y
    np.save(folder / "set.npy", np.c_[y, x])
    for name, members in (("table.zip", ["set.csv"]), ("pictures.zip", ["4.png", "4.bmp"])):
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member in members:
                archive.write(folder / member, f"top/{member}")
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        archive.write(folder / "set.jsonl", "ann/my-drawings.jsonl")
    pictures = [{"bytes": (folder / "4.png").read_bytes(), "path": None}] * 2
    pq.write_table(pa.table({"image": pictures, "label": [4, 4]}), folder / "pictures.parquet")
    pq.write_table(pa.table({"pixels": x.tolist(), "label": y}), folder / "lists.parquet")
    return folder


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "name",
    [
        *"model.npz model.mat set.npz set.mat text.mat set.csv set.jsonl".split(),
        *"images-idx3-ubyte 4.png 4.jpg 4.bmp 4.webp".split(),
        *"set.h5 set.npy table.zip pictures.zip class.zip pictures.parquet lists.parquet".split(),
    ],
)
def test_a_cut_or_altered_file_opens_or_is_named(samples, tmp_path, name):
    load = digitpad.load_model if name.startswith("model") else digitpad.read
    whole, path, rng = (samples / name).read_bytes(), tmp_path / name, np.random.default_rng(0)
    assert load(samples / name)
    refusals = 0
    for trial in range(int(os.environ.get("DIGITPAD_FUZZ", 45))):
        content = np.frombuffer(whole, "B").copy()
        # Headers are short, and hold most of what can go wrong.
        content[rng.integers(min(len(whole), (260, 10**9)[trial % 2]), size=3)] = rng.integers(
            256, size=3
        )
        path.write_bytes(content.tobytes() if trial % 3 else whole[: rng.integers(len(whole))])
        try:
            load(path)
        except FileError as error:
            assert name in str(error) and "\n" not in str(error)
            refusals += 1
    assert refusals > 5


@pytest.mark.parametrize(
    "name", "a.gz a.mat a.npz a.csv a.jsonl a.png a-ubyte a.npy a.zip a.parquet".split()
)
@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"<!DOCTYPE html><p>404", "web page"), (None, "no such")],
)
def test_what_is_no_data_at_all(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(FileError, match=f"{name}: .*{cause}"):
        digitpad.load_data(tmp_path / name)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_pickle_is_never_run(tmp_path):
    trap = Trap(tmp_path / "ran")
    (tmp_path / "a.pkl.gz").write_bytes(gzip.compress(pickle.dumps(trap)))
    np.savez(tmp_path / "a.npz", X=np.array([trap]), Theta1=np.array([trap]))
    for name in ("a.pkl.gz", "a.npz"):
        for load in (digitpad.load_model, digitpad.load_data):
            with pytest.raises(FileError, match="pickle"):
                load(tmp_path / name)
    np.save(tmp_path / "X.npy", np.array([trap]))
    with pytest.raises(FileError, match="pickle"):
        digitpad.load_data(tmp_path / "X.npy")
    assert not trap.path.exists()


def huge_png(path):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = struct.pack(">IIBBBBB", 60_000, 60_000, 8, 0, 0, 0, 0)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", b"x"))


def huge_npz(path):
    with zipfile.ZipFile(path, "w") as archive, archive.open("X.npy", "w") as member:
        header = {"descr": "<f8", "fortran_order": False, "shape": (900_000, 784)}
        np.lib.format.write_array_header_1_0(member, header)


def huge_npy(path):
    with path.open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (900_000, 784)}
        np.lib.format.write_array_header_1_0(file, header)


def huge_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("train.csv", "0")
        archive.filelist[0].file_size = 4_000_000_000


HUGE = {
    "a.npy": huge_npy,
    "a.zip": huge_zip,
    "a.parquet": lambda path: pq.write_table(pa.table({"label": np.zeros(10**6 + 1, "B")}), path),
    "a.png": huge_png,
    "a.npz": huge_npz,
    "a-ubyte": lambda path: path.write_bytes(struct.pack(">4I", 0x803, 50_000_000, 28, 28)),
    "a.mat": lambda path: path.write_text(
        "# name: X\n# type: matrix\n# rows: 9000000\n# columns: 400\n"
    ),
    "a.jsonl": lambda path: path.write_text('{"strokes": [[' + "[1, 2], " * 300_000 + "[1, 2]]]}"),
    "line.csv.gz": lambda path: path.write_bytes(gzip.compress(b"0," * 10**6) * 2000),
    "rows.csv.gz": lambda path: path.write_bytes(
        gzip.compress((b"0," * 400 + b"0\n") * 10**4) * 110
    ),
}


@pytest.mark.parametrize("name", HUGE)
def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path, python, name):
    HUGE[name](tmp_path / name)
    done = python(
        "import resource; resource.setrlimit(resource.RLIMIT_DATA, (350_000_000,) * 2)\n"
        "from digitpad.__main__ import main; main()",
        *("read", tmp_path / name),
    )
    assert done.returncode == 1
    assert name in done.stderr and "more than the limit" in done.stderr


SAVING = """
import os, resource, signal, sys, digitpad, scipy.io
model, save = digitpad.load_model(), digitpad.save_model
{}
try:
    save(model, sys.argv[1])
except digitpad.DigitpadError as error:
    print(error)
"""


@pytest.mark.parametrize("name", ["m.npz", "m.mat"])
def test_a_write_that_runs_out_of_room_leaves_the_earlier_file(tmp_path, python, name):
    (tmp_path / name).write_bytes(b"earlier")
    done = python(
        SAVING.format("resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))"), tmp_path / name
    )
    assert "could not be saved" in done.stdout and "earlier file is as it was" in done.stdout
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [(name, b"earlier")]


def test_a_read_only_folder_leaves_the_earlier_file(python):
    folder = Path(tempfile.mkdtemp())
    (folder / "m.npz").write_bytes(b"earlier")
    folder.chmod(0o555)
    try:  # root may write anywhere, so it becomes somebody else first
        done = python(SAVING.format("os.getuid() or os.setuid(65534)"), folder / "m.npz")
        assert "its folder is read-only" in done.stdout
        assert (folder / "m.npz").read_bytes() == b"earlier"
    finally:
        folder.chmod(0o755)
        shutil.rmtree(folder)


def test_a_kill_during_a_save_leaves_a_whole_file(tmp_path, models):
    path = tmp_path / "m.mat"
    digitpad.save_model(models["wide"], path)
    code = "import sys, digitpad as d; m = d.load_model(sys.argv[1])\n"
    code += "while True: d.save_model(m, sys.argv[1])"
    for _ in range(3):
        with subprocess.Popen([sys.executable, "-c", code, path]) as saver:
            earlier = set(tmp_path.iterdir())
            while set(tmp_path.iterdir()) == earlier and saver.poll() is None:
                time.sleep(0.001)
            saver.kill()
        assert np.array_equal(digitpad.load_model(path).thetas[0], models["wide"].thetas[0])
