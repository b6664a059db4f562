"""A folder of answers: one file per exercise, each named after its function."""

import ast
import importlib
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pixlearn.datasets.dataset import Dataset
from pixlearn.exercises.catalog import EXERCISES
from pixlearn.exercises.checker import SECONDS, check_function, raised
from pixlearn.exercises.exercise import Exercise
from pixlearn.exercises.guard import Guard
from pixlearn.exercises.imports import importing_from
from pixlearn.exercises.result import Result

SIZE_LIMIT = 1_000_000  # bytes in one answer


def write_starters(folder: Path, exercises: Mapping[str, Exercise]) -> list[Path]:
    """Write the starters that `folder` lacks, and return their paths."""
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for name, exercise in exercises.items():
        path = folder / f"{name}.py"
        # The mode "x" cannot overwrite.
        with suppress(FileExistsError), path.open("x", encoding="utf-8") as file:
            file.write(exercise.starter_file)
            written.append(path)
    return written


def check_answers(
    folder: Path,
    names: Iterable[str],
    check_one: Callable[[Path], Result],
    exercises: Collection[str] = EXERCISES,
    *,
    wait_for_earlier: bool = True,
) -> Iterator[Result]:
    """Yield a result for each name, leaving the running of a file to `check_one`.

    The answers that a file imports are checked before it, so a fault is reported against the
    answer that has it, and whatever builds on that one waits. Without `wait_for_earlier`, an
    answer waits only for those that come after it in `exercises`.
    """
    results: dict[str, Result] = {}
    order = list(exercises)

    def visit(name: str, importers: tuple[str, ...] = ()) -> Result:
        if name not in results:
            results[name] = decide(name, (*importers, name))
        return results[name]

    def decide(name: str, importers: tuple[str, ...]) -> Result:
        path = folder / f"{name}.py"
        if not path.is_file():
            return Result(name, "todo", f"There is no {path.name} yet.")
        if path.stat().st_size > SIZE_LIMIT:
            return Result(name, "failed", f"{path.name} is over the limit of {SIZE_LIMIT:,} bytes.")
        imported = imported_modules(path)
        needed = [visit(n, importers) for n in order if n in imported and n not in importers]
        if not wait_for_earlier:
            needed = [result for result in needed if result.name in order[order.index(name) :]]
        if unsolved := [f"`{result.name}`" for result in needed if result.status != "passed"]:
            return Result(name, "waiting", f"First solve what it imports: {', '.join(unsolved)}.")
        return check_one(path)

    return map(visit, names)


def check_file(
    path: Path,
    load_data: Callable[[], Dataset] | None = None,
    *,
    seconds: float = SECONDS,
    exercises: Mapping[str, Exercise] = EXERCISES,
    stand_ins: Collection[str] = (),
) -> Result:
    """Import one answer into this process and check it.

    If it imports one of `stand_ins`, it gets the solution in place of the learner's answer.
    """
    exercise, solved = exercises[path.stem], [exercises[name] for name in stand_ins]
    with importing_from(path.parent.resolve(), exercise.may_use, solved):
        outcome = Guard(seconds).call(importlib.import_module, exercise.name)
        if outcome.error:
            return raised(exercise, outcome, seconds)
        answer = getattr(outcome.value, exercise.name, None)
        if not callable(answer):
            message = f"There is no function called `{exercise.name}`. Keep the starter's name."
            return Result(exercise.name, "failed", message, output=outcome.output)
        result = check_function(exercise, answer, load_data, seconds=seconds)
    return replace(result, output=outcome.output + result.output)


def imported_modules(path: Path) -> set[str | None]:
    """The modules that a file imports."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(path.read_bytes())))
    except (SyntaxError, ValueError, OSError, RecursionError, MemoryError):
        return set()  # importing the file will report it
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {item.name for node in nodes if isinstance(node, ast.Import) for item in node.names}
    return modules
