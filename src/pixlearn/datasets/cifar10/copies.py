"""Find and read the forms in which CIFAR-10 is published: two archives and their folders."""

import io
import pickle
import tarfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from pixlearn.datasets.cifar10 import batches
from pixlearn.datasets.cifar10.batches import Keep

BINARY_FOLDER = "cifar-10-batches-bin"
NAMES = (BINARY_FOLDER, "cifar-10-batches-py", "cifar-10-binary.tar.gz", "cifar-10-python.tar.gz")
_LARGEST_MEMBER = 64 * 2**20  # twice a real batch


def find_copies(path: Path) -> list[Path]:
    """List what may be a copy of CIFAR-10, at `path` or directly inside it, quickest first."""
    return [path] if is_copy(path) else [path / name for name in NAMES if is_copy(path / name)]


def is_copy(path: Path) -> bool:
    """Say whether `path` is a file, which may be an archive, or a folder that holds a batch."""
    return path.is_file() or any(_batch_file(path, name) for name in batches.DIGESTS)


def read_copy(copy: Path, keep: Keep) -> None:
    """Pass all six batches of a folder or an archive to `keep`, or raise OSError."""
    if copy.is_dir():
        _read_folder(copy, keep)
    else:
        _read_archive(copy, keep)


def _batch_file(folder: Path, name: str) -> Path | None:
    return next((file for file in (folder / f"{name}.bin", folder / name) if file.is_file()), None)


def _read_folder(folder: Path, keep: Keep) -> None:
    def read(name: str) -> None:
        file = _batch_file(folder, name)
        if file is None:
            raise OSError(f"{name} is missing")
        with file.open("rb") as stream:
            _read_file(file.name, stream, keep)

    with ThreadPoolExecutor(3) as pool:  # reading, hashing and copying all release the GIL
        list(pool.map(read, batches.DIGESTS))


def _read_archive(file: Path, keep: Keep) -> None:
    """Read members straight from the archive. Nothing is unpacked, so their paths do not matter."""
    missing = set(batches.DIGESTS)
    try:
        with tarfile.open(file) as archive:
            for member in archive:
                if member.size > _LARGEST_MEMBER:
                    raise OSError(f"{member.name} is far larger than a batch of CIFAR-10")
                path = PurePosixPath(member.name)
                if path.stem in missing and member.isfile():
                    _read_file(path.name, archive.extractfile(member), keep)  # type: ignore[arg-type]
                    missing.remove(path.stem)
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise OSError("not a complete .tar.gz archive") from error
    if missing:
        raise OSError(f"{min(missing)} is missing")


def _read_file(filename: str, stream: IO[bytes], keep: Keep) -> None:
    if not filename.endswith(".bin"):
        stream = io.BytesIO(_unpickle(filename, stream))
    batches.read_batch(filename.removesuffix(".bin"), stream, keep)


class _Inert:
    """Stands in for every class and function that a pickle names, and only holds its data."""

    def __init__(self, *arguments: Any) -> None:
        pass

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _InertUnpickler(pickle.Unpickler):
    """Reads a pickle without importing or calling anything that it names, NumPy included."""

    def find_class(self, module: str, name: str) -> type:
        return type(name, (_Inert,), {})  # a new class each time, as a pickle can alter one


def _unpickle(name: str, stream: IO[bytes]) -> bytes:
    """Turn a batch of the Python version, a pickled dictionary, into records."""
    try:
        batch = _InertUnpickler(stream, encoding="bytes").load()
        _version, shape, _dtype, by_column, pixels = batch[b"data"].state
        planes = np.frombuffer(pixels, np.uint8).reshape(shape, order="F" if by_column else "C")
        return np.column_stack([np.array(batch[b"labels"], np.uint8), planes]).tobytes()
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise OSError(f"{name} is not a pickled batch of CIFAR-10") from error
