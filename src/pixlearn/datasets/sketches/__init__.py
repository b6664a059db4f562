"""Sketches: seeded drawings of CIFAR-10's ten classes, with dials for experiments."""

from dataclasses import dataclass

import numpy as np

from pixlearn._support.validation import check_count, check_number, check_option
from pixlearn.datasets.dataset import Dataset
from pixlearn.datasets.sketches import animals, scenes, vehicles
from pixlearn.datasets.sketches.palette import BACKGROUNDS, COLORS, mix_palette
from pixlearn.datasets.sketches.render import Drawing, render


@dataclass(frozen=True)
class _Subject:
    """How one class is drawn. Each of the last three lists choices that are equally likely."""

    figure: Drawing
    backgrounds: str
    coats: str
    trims: str


_SUBJECTS = {
    "airplane": _Subject(vehicles.airplane, "sky", "white white grey yellow", "red blue navy"),
    "automobile": _Subject(
        vehicles.automobile, "road", "blue yellow teal white grey black", "black"
    ),
    "bird": _Subject(
        animals.bird, "sky forest", "blue brown red yellow teal", "cream orange white"
    ),
    "cat": _Subject(animals.cat, "room", "orange grey black tan cream", "olive yellow"),
    "deer": _Subject(animals.deer, "forest", "tan orange", "cream"),
    "dog": _Subject(animals.dog, "room meadow", "tan brown cream orange grey", "red blue"),
    "frog": _Subject(animals.frog, "pond", "green green olive", "orange yellow"),
    "horse": _Subject(animals.horse, "meadow", "brown brown brown tan black", "black"),
    "ship": _Subject(vehicles.ship, "sea", "red navy black teal brown", "red yellow orange"),
    "truck": _Subject(vehicles.truck, "road", "red blue green orange", "white cream grey yellow"),
}
CLASS_NAMES = tuple(_SUBJECTS)


@dataclass(frozen=True)
class _Dials:
    horses_left: float = 0.5
    red_cars: float = 0.4
    context: float = 0.6


def make_sketches(
    *,
    seed: int = 0,
    train: int = 5000,
    test: int = 1000,
    horses_left: float = _Dials.horses_left,
    red_cars: float = _Dials.red_cars,
    context: float = _Dials.context,
) -> Dataset:
    """Draw a data set with the shape and the classes of CIFAR-10.

    With the same seed, turning a dial changes what the dial names and nothing else.

    Args:
        seed: Decides every picture.
        train: How many training images to draw. Each run of ten holds every class once.
        test: How many test images to draw.
        horses_left: The chance that a horse faces left.
        red_cars: The chance that an automobile is red.
        context: The chance that a background is the usual one for its class. The rest are picked
            at random, so at 0 the background says nothing about the class.

    >>> make_sketches(train=20, test=10)
    <sketches: 20 training and 10 test images in 10 classes>
    """
    check_count(seed, "seed", low=0)
    check_count(train, "train")
    check_count(test, "test")
    dials = _Dials(horses_left, red_cars, context)
    for name, share in vars(dials).items():
        check_number(share, name, high=1)

    def draw(count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        images, labels = np.empty((count, 32, 32, 3), np.uint8), np.empty(count, int)
        for i in range(count):
            if i % 10 == 0:
                order = rng.permutation(10)
            labels[i] = order[i % 10]
            images[i] = _sketch(rng, CLASS_NAMES[labels[i]], dials)
        return images, labels

    for_train, for_test = np.random.default_rng(seed).spawn(2)
    return Dataset("sketches", *draw(train, for_train), *draw(test, for_test), CLASS_NAMES)


def draw_sketches(
    name: str,
    count: int,
    *,
    seed: int = 0,
    color: str | None = None,
    facing: str | None = None,
    background: str | None = None,
) -> np.ndarray:
    """Draw new sketches of one class, independent of those in any `make_sketches` data set.

    With the same seed, setting an option changes that in each picture and nothing else, down to
    the grain. An option left at None varies as it does in `make_sketches`.

    Args:
        name: One of `CLASS_NAMES`.
        count: How many to draw.
        seed: Decides every picture.
        color: The figure's main colour, one of `COLORS`.
        facing: "left" or "right".
        background: One of `BACKGROUNDS`.

    Returns:
        (count, 32, 32, 3) bytes.

    >>> draw_sketches("automobile", 4, color="blue", background="forest").shape
    (4, 32, 32, 3)
    """
    check_option(name, "name", CLASS_NAMES)
    check_count(count, "count")
    check_count(seed, "seed", low=0)
    for value, argument, options in (
        (color, "color", COLORS),
        (facing, "facing", ("left", "right")),
        (background, "background", BACKGROUNDS),
    ):
        if value is not None:
            check_option(value, argument, options)
    rng = np.random.default_rng(seed)
    images = np.empty((count, 32, 32, 3), np.uint8)
    for image in images:
        image[:] = _sketch(rng, name, _Dials(), color, facing, background)
    return images


def _sketch(
    rng: np.random.Generator,
    name: str,
    dials: _Dials,
    color: str | None = None,
    facing: str | None = None,
    background: str | None = None,
) -> np.ndarray:
    """Draw one picture. It takes the same random numbers whatever the dials and options are."""
    subject = _SUBJECTS[name]
    left, red, usual, coat, trim, place = rng.random(6).tolist()
    if color is None:
        is_red_car = name == "automobile" and red < dials.red_cars
        color = "red" if is_red_car else _pick(subject.coats.split(), coat)
    if facing is None:
        facing = "left" if left < (dials.horses_left if name == "horse" else 0.5) else "right"
    if background is None:
        places = subject.backgrounds.split() if usual < dials.context else list(BACKGROUNDS)
        background = _pick(places, place)
    palette = mix_palette(rng, background, color, _pick(subject.trims.split(), trim))
    return render(rng, subject.figure, getattr(scenes, background), palette, flip=facing == "left")


def _pick(choices: list[str], chance: float) -> str:
    return choices[int(chance * len(choices))]
