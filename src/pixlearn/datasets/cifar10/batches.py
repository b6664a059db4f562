"""The six batches of CIFAR-10, and how to tell that one is genuine.

A batch is 10,000 records. A record is one label byte, then the red, green and blue planes of a
32×32 image. Whatever form the data comes in, it is put in this one and checked by its SHA-256.
"""

import hashlib
from collections.abc import Callable
from typing import IO

import numpy as np

RECORDS = 10_000
RECORD_BYTES = 1 + 3 * 32 * 32
DIGESTS = {
    "data_batch_1": "cee916563c9f80d84e3cc88e17fdc0941787f1244f00a67874d45b261883ada5",
    "data_batch_2": "a591ca11fa1708a91ee40f54b3da4784ccd871ecf2137de63f51ada8b3fa57ed",
    "data_batch_3": "bbe8596564c0f86427f876058170b84dac6670ddf06d79402899d93ceea26f67",
    "data_batch_4": "014e562d6e23c72197cc727519169a60359f5eccd8945ad5a09d710285ff4e48",
    "data_batch_5": "755304fc0b379caeae8c14f0dac912fbc7d6cd469eb67a1029a08a39453a9add",
    "test_batch": "8e2eb146ae340b09e24670f29cabc6326dba54da8789dab6768acf480273f65b",
}
_RUN = 200  # records read at a time: few enough to stay in the processor's cache

type Keep = Callable[[str, int, np.ndarray], None]
"""Takes a batch's name, a position in it, and the (n, 3073) records that start there."""


def read_batch(name: str, stream: IO[bytes], keep: Keep) -> None:
    """Pass a batch to `keep`, a run of records at a time. They are genuine only if this returns."""
    digest = hashlib.sha256()
    for start in range(0, RECORDS, _RUN):
        size = min(_RUN, RECORDS - start) * RECORD_BYTES
        run = stream.read(size)
        if len(run) < size:
            raise OSError(f"{name} is cut short")
        digest.update(run)
        keep(name, start, np.frombuffer(run, np.uint8).reshape(-1, RECORD_BYTES))
    if stream.read(1) or digest.hexdigest() != DIGESTS[name]:
        raise OSError(f"{name} is damaged: its SHA-256 is not that of CIFAR-10")


def identify(batch: bytes) -> str:
    """Return the name of the batch that these records are, by their SHA-256."""
    digest = hashlib.sha256(batch).hexdigest()
    for name, expected in DIGESTS.items():
        if digest == expected:
            return name
    raise OSError(f"a block of {RECORDS:,} images is none of CIFAR-10's batches")
