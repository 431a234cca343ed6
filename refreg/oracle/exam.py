"""One choice of cases and settings, set before any kind of implementation."""

import shlex
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from refreg.oracle.calling.functions import Functions
from refreg.oracle.calling.shapes import Spec
from refreg.oracle.examining import Examiner
from refreg.oracle.report import Report, Subject
from refreg.oracle.running.protocol import Ask
from refreg.oracle.running.runner import Program, PythonProgram
from refreg.oracle.running.stored import SavedAnswers
from refreg.oracle.selection import Selection
from refreg.oracle.targets import FLOAT64

TIMEOUT = 10


class Exam(NamedTuple):
    selection: Selection
    required: Collection[str] = ()  # operations that may not be skipped
    known: Collection[str] = ()  # the ids that are expected to fail
    numpy: bool = False
    loss: str | None = None
    strict: bool = False
    timeout: float = TIMEOUT

    def of_answers(self, path: str) -> Report:
        return self._sat(SavedAnswers(path), self._subject(path, ["--answers", path]), live=False)

    def of_functions(self, functions: Mapping[str, Any]) -> Report:
        subject = Subject.of_functions(functions, self._settings)
        return self._sat(Functions(functions, self.numpy), subject)

    def of_library(self, name: str) -> Report:
        program = PythonProgram({"adapter": name}, self.timeout)
        return self.of_program(program, self._subject(name, [name]))

    def of_command(self, command: Sequence[str]) -> Report:
        subject = self._subject(shlex.join(command), ["--", *command])
        return self.of_program(Program(command, self.timeout), subject)

    def child(self, specs: Mapping[str, Spec]) -> tuple[Program, Subject]:
        """A process, not yet started, for functions in files or modules."""
        words = [f"{op}={spec}" for op, spec in specs.items()]
        name = " ".join(f"{op}={spec._replace(shape='')}" for op, spec in specs.items())
        job = {"functions": specs, "arrays": self.numpy}
        return PythonProgram(job, self.timeout), self._subject(name, words)

    def of_program(self, program: Program, subject: Subject) -> Report:
        try:
            report = self._sat(program, subject)
        finally:
            program.close()
        report.implementation = f"{subject.name} {program.version}".strip()
        report.stderr = program.errors
        return report

    def _sat(self, ask: Ask, subject: Subject, live: bool = True) -> Report:
        precision = self.selection.precision
        examiner = Examiner(ask, precision, live=live, loss=self.loss, strict=self.strict)
        results = examiner.run(self.selection)
        return Report(
            subject, results, precision.name, self.required, self.known, examiner.witnesses
        )

    @property
    def _settings(self) -> dict[str, Any]:
        """Those that a rerun needs."""
        precision = self.selection.precision
        settings = {name: getattr(self, name) for name in ("numpy", "loss", "strict")}
        settings["precision"] = precision is not FLOAT64 and precision.name
        settings["timeout"] = self.timeout != TIMEOUT and f"{self.timeout:g}"
        return {name: value for name, value in settings.items() if value}

    def _subject(self, name: str, words: Sequence[str]) -> Subject:
        pairs = ([f"--{option}", value] for option, value in self._settings.items())
        return Subject(
            name, [*(word for pair in pairs for word in pair if word is not True), *words]
        )
