"""The result as a table."""

from typing import Any

from refreg.views.document import Document, Options, Table


def present(result: Any, options: Options) -> Document:
    return Document(
        "summary",
        [
            Table(
                ["column", "n", "mean", "÷ (n − 1)", "÷ n", "stdev"],
                [[k, *v] for k, v in result.columns.items()],
            )
        ],
    )
