"""JUnit XML, which CI services read: a suite for each operation and a test for each case."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from refreg.errors import Error
from refreg.oracle.judging.grading import Graded
from refreg.oracle.operations import OPERATIONS
from refreg.oracle.report import Report
from refreg.views.presenters.report import finding
from refreg.views.writers.text import printable


def to_junit(report: object) -> str:
    if not isinstance(report, Report):
        raise Error("only the report of `verify` can be written as JUnit XML")
    root = Element("testsuites", name=printable(f"refreg verify {report.implementation}"))
    for op in OPERATIONS:
        if results := [result for result in report.cases if result.op == op]:
            _add_suite(root, op, results, report)
    if report.problems:  # or a run that graded nothing would look green
        suite = SubElement(root, "testsuite", name="run")
        test = SubElement(suite, "testcase", classname="refreg", name="run")
        SubElement(test, "failure", message=" ".join(report.problems))
    for parent in (root, *root):
        for name, tag in (("tests", "testcase"), ("failures", "failure"), ("skipped", "skipped")):
            parent.set(name, str(len(parent.findall(f".//{tag}"))))
        parent.set("errors", "0")
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode") + "\n"


def _add_suite(root: Element, op: str, results: Sequence[Graded], report: Report) -> None:
    suite = SubElement(root, "testsuite", name=op)
    for result in results:
        test = SubElement(suite, "testcase", classname=f"{op}.{result.level}", name=result.id)
        if result.status == "skipped":
            SubElement(test, "skipped", message=printable(result.note))
        elif result.status == "failed":
            cause = result.cause or ""
            message = printable(finding(result.miss, result.note) or cause)
            failure = SubElement(test, "failure", type=cause, message=message)
            lines = [f"{name}: {why} {cure}" for name, why, cure in result.causes]
            failure.text = "\n".join(map(printable, [*lines, report.subject.reproduce(result.id)]))
