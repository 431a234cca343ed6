"""The one place where a failure gets its cause."""

from collections.abc import Sequence

from refreg.oracle.judging.grading import Graded
from refreg.oracle.targets import FLOAT64, Precision

# In the order of the report: whatever breaks the exchange comes before the arithmetic.
CAUSES = {
    "unflushed": "Flush standard output after each reply.",
    "garbage": "Standard output is for replies alone; anything else belongs on standard error.",
    "flood": "A reply is one line, ended by a newline.",
    "crash": 'To reject an input, reply with "refused", or in Python raise ValueError.',
    "hang": "If it is only slow, raise --timeout.",
    "no answer": "The file has no line with this id.",
    "wrong value": "These data are well conditioned, so rounding is not the reason.",
    "wrong length": "",
    "refused": "The answer exists.",
    "not finite": "The answer is finite.",
    "loses digits": "A stable method keeps more.",
    "answers the undefined": "Refuse, or answer NaN.",
    "wrong at the edge": "",
    "unexpected pass": "Take it off the list of expected failures.",
    "not asked": "",
}
_RENAMED = {
    "error": "crash",
    "unasked": "not asked",
    "missing": "no answer",
    "length": "wrong length",
    "undefined": "answers the undefined",
}
_BY_LEVEL = {"basic": "wrong value", "hard": "loses digits", "edge": "wrong at the edge"}
NUMERICAL = ("loses digits", "not finite", "refused")  # what rounding alone can lead to


def explain(results: Sequence[Graded], precision: Precision = FLOAT64) -> None:
    """Give each failure its cause. It sees a whole run, since one case alone can mislead."""
    failures = [result for result in results if result.status == "failed"]
    wrong = {f.op for f in failures if f.level == "basic" and symptom(f) == "inexact"}
    for failure in failures:
        kind = symptom(failure)
        by_level = _BY_LEVEL["basic" if failure.op in wrong else failure.level]
        failure.cause = by_level if kind == "inexact" else _RENAMED.get(kind, kind)
    if failures:
        from refreg.oracle.judging.diagnosing import name_mistakes

        name_mistakes(results, precision)


def symptom(failure: Graded) -> str:
    """What was seen, before any thought of why."""
    return failure.miss.kind if failure.miss else failure.reply.kind
