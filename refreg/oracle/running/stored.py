"""The files that a user keeps: requests, answers and expected failures.

The last two open with their format's version. A file without one is of version 1, since a
program's own output or a list typed by hand has none.
"""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from refreg.errors import Error, quoted
from refreg.oracle.cases import Case
from refreg.oracle.golden import FORMAT, require_format
from refreg.oracle.judging.grading import Graded
from refreg.oracle.running.protocol import MAX_REPLY, Malformed, Reply, parse, reply_in

_HEADING = re.compile(r"# refreg expected failures, format ([0-9]{1,9})")


class SavedAnswers:
    """Replies from a file, in any order. An operation that has none is not implemented."""

    def __init__(self, path: str) -> None:
        self._messages: dict[str, dict[str, Any]] = {}
        with open(path, "rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_REPLY + 1), b""), 1):
                try:
                    self._add(line, path)
                except Malformed as error:
                    raise Error(f"{quoted(path, 200)}, line {number}: {error}") from None
        self._ops = {name.partition("/")[0] for name in self._messages}

    def __call__(self, case: Case) -> Reply:
        if case.id in self._messages:
            return reply_in(self._messages[case.id], case.op)
        return Reply("missing") if case.op in self._ops else Reply("skip", note="not implemented")

    def _add(self, line: bytes, path: str) -> None:
        if len(line) > MAX_REPLY:
            raise Malformed(f"a reply may take at most {MAX_REPLY >> 20} MB")
        message = parse(line) if line.strip() else {"kind": "answers", "format": FORMAT}
        if message.get("kind") == "answers":
            require_format(message.get("format"), quoted(path, 200))
        elif "inputs" in message and "values" not in message:
            raise Malformed("this is a request, not an answer")
        elif not isinstance(name := message.get("id"), str):
            raise Malformed("the answer has no id")
        elif self._messages.setdefault(name, message) is not message:
            raise Malformed(f"{quoted(name, 80)} is answered twice")


def answers_text(results: Iterable[Graded]) -> str:
    heading = json.dumps({"format": FORMAT, "kind": "answers"}) + "\n"
    other = Reply("skip", note="it was asked under its own loss or start")
    return heading + "".join((r.reply if r.as_set else other).line(r.id) for r in results)


def read_expected_failures(path: str) -> list[str]:
    """An id a line. `#` starts a comment."""
    text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
    if heading := _HEADING.match(text):
        require_format(int(heading[1]), quoted(path, 200))
    return [name for line in text.splitlines() if (name := line.partition("#")[0].strip())]


def expected_failures_text(failures: Sequence[Graded]) -> str:
    """
    >>> expected_failures_text([])
    '# refreg expected failures, format 1\\n'
    """
    lines = [f"{failure.id}  # {failure.cause}\n" for failure in failures]
    return f"# refreg expected failures, format {FORMAT}\n" + "".join(lines)
