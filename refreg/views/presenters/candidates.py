"""The result as a table."""

from typing import Any

from refreg.views.document import Document, Options, Table


def present(result: Any, options: Options) -> Document:
    return Document("candidates", [Table(["line", "SSE"], [[c.line, c.sse] for c in result.lines])])
