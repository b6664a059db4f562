"""Mark a whole class: a fresh process for each student, and as many at once as there are cores."""

import csv
import os
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pixlearn._support.files import atomic_write
from pixlearn._support.progress import progress
from pixlearn.exercises.answers import check_answers
from pixlearn.exercises.exercise import Exercise
from pixlearn.exercises.handin import UNREADABLE, is_system_file, unpack
from pixlearn.exercises.process import CheckingProcess
from pixlearn.exercises.result import Result, printable

# What a spreadsheet would turn into a formula, a date, a truth value or another number.
_MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    "|oct(ober)?|nov(ember)?|dec(ember)?)"
)
_NOT_TEXT = re.compile(
    rf"\s*([=+\-@'#].*|true|false|[$€£(.]?\d[\d\s.,:/%e+)-]*([ap]m)?"
    rf"|(\d+[\s/-]*)?{_MONTH}[\s/-]*\d[\d\s,/-]*|\d+[\s/-]*{_MONTH})\s*",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Marks:
    """One student's results, with notes on any trouble in what they handed in."""

    student: str
    results: list[Result]
    notes: list[str]

    @property
    def passed(self) -> int:
        """How many of the answers are right."""
        return sum(result.status == "passed" for result in self.results)

    def feedback(self) -> str:
        """The report for the student."""
        heading = f"{self.student}: {self.passed} of {len(self.results)} passed"
        return printable("\n\n".join([heading, *self.notes, *map(str, self.results)])) + "\n"


@dataclass(frozen=True)
class Assignment:
    """What is marked.

    Attributes:
        exercises: All the exercises that answers may be to.
        names: Those that count.
        homework: The teacher's file that `exercises` came from, if any.
        seconds: How long an answer may run.
    """

    exercises: Mapping[str, Exercise]
    names: Sequence[str]
    homework: Path | None
    seconds: float


def find_students(folder: Path, ignore: Collection[Path]) -> tuple[dict[str, Path], list[str]]:
    """Each student's hand-in by name, and the names of the files that are no hand-in."""
    ignored = {path.resolve() for path in ignore}
    handins, others = [], []
    for path in sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name)):
        if is_system_file(path.name) or path.resolve() in ignored:
            continue
        if path.is_dir() or path.suffix.lower() in {".zip", ".py", *UNREADABLE}:
            handins.append(path)
        else:
            others.append(path.name)

    def short_name(path: Path) -> str:
        return path.name if path.is_dir() else path.stem.removesuffix(".tar")

    counts = Counter(short_name(path).casefold() for path in handins)
    students: dict[str, Path] = {}
    for path in handins:
        name = printable(
            short_name(path) if counts[short_name(path).casefold()] == 1 else path.name
        )
        name = name.replace("\n", " ")
        while name.casefold() in map(str.casefold, students):  # each needs a feedback file
            name += " (2)"
        students[name] = path
    return students, others


def mark_class(students: Mapping[str, Path], assignment: Assignment) -> list[Marks]:
    """Mark every student, and return the marks in the same order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool = ThreadPoolExecutor(cores)  # each thread mostly waits for its student's process
    with warnings.catch_warnings(action="ignore"):  # about students' code, as it is parsed
        try:
            jobs = [pool.submit(mark_student, *student, assignment) for student in students.items()]
            for job in progress(as_completed(jobs), "Marking", total=len(jobs)):
                job.result()
        finally:
            pool.shutdown(cancel_futures=True)
    marks = [job.result() for job in jobs]
    owners = Counter(_owner(row.student) for row in marks)
    for row in marks:
        if owners[_owner(row.student)] > 1:
            row.notes.append("Another hand-in has nearly the same name. Each has its own row.")
    return marks


def _owner(name: str) -> str:
    """A hand-in's name without what tells copies apart, as in "Ana (1)" or "ana.zip"."""
    return re.sub(r"( ?\(\d+\)|\.zip)+$", "", name.casefold())


def mark_student(student: str, handin: Path, assignment: Assignment) -> Marks:
    """Check a copy of one student's answers.

    An answer that imports an earlier one which is wrong or missing gets the solution in its
    place, so that one mistake costs one mark.
    """
    order, passed = list(assignment.exercises), set()
    process = CheckingProcess(assignment.seconds, assignment.homework, one_of_many=True)

    def check_one(path: Path) -> Result:
        earlier = order[: order.index(path.stem)]
        result = process.check(path, [name for name in earlier if name not in passed])
        if result.status == "passed":
            passed.add(result.name)
        elif result.status == "failed" and not result.got:
            process.close()  # it was stopped halfway, and may have left Python in any state
        return result

    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary, closing(process):
        folder = Path(temporary)
        notes = unpack(handin, folder, assignment.exercises)
        results = check_answers(folder, assignment.names, check_one, order, wait_for_earlier=False)
        return Marks(student, list(results), notes)


def write_table(marks: Iterable[Marks], names: Sequence[str], path: Path) -> None:
    """Write one row for each student, with 1 for a right answer and 0 for any other."""
    # The byte order mark is how Excel knows that the names are in UTF-8.
    with atomic_write(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(["student", *names, "passed", "total"])
        for row in marks:
            points = [int(result.status == "passed") for result in row.results]
            writer.writerow([as_text(row.student), *points, row.passed, len(points)])


def write_feedback(marks: Iterable[Marks], folder: Path) -> None:
    """Write STUDENT.txt for each student."""
    for row in marks:
        stem = row.student.encode()[:240].decode(errors="ignore")  # a file's name has 255 bytes
        (folder / f"{stem}.txt").write_text(row.feedback(), encoding="utf-8")


def as_text(name: str) -> str:
    """`name`, after an apostrophe if a spreadsheet would otherwise run it or change it.

    >>> [as_text(name) for name in ["Ana", "=1+1", "007", "3-4", "20270115"]]
    ['Ana', "'=1+1", "'007", "'3-4", '20270115']
    """
    shown_as_typed = re.fullmatch(r"[1-9][0-9]{0,10}", name)
    return f"'{name}" if _NOT_TEXT.fullmatch(name) and not shown_as_typed else name
