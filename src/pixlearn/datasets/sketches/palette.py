"""The colours of the sketches."""

from functools import cache

import numpy as np

from pixlearn.datasets.sketches.pen import Paint

COLORS = {
    "red": "d62a28",
    "orange": "e8913a",
    "yellow": "f2c933",
    "green": "58b043",
    "olive": "94a83c",
    "teal": "22a396",
    "blue": "2f66cc",
    "navy": "27395f",
    "brown": "7d4826",
    "tan": "bd8248",
    "cream": "ecd9b0",
    "white": "f2f2f0",
    "grey": "92969e",
    "black": "3b3a40",
}

# SKY, CLOUD, FAR, GROUND and DETAIL in two kinds of weather. A sketch lies between the two.
_SCENES = {
    "forest": ("9cc487 ffffff 2f7440 63923f 4d3a28", "5f9468 ffffff 1f5236 55702f 382c22"),
    "meadow": ("a4d6f5 ffffff 6eb368 8cc755 fff6c2", "e9e2c8 fffaf0 91a866 b4b95c f7e06e"),
    "pond": ("a9c979 ffffff 3c7d45 6cb3b4 4c7a34", "6f8f52 ffffff 2b5c36 3f7478 35522a"),
    "road": ("b7dcf2 ffffff 9aa6b8 85878e f5f2e2", "ead9c8 fff6ea b09a94 5e6068 e8d58a"),
    "room": ("f3dfbd bfe2f5 c9705e b98a5a ffffff", "b4b6d2 dcebf5 6a7fb0 80624e f0ece4"),
    "sea": ("b2defa ffffff 7fa891 2f8fcf a5dcf5", "e6d8d2 fff4ea 8690a3 2a5d94 7fa9cf"),
    "sky": ("5fa9ea e4f1fc ffffff ffffff ffffff", "bcd7ee fafcff ffffff ffffff ffffff"),
}
BACKGROUNDS = tuple(_SCENES)  # each is drawn by the function of that name in `scenes.py`
_FIXED = "1e1c22 fafaf7 b9bec6 a8d8ee f9b92e ee8394"  # INK to PINK


def mix_palette(rng: np.random.Generator, background: str, coat: str, trim: str) -> np.ndarray:
    """Return one sketch's colours: a row of red, green and blue bytes for each `Paint`."""
    palette = np.zeros((len(Paint), 3))
    bright, dull = map(_parse, _SCENES[background])
    above, below = rng.random(2)
    weather = np.array([above, above, below, below, below])[:, None]
    palette[Paint.SKY : Paint.COAT] = bright + weather * (dull - bright)
    main = _parse(COLORS[coat])[0] * rng.uniform(0.85, 1.1) + rng.uniform(-9, 9, 3)
    palette[Paint.COAT : Paint.TRIM] = main, 0.68 * main, 0.35 * main + 165
    palette[Paint.TRIM] = _parse(COLORS[trim])
    palette[Paint.INK :] = _parse(_FIXED)
    return palette.clip(0, 255).astype(np.uint8)


@cache
def _parse(codes: str) -> np.ndarray:
    return np.frombuffer(bytes.fromhex(codes), np.uint8).reshape(-1, 3).astype(float)
