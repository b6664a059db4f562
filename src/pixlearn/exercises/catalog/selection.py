"""Choosing a hyperparameter without touching the test set."""

import re
from collections.abc import Callable

import numpy as np

from pixlearn.exercises.catalog.byte_arithmetic import CONVERT, DEPENDS_ON_TYPE, minds_bytes
from pixlearn.exercises.catalog.inputs import SHAPES, as_bytes, decimals, pixels
from pixlearn.exercises.comparison import as_floats, compare
from pixlearn.exercises.exercise import Cases, Exercise
from pixlearn.exercises.trial import Objection, Trial

LESSON = "05_hyperparameters"


def make_folds(labels: np.ndarray, count: int) -> list[np.ndarray]:
    """Split the rows into `count` stratified folds.

    labels: (N,) the class of each row.
    Returns a list of `count` arrays of row numbers.
    Every row is in exactly one fold. Two folds differ
    by at most 1 in size, and by at most 1 in their
    number of rows from any one class.
    """
    by_class = np.argsort(labels, kind="stable")
    return [by_class[i::count] for i in range(count)]


def fold_cases(rng: np.random.Generator) -> Cases:
    """Labels that are sorted or alternate, then random ones that do not divide evenly."""
    yield np.array([0, 0, 1, 1]), 2
    yield np.array([0, 1, 0, 1]), 2
    yield np.array([0, 0, 0, 1, 1]), 2
    yield np.array([0, 0, 0, 1, 1, 1]), 2
    for rows, count in [(7, 3), (10, 5), (11, 4), (23, 5), (50, 3), (103, 5)]:
        yield rng.integers(0, 4, rows), count


def judge_folds(trial: Trial) -> str | None:
    """Accept any folds that keep the rules, since many do."""
    labels, count = trial.args
    if not isinstance(trial.got, list | tuple | np.ndarray) or getattr(trial.got, "ndim", 1) == 0:
        return "The function should return a list that holds one array for each fold."
    folds = [fold for fold in map(as_floats, trial.got) if fold is not None and fold.ndim == 1]
    if not len(folds) == len(trial.got) == count:
        return f"The function should return {count} folds, each a flat array of row numbers."
    kinds = {np.asarray(fold).dtype.kind for fold in trial.got if len(fold)}
    if "b" in kinds:
        return (
            "The folds hold True and False. They should hold row numbers: `np.flatnonzero(mask)` "
            "gives those."
        )
    if "f" in kinds:
        return "The folds hold floats, which cannot index an array. Row numbers are integers."
    rows = np.sort(np.concatenate(folds))
    if np.array_equal(rows, np.sort(labels)):
        return "The folds hold labels. They should hold row numbers, from 0 to N − 1."
    if missing := sorted(set(range(len(labels))) - set(rows)):
        return f"Row {missing[0]} is in no fold. Every row has to be in exactly one."
    if len(rows) > len(labels):
        return f"The folds hold {len(rows)} row numbers. Each of the {len(labels)} belongs in one."
    for label in np.unique(labels):
        shares = [int(np.sum(labels[fold.astype(int)] == label)) for fold in folds]
        if max(shares) - min(shares) > 1:
            return (
                f"The folds get {shares} rows of class {label}, so they are not stratified. "
                "These numbers may differ by at most 1."
            )
    sizes = [len(fold) for fold in folds]
    if max(sizes) - min(sizes) > 1:
        return (
            f"The folds have sizes {sizes}, but they may differ by at most 1. When a class does "
            "not divide evenly, give its extra rows to the smallest folds."
        )
    return None


def choose_k(ks: list[int], folds: list[np.ndarray], evaluate: Callable) -> int:
    """The k with the best mean accuracy over the folds.

    ks: the values to try. In a tie, the first wins.
    folds: a list of arrays of row numbers.
    evaluate(k, train_rows, validation_rows) returns
    an accuracy.
    If a k is too large for some training set, raise a
    ValueError that gives the largest possible k.
    """
    sizes = [len(fold) for fold in folds]
    limit = sum(sizes) - max(sizes)
    if max(ks) > limit:
        raise ValueError(f"k can be at most {limit}")
    table = np.zeros((len(ks), len(folds)))
    for j, fold in enumerate(folds):
        others = folds[:j] + folds[j + 1 :]
        train_rows = np.concatenate(others)
        for i, k in enumerate(ks):
            table[i, j] = evaluate(k, train_rows, fold)
    return ks[np.argmax(table.mean(axis=1))]


