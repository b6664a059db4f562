"""What an answer's file can import: the same on every machine, and in the page."""

import builtins
import importlib
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import chdir, contextmanager
from functools import cache
from pathlib import Path
from runpy import run_path
from types import ModuleType
from typing import Any, NoReturn

from pixlearn.exercises.errors import not_allowed
from pixlearn.exercises.exercise import Exercise
from pixlearn.exercises.trial import Objection


class Forbidden:
    """Takes the place of a package, and of all that is in it. Only calling it fails.

    So an import that an answer never uses does no harm, whether the package is installed or not.
    """

    def __init__(self, package: str) -> None:
        self._package = package

    def __getattr__(self, name: str) -> "Forbidden":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: object, **options: object) -> NoReturn:
        raise Objection(not_allowed(self._package))


def _stand_in(exercise: Exercise, own_file: Path) -> ModuleType:
    """A module that has the solution. Any other name comes from the learner's own file."""

    @cache
    def own_names() -> dict[str, Any]:
        return run_path(str(own_file), run_name=exercise.name) if own_file.is_file() else {}

    def other_name(name: str) -> Any:
        if name.startswith("__") or name not in own_names():
            raise AttributeError(f"{own_file.name} has nothing called {name}")
        return own_names()[name]

    module = ModuleType(exercise.name)
    vars(module).update({exercise.name: exercise.solution, "__getattr__": other_name})
    return module


@contextmanager
def importing_from(
    folder: Path, may_use: Collection[str], stand_ins: Collection[Exercise]
) -> Iterator[None]:
    """Import from `folder` as a script in it would, and leave no trace in it or in Python.

    Args:
        folder: The learner's files.
        may_use: The packages that they may use, besides NumPy and the standard library.
        stand_ins: Exercises whose solution is imported in place of the learner's answer.
    """
    saved = sys.path[:], sys.dont_write_bytecode, builtins.__import__
    plain_import, before = builtins.__import__, set(sys.modules)
    allowed = {"numpy", *may_use, *(exercise.name for exercise in stand_ins)}

    def is_learners(namespace: dict[str, Any] | None) -> bool:
        name, file = (str((namespace or {}).get(key)) for key in ("__name__", "__file__"))
        return file.startswith(f"{folder}{os.sep}{name.partition('.')[0]}")

    def guarded_import(name: str, globals: Any = None, *args: Any, **options: Any) -> Any:
        package = name.partition(".")[0]
        if package in allowed or package in sys.stdlib_module_names or not is_learners(globals):
            return plain_import(name, globals, *args, **options)
        if (folder / f"{package}.py").exists() or (folder / package).is_dir():
            return plain_import(name, globals, *args, **options)
        return Forbidden(package)

    for exercise in stand_ins:
        sys.modules[exercise.name] = _stand_in(exercise, folder / f"{exercise.name}.py")
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    builtins.__import__ = guarded_import
    importlib.invalidate_caches()
    try:
        with chdir(folder):
            yield
    finally:
        sys.path[:], sys.dont_write_bytecode, builtins.__import__ = saved
        for name in sys.modules.keys() - before:
            if is_learners(getattr(sys.modules[name], "__dict__", None)):
                del sys.modules[name]
        for exercise in stand_ins:
            sys.modules.pop(exercise.name, None)
