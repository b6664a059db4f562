"""Check answers in a second process, so that even a crash costs only the answer that caused it."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from pixlearn.datasets.dataset import Dataset
from pixlearn.exercises.answers import check_file
from pixlearn.exercises.checker import FINALE_FACTOR
from pixlearn.exercises.errors import too_slow
from pixlearn.exercises.homework import read_exercises
from pixlearn.exercises.result import Result

GRACE = 5  # seconds for the checker's own work, and for importing libraries
MEMORY_LIMIT = 2 * 1024**3  # bytes for one student's answers, and
FILE_LIMIT = 100 * 1024**2  # for any file that they write


class CheckingProcess:
    """One process that checks file after file, and is replaced if it dies or hangs.

    Args:
        seconds: How long an answer may run.
        homework: The file of a teacher's own exercises, if those are to be checked.
        load_data: Gives the course data, if right project answers are to be run on it.
        one_of_many: Whether many such processes run, as in marking. On Linux each then starts
            as a copy of one that has everything ready, and has a limit on its memory.
    """

    def __init__(
        self,
        seconds: float,
        homework: Path | None,
        load_data: Callable[[], Dataset] | None = None,
        *,
        one_of_many: bool = False,
    ) -> None:
        self.seconds, self._load_data = seconds, load_data
        self._homework = homework and homework.resolve()
        self._forked = one_of_many and sys.platform == "linux"
        self._running: tuple[BaseProcess, Connection] | None = None

    def check(self, path: Path, stand_ins: Collection[str] = ()) -> Result:
        """Check one answer. If it imports one of `stand_ins`, it gets that exercise's solution."""
        reply = self._ask((path.resolve(), stand_ins), path.stem, self.seconds)
        if reply is None and self._load_data:
            # The data is loaded in this process, where a download can show its progress.
            return self._ask(self._load_data(), path.stem, self.seconds * FINALE_FACTOR)
        return reply

    def close(self) -> None:
        """End the process. The next check starts a new one."""
        if self._running:
            process, connection = self._running
            process.kill()
            process.join()
            connection.close()
            self._running = None

    def _ask(self, request: tuple | Dataset, name: str, seconds: float) -> Any:
        """Send `request`, and return the reply or the reason that none came."""
        _, connection = self._running or self._start()
        try:
            connection.send(request)
            # The process stops slow Python by itself, so this limit is for what it cannot
            # interrupt. Importing an answer and trying it may take `seconds` each.
            if connection.poll(2 * seconds + GRACE):
                return connection.recv()
            message = too_slow(seconds)
        except (EOFError, OSError):
            message = "Python crashed or quit while it ran your code."
        self.close()
        return Result(name, "failed", message)

    def _start(self) -> tuple[BaseProcess, Connection]:
        context: Any = multiprocessing.get_context("forkserver" if self._forked else "spawn")
        if self._forked:
            context.set_forkserver_preload(["pixlearn.exercises.preload"])
        ours, theirs = context.Pipe()
        settings = self.seconds, self._homework, bool(self._load_data), self._forked
        process = context.Process(target=_serve, args=(theirs, *settings), daemon=True)
        process.start()
        theirs.close()
        self._running = process, ours
        try:
            ours.recv()  # starting up does not count against the first answer
        except EOFError:
            raise OSError("the process that checks answers could not start") from None
        return self._running


def _serve(
    connection: Connection, seconds: float, homework: Path | None, has_data: bool, limited: bool
) -> None:
    """Answer each path with a result. Sending None instead asks for the course data."""
    with Path(os.devnull).open("wb") as nowhere:  # for output that bypasses `sys.stdout`
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
    exercises = read_exercises(homework)
    if homework:
        for exercise in exercises.values():
            _ = exercise.examples  # before an answer can change what the solution sees
    if limited:
        import resource

        for kind, limit in [
            (resource.RLIMIT_DATA, MEMORY_LIMIT),
            (resource.RLIMIT_FSIZE, FILE_LIMIT),
        ]:
            with suppress(ValueError):  # the system's own limit is lower
                resource.setrlimit(kind, (limit, limit))

    def ask_for_data() -> Dataset:
        connection.send(None)
        return connection.recv()

    load_data = ask_for_data if has_data else None
    connection.send("ready")
    while True:
        path, stand_ins = connection.recv()
        connection.send(
            check_file(path, load_data, seconds=seconds, exercises=exercises, stand_ins=stand_ins)
        )