class Evaluator:
    """Stands in for a classifier: it looks accuracies up, and objects to an unfair split."""

    def __init__(self, ks: list[int], folds: list[np.ndarray], table: np.ndarray) -> None:
        self.ks, self.folds, self.table = ks, [set(fold.tolist()) for fold in folds], table
        self.shape = table.shape

    def __deepcopy__(self, memo: dict) -> "Evaluator":
        return self  # calling it changes nothing

    def __call__(self, k: int, train_rows: np.ndarray, validation_rows: np.ndarray) -> float:
        train, validation = set(train_rows), set(validation_rows)
        if k not in self.ks:
            raise Objection(f"`evaluate` was given k = {k}, which is not one of `ks`.")
        if train & validation:
            raise Objection(
                f"Row {min(train & validation)} is in both the training and the validation rows. "
                "It would be its own nearest neighbour, and k = 1 would always win. Train on "
                "the other folds only."
            )
        if (
            validation not in self.folds
            or train | validation != set().union(*self.folds)
            or len(train) < len(train_rows)
        ):
            raise Objection(
                "Each call of `evaluate` should train on all the folds but one, and validate on "
                "that one. The training rows come first."
            )
        return (
            self.table[self.ks.index(k), self.folds.index(validation)]
            if k <= len(train)
            else np.nan
        )

    def __repr__(self) -> str:
        rows = zip(self.ks, self.table.tolist(), strict=True)
        return "gives these accuracies, fold by fold:" + "".join(
            f"\nk = {k}: {row}" for k, row in rows
        )


def choice_cases(rng: np.random.Generator) -> Cases:
    """Tables in eighths, whose means are exact, and values of k at and past the limit."""

    def case(ks: list[int], rows: int | list[int], eighths: np.ndarray | list[list[int]]) -> tuple:
        """`rows` is the number of rows to split evenly, or the size of each fold."""
        cuts = len(eighths[0]) if isinstance(rows, int) else np.cumsum(rows)[:-1]
        folds = np.array_split(np.arange(np.sum(rows)), cuts)
        return ks, folds, Evaluator(ks, folds, np.array(eighths) / 8)

    yield case([3, 5], 16, [[2, 4], [4, 6]])
    yield case([3, 5], 16, [[5, 5], [2, 7]])
    yield case([3, 5], 16, [[7, 2], [5, 5]])
    yield case([3, 5], 16, [[4, 6], [6, 4]])
    yield case([1, 8], 10, [[4, 0, 4, 0, 4], [4, 8, 4, 4, 8]])
    yield case([1, 9], 10, [[4, 0, 4, 0, 4], [4, 8, 4, 4, 8]])
    yield case([5, 3], 16, [[4, 6], [6, 4]])
    yield case([3, 5], 12, [[5, 5, 0], [4, 4, 4]])  # the median would choose 3
    yield case([1, 3], [2, 9, 3], [[8, 0, 8], [4, 7, 4]])  # and a mean over the rows would too
    for k in (7, 8):
        yield case([1, k], [3, 5, 4], [[4, 0, 4], [4, 8, 4]])
        yield case([1, k, 3], [4, 3, 5], [[4, 0, 4], [4, 8, 4], [2, 2, 2]])
    yield case([14, 3, 1], 17, rng.integers(0, 9, (3, 4)))
    for count in (3, 3, 4, 4, 5, 5, 5, 5):
        yield case([1, 3, 5, 7], 8 * count, rng.integers(0, 9, (4, count)))


def judge_choice(trial: Trial) -> str | None:
    """Compare the choice, or look for the limit in the error."""
    if not isinstance(trial.expected, ValueError):
        return compare(trial.got, trial.expected)
    ks, folds, _ = trial.args
    [limit] = re.findall(r"\d+", str(trial.expected))
    if not trial.error:
        return (
            f"With {sum(map(len, folds))} rows in {len(folds)} folds, a training set can have as "
            f"few as {limit} rows. That is too few for k = {max(ks)}. "
            f"Raise a ValueError that names the limit, {limit}."
        )
    without_lists = re.sub(r"\[[^]]*,[^]]*\]", "", str(trial.error))
    if limit not in re.findall(r"\d+", without_lists):
        return (
            f"A ValueError is right, but its message should name the limit, {limit}: the number "
            "of rows outside the largest fold."
        )
    return None


