"""Grading a whole class: one process and one row for each file."""

import glob
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from refreg.errors import Error, quoted
from refreg.oracle.calling.shapes import Shape, Spec
from refreg.oracle.exam import Exam
from refreg.oracle.operations import OPERATIONS
from refreg.oracle.report import Report, Subject
from refreg.oracle.running.runner import Program
from refreg.result import Result

MAX_FILES = 5000


class Submission(Result):
    """One file's row. It has a report, or else the reason that it could not be graded."""

    presenter = "submission"
    _fields = ("file", "status", "passed", "failed", "mistake", "conventions", "note", "graded")

    def __init__(self, file: str, report: Report | None, reason: str = "") -> None:
        self.file, self.report = file, report
        self.passed, self.failed = (report.passed, report.failed) if report is not None else (0, 0)
        self.status = "not loaded" if report is None else "passed" if report else "failed"
        verdicts = report.operations if report is not None else []
        mistakes = dict.fromkeys(name for verdict in verdicts for name in verdict.mistakes)
        self.mistake = " ".join(mistakes) or None
        self.conventions = list(dict.fromkeys(said for v in verdicts for said in v.conventions))
        self.graded = list(dict.fromkeys(name for v in verdicts for name in v.graded))
        self.note = reason if report is None else _note(report)


class Gradebook(Result):
    """True if every file passed."""

    presenter = "gradebook"
    _fields = ("passed", "failed", "not_loaded", "mistakes", "files")

    def __init__(self, files: Sequence[Submission]) -> None:
        self.files = files
        counts = Counter(file.status for file in files)
        self.passed, self.failed, self.not_loaded = (
            counts[status] for status in ("passed", "failed", "not loaded")
        )
        named = (name for file in files for name in (file.mistake or "").split())
        self.mistakes = dict(Counter(named).most_common())

    def __bool__(self) -> bool:
        return self.passed == len(self.files)


class _Job(NamedTuple):
    file: str
    program: Program
    subject: Subject


def is_class(specs: Mapping[str, Spec]) -> bool:
    """Whether the source is a pattern. A file's own name may hold a [ or a ? too."""
    sources = (spec.source for spec in specs.values())
    return any(glob.escape(source) != source and not os.path.isfile(source) for source in sources)


def grade_files(exam: Exam, specs: Mapping[str, Spec]) -> Gradebook:
    from concurrent.futures import ThreadPoolExecutor

    for op, spec in specs.items():
        if spec.shape:  # a slip in the teacher's shape is not each student's fault
            Shape.read(OPERATIONS[op], spec.shape)
    asked = {case.op for case in exam.selection.fixed()}
    exam = exam._replace(required=[op for op in specs if op in asked])  # a stub is no answer
    jobs = [
        _Job(file, *exam.child({op: spec._replace(source=file) for op, spec in specs.items()}))
        for file in _files(specs)
    ]
    # Threads only wait: the students' code runs in their children.
    with ThreadPoolExecutor(max(os.cpu_count() or 1, 2)) as pool:
        try:
            return Gradebook(list(pool.map(lambda job: _graded(exam, job), jobs)))
        finally:
            for job in jobs:
                job.program.cancel()


def _files(specs: Mapping[str, Spec]) -> list[str]:
    pattern, *others = {spec.source for spec in specs.values()}
    if others:
        raise Error("to grade a class, give every function the same pattern of files")
    found = glob.iglob(pattern, recursive=True)
    files = sorted(path for path in found if path.endswith(".py") and os.path.isfile(path))
    if not 1 <= len(files) <= MAX_FILES:
        how_many = f"more than {MAX_FILES:,} Python files" if files else "no Python file"
        raise Error(f"{quoted(pattern, 200)} matches {how_many}")
    return files


def _graded(exam: Exam, job: _Job) -> Submission:
    job.program.patience = 1  # a class cannot wait three times for each endless loop
    try:
        return Submission(job.file, exam.of_program(job.program, job.subject))
    except Error as error:
        return Submission(job.file, None, str(error))


def _note(report: Report) -> str:
    """The first thing that is wrong, in a line."""
    if not report.failures:
        return " ".join(report.problems)
    group = min(report.failures, key=lambda group: not group.mistakes)
    if group.mistakes:
        return group.mistakes[0].cause
    detail = f": {group.note}" * bool(group.note)
    return " ".join([f"{group.op}: {group.cause}{detail}.", *group.remarks])
