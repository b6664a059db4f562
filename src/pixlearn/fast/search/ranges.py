"""Number ranges: keeping differences from wrapping around, rounding or overflowing."""

import numpy as np

TINY = 1e-30  # more than float32 can gain or lose by rounding very small squares


def difference(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return `a - b` in float64. In bytes, 4 - 6 would wrap around to 254."""
    if not (fits_float64(a) and fits_float64(b)):
        return np.subtract(a, b, dtype=object).astype(np.float64)  # Python's integers are exact
    short = a.shape[-1:] < (8,)  # NumPy is slow along a short axis that is innermost in memory
    return np.subtract(a, b, dtype=np.float64, order="F" if short else "C")


def fits_float64(values: np.ndarray) -> bool:
    """Say whether float64 holds `values` unrounded. It skips some integers beyond 2**53."""
    wide = values.dtype.kind in "iu" and values.itemsize == 8
    return not wide or max(-int(values.min()), int(values.max())) <= 2**53


def narrowest(rows: np.ndarray) -> np.ndarray:
    """Return contiguous rows in the first of uint8, float32 and float64 that holds every value."""
    whole = rows.dtype.kind in "bui"
    if rows.dtype == np.uint8 or (whole and rows.min() >= 0 and rows.max() <= 255):
        dtype: type = np.uint8
    else:
        dtype = np.float32 if np.can_cast(rows.dtype, np.float32) else np.float64
    view = np.require(rows, dtype, ["C_CONTIGUOUS", "ALIGNED"]).view()
    view.flags.writeable = False  # or Numba would compile once for each state of this flag
    return view


def check_overflow(distances: np.ndarray, names: str) -> np.ndarray:
    """Return `distances`, unless one was too large for float64."""
    if not np.isfinite(distances.max()):
        raise ValueError(f"{names} are so far apart that a distance overflows; scale them down")
    return distances
