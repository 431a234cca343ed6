"""The result as a table."""

from typing import Any

from refreg.views.document import Document, Options, Table


def present(result: Any, options: Options) -> Document:
    return Document("fit", [Table(["term", "estimate"], list(result.coefficients.items()))])
