"""Recognise arithmetic in bytes, by trying a failed answer on the same numbers as floats."""

import numpy as np

from pixlearn.exercises.comparison import as_floats
from pixlearn.exercises.trial import Trial

CONVERT = "Convert with `.astype(float)` before any arithmetic."
DEPENDS_ON_TYPE = (
    "Your result changes when the same numbers are floats. Integer arrays cannot hold fractions, "
    f"and small integers such as bytes wrap around. {CONVERT}"
)


def is_bytes(value: object) -> bool:
    """Whether `value` is an array of bytes, as images are."""
    return isinstance(value, np.ndarray) and value.dtype == np.uint8


def minds_bytes(trial: Trial) -> bool:
    """Whether the answer's result changes when the same numbers come as floats."""
    if trial.error or not any(map(is_bytes, trial.args)):
        return False
    floats = [arg.astype(float) if is_bytes(arg) else arg for arg in trial.args]
    if trial.is_right_for(*floats):
        return True
    on_floats = as_floats(trial.retry(*floats))  # wrong too, so there is a second mistake
    repeatable = trial.gave(trial.retry(*trial.args))
    return on_floats is not None and repeatable and not trial.gave(on_floats)


def bytes_wrap(trial: Trial) -> str | None:
    """Recognise a distance that was computed in too small a type."""
    if not minds_bytes(trial):
        return None
    a, b = (int(arg.flat[0]) for arg in trial.args[:2])
    got = as_floats(trial.got)
    if got is not None and got.size == trial.args[0].size == 1:
        low, high = sorted([a, b])
        wrapped, square = 256 + low - high, (high - low) ** 2
        if got.item() in (wrapped, wrapped**2):
            return f"{low} − {high} gave {wrapped}: bytes wrap around. {CONVERT}"
        if square > 255 and square % 256 in (got.item(), round(got.item() ** 2, 3)):
            return f"{high - low}² gave {square % 256}, not {square}: bytes wrap around. {CONVERT}"
    return DEPENDS_ON_TYPE