def center(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Subtract the mean training image from both sets.

    train: (N, D) and test: (M, D), bytes or floats.
    Returns the new train and the new test, as floats.
    """
    mean = train.mean(axis=0)  # always floats
    return train - mean, test - mean


def center_cases(rng: np.random.Generator) -> Cases:
    """A pixel darker than the mean, a test set far from the training set, and random sets."""
    yield np.array([[0.0], [2.0]]), np.array([[10.0]])
    yield as_bytes([[128], [128]]), as_bytes([[28]])
    for rows, width in SHAPES[2:]:
        yield decimals(rng, rows, width), decimals(rng, 2, width)
    yield pixels(rng, 7, 12), pixels(rng, 3, 12)


def center_wraps(trial: Trial) -> str | None:
    """Recognise a mean or a difference that was kept in bytes."""
    if not minds_bytes(trial):
        return None
    train, test = trial.args
    if test.size == 1 and trial.gave((train - train, test - train[:1])):
        wrapped = (test - train[:1]).item()
        return f"{test.item()} − {train[0, 0]} gave {wrapped}: bytes wrap around. {CONVERT}"
    return DEPENDS_ON_TYPE


def minus(mean: np.ndarray, *sets: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each set with `mean` subtracted."""
    return tuple(rows - mean for rows in sets)


EXERCISES = [
    Exercise(
        solution=make_folds,
        title="Stratified folds",
        lesson=LESSON,
        statement="""
            Split the rows of a data set into stratified folds. Stratified means that every fold
            has about the same number of rows from each class. The labels can be in any order,
            including sorted. Many splits are right, and any of them passes.
            """,
        hints=[
            "Sort the rows by class. Then give the first row to fold 0, the second to fold 1, "
            "and so on. After the last fold, start again at fold 0.",
            "`np.argsort(labels)` sorts the row numbers by class. `rows[1::3]` takes every third "
            "row, starting at position 1.",
        ],
        cases=fold_cases,
        judge=judge_folds,
        open_ended=True,
    ),
    Exercise(
        solution=choose_k,
        title="Choose k by cross-validation",
        lesson=LESSON,
        statement="""
            Use each fold once as the validation set, with all the other folds as the training
            set. Return the k with the best mean accuracy. You are given `evaluate`, which trains
            and tests the classifier for one k and one split. Raise an error if a k is larger
            than a training set.
            """,
        hints=[
            "When fold `j` is the validation set, the training rows are "
            "`np.concatenate(folds[:j] + folds[j + 1:])`.",
            "Fill a table with a row for each k and a column for each fold. Average each row.",
            "The smallest training set is the one without the largest fold.",
        ],
        cases=choice_cases,
        judge=judge_choice,
        mistakes={
            "This is the position of the best k in `ks`. Return the k itself.": (
                lambda ks, folds, evaluate: evaluate.table.mean(axis=1).argmax()
            ),
            "This is the best accuracy. Return the k that achieved it.": (
                lambda ks, folds, evaluate: evaluate.table.mean(axis=1).max()
            ),
            "This k has the lowest accuracy. Higher is better.": (
                lambda ks, folds, evaluate: ks[evaluate.table.mean(axis=1).argmin()]
            ),
            "This k had the best single fold, which may be luck. Compare the means.": (
                lambda ks, folds, evaluate: ks[evaluate.table.max(axis=1).argmax()]
            ),
            "Only the first fold counted. Average over all of them.": (
                lambda ks, folds, evaluate: ks[evaluate.table[:, 0].argmax()]
            ),
            "Only the last fold counted. Average over all of them.": (
                lambda ks, folds, evaluate: ks[evaluate.table[:, -1].argmax()]
            ),
        },
    ),
    Exercise(
        solution=center,
        title="Centre the data",
        lesson=LESSON,
        statement="""
            Centring subtracts the mean image, so that each pixel has a mean of zero. The mean
            image is learned from data, like a classifier, so it must come from the training set
            only. Centre both sets.
            """,
        hints=[
            "The mean image has one value for each of the D pixels: average along `axis=0`.",
            "Compute one mean, from `train` alone, and subtract it from both.",
        ],
        cases=center_cases,
        symptoms=[center_wraps],
        mistakes={
            "The mean was taken over the training and test sets together, which lets the test "
            "set leak into training. Take it from `train` alone.": (
                lambda train, test: minus(np.vstack([train, test]).mean(axis=0), train, test)
            ),
            "The test set was centred with its own mean. Subtract the mean of `train` from both "
            "sets, so that equal images stay equal.": (
                lambda train, test: (train - train.mean(axis=0), test - test.mean(axis=0))
            ),
            "One number was subtracted from every pixel. The mean image has a value for each "
            "pixel: average along `axis=0`.": lambda train, test: minus(train.mean(), train, test),
            "The test set did not change. If you took the mean after centring `train`, it was "
            "already zero.": lambda train, test: (train - train.mean(axis=0), test),
        },
    ),
]
