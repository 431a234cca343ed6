"""The feedback for one file of a class."""

from refreg.oracle.gradebook import Submission
from refreg.views.document import Code, Document, Heading, Options, Paragraph
from refreg.views.presenters import report

ADVICE = "The file is imported, and then your function is called. Put whatever else it does under "
GUARD = Code('if __name__ == "__main__":')


def present(submission: Submission, options: Options) -> Document:
    if submission.report is not None:
        return report.present(submission.report, options)
    title = f"{submission.file}: not graded"
    advice = [Paragraph([ADVICE, GUARD])] * ("load" in submission.note)
    return Document(title, [Heading(title), Paragraph(submission.note), *advice])
