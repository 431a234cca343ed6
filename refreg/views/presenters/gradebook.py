"""A class's grades: a row for each file, and the mistakes that are worth a lesson."""

from refreg.errors import counted
from refreg.oracle.gradebook import Gradebook, Submission
from refreg.views.document import Block, Document, Heading, Inline, Options, Paragraph, Table

NOTE_WIDTH = 56


def present(book: Gradebook, options: Options) -> Document:
    title = (
        f"{counted(len(book.files), 'file')}: {book.passed:,} passed, {book.failed:,} failed,"
        f" {book.not_loaded:,} not loaded"
    )
    whole = options.all or options.format != "text"
    rows = [[f.file, f.status, _score(f), _why(f, whole)] for f in book.files]
    blocks: list[Block] = [Heading(title), Table(["file", "status", "cases", "why"], rows)]
    if book.mistakes:
        counts = ", ".join(f"{name} ({count:,})" for name, count in book.mistakes.items())
        blocks.append(Paragraph(f"Mistakes: {counts}."))
    cells = list(map(_cells, book.files))
    return Document(title, blocks, Table(Submission._fields, cells))


def _cells(file: Submission) -> list[Inline]:
    values = (getattr(file, name) for name in Submission._fields)
    return [" ".join(v) if isinstance(v, list) else "" if v is None else v for v in values]


def _score(file: Submission) -> Inline:
    return f"{file.passed:,}/{file.passed + file.failed:,}" * (file.report is not None)


def _why(file: Submission, whole: bool) -> Inline:
    note = file.mistake or file.note.rpartition("would not load: ")[2]
    return note if whole or len(note) <= NOTE_WIDTH else note[: NOTE_WIDTH - 1] + "…"
