"""The few blocks that every presenter builds from and every writer knows."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from refreg.exact.values import Value
from refreg.views.equations import Equation, Expression


class Code(NamedTuple):
    """A command or a name in code, which is never reflowed."""

    text: str


# A plain string is always text, never markup: only writers escape it. An int is a count,
# written with separators. A list is its parts one after another.
Inline: TypeAlias = "str | int | Value | Expression | Code | list[Inline]"


class Heading(NamedTuple):
    text: Inline


class Paragraph(NamedTuple):
    text: Inline


class Table(NamedTuple):
    """Columns that hold numbers align to the right. `totals` stand under a rule."""

    header: Sequence[Inline]
    rows: Sequence[Sequence[Inline]]
    totals: Sequence[Sequence[Inline]] = ()


class Working(NamedTuple):
    """Lines of arithmetic. Each holds equations or remarks side by side; an empty one is a gap."""

    lines: Sequence[Sequence["Equation | Inline"]]


Block: TypeAlias = Heading | Paragraph | Table | Working


class Document(NamedTuple):
    title: str  # for a file or a window; the blocks carry their own headings
    blocks: Sequence[Block]


class Options(NamedTuple):
    """What the reader asked to see."""

    format: str = "text"
    digits: int | None = None
    plot: str | None = None  # which picture, by name
    explain: bool = False  # the worked solution, in place of the report
    all: bool = False  # every step or row, however many
