"""Download CIFAR-10."""

import io
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pixlearn.datasets.cifar10 import batches
from pixlearn.datasets.cifar10.batches import Keep
from pixlearn.datasets.cifar10.copies import read_copy

if TYPE_CHECKING:
    from obstore.store import ClientConfig, RetryConfig

CLIENT: "ClientConfig" = {"connect_timeout": "3s", "read_timeout": "20s", "timeout": "1day"}
# A busy server (429, 5xx) or a broken connection is tried again, from where the file stopped.
RETRIES: "RetryConfig" = {
    "max_retries": 4,
    "backoff": {"init_backoff": timedelta(seconds=0.5)},
    "retry_timeout": timedelta(days=1),
}


@dataclass(frozen=True)
class Source:
    """A place to download from: its address, its files, and the function that reads them."""

    url: str
    filenames: tuple[str, ...]
    read: Callable[[list[Path], Keep], None]

    def download(self, folder: Path, keep: Keep) -> None:
        """Save the files in `folder` and pass all six batches to `keep`, or raise OSError."""
        from obstore.exceptions import BaseError
        from obstore.store import HTTPStore
        from tqdm import tqdm

        print(f"Downloading CIFAR-10 from {self.url}", file=sys.stderr)
        store = HTTPStore(self.url, client_options=CLIENT, retry_config=RETRIES)
        try:
            for name in self.filenames:
                response = store.get(name)
                with (
                    (folder / name).open("wb") as file,
                    tqdm(total=response.meta["size"], unit="B", unit_scale=True) as bar,
                ):
                    for chunk in response.stream(min_chunk_size=2**16):
                        bar.update(file.write(chunk))
        except (BaseError, FileNotFoundError) as error:
            raise OSError(str(error).splitlines()[0]) from error  # the rest is a stack of causes
        self.read([folder / name for name in self.filenames], keep)


def read_parquet(files: list[Path], keep: Keep) -> None:
    """Read tables of PNG images and labels. They hold whole batches, but not in order."""
    missing = set(batches.DIGESTS)
    for file in files:
        for block in batched(_read_records(file), batches.RECORDS):
            batch = b"".join(block)
            name = batches.identify(batch)
            keep(name, 0, np.frombuffer(batch, np.uint8).reshape(-1, batches.RECORD_BYTES))
            missing.discard(name)
    if missing:
        raise OSError(f"{min(missing)} is missing")


def _read_records(file: Path) -> Iterator[bytes]:
    """Yield each row of a table as a record: its label, then its three colour planes."""
    from arro3 import io as arrow
    from PIL import Image

    try:
        for rows in arrow.read_parquet(file):
            for png, label in zip(rows["img"].to_pylist(), rows["label"].to_pylist(), strict=True):
                with Image.open(io.BytesIO(png["bytes"]), formats=["PNG"]) as image:
                    yield bytes([label]) + np.asarray(image).transpose(2, 0, 1).tobytes()
    except (GeneratorExit, KeyboardInterrupt, MemoryError, SystemExit):
        raise
    except BaseException as error:  # the reader reports a damaged file by a Rust panic
        raise OSError(f"{file.name} is not a table of CIFAR-10's images") from error


SOURCES = (
    Source(
        "https://huggingface.co/datasets/uoft-cs/cifar10/resolve/"
        "0b2714987fa478483af9968de7c934580d0bb9a2/plain_text",
        ("train-00000-of-00001.parquet", "test-00000-of-00001.parquet"),
        read_parquet,
    ),
    Source(
        "https://www.cs.toronto.edu/~kriz",
        ("cifar-10-binary.tar.gz",),
        lambda files, keep: read_copy(files[0], keep),
    ),
)
