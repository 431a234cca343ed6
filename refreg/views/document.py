"""The few blocks that every presenter builds from and every writer knows."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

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


Kind: TypeAlias = Literal["dots", "line", "band", "marks", "segments", "arrows", "path", "contours"]
Colour: TypeAlias = Literal["", "blue", "orange", "green", "red", "purple", "sky", "grey", "ink"]


class Layer(NamedTuple):
    """One thing drawn on a chart. Its kind says what each of its items is:

    dots      (x, y), or a chunk of rows as (Column, Column), which is much faster. Any number
              of them: they are streamed, and a crowd is drawn as its density.
    line      (x, y), joined in order. A long line is thinned to what the eye can see.
    path      (x, y), joined in order with a dot on each: the steps of a run.
    band      (x, low, high), shaded.
    marks     (x, y) or (x, y, Inline): points that stand out, with labels that never collide.
    segments  (x₁, y₁, x₂, y₂): residuals, tangents, a rule.
    arrows    the same, each with a head at its second point.
    contours  a list of (x, y): one thin curve. Closed ones are tinted, later ones more.

    A coordinate is an int, float, Fraction, Decimal, Real or date, of any size or offset:
    hand over exact values, and leave scaling to the chart. An item that holds an Undefined, or
    a value of 0 or less on a log axis, is left out. Items are read once, and only if the chart
    is drawn, so a generator costs nothing when `--plot` picks another.
    """

    kind: Kind
    items: Iterable[Sequence[Any]]
    label: Inline = ""  # in the legend, which lists only the layers that have one
    colour: Colour = ""  # by default the next in the palette; a band takes its line's by name
    dashed: bool = False
    framed: bool = True  # if not, the axes ignore it and it is cut off at their edges
    faint: bool = False


class Axis(NamedTuple):
    """Dates make a date axis. It holds all the framed layers, or else the `span` given."""

    label: Inline = ""
    log: bool = False
    span: tuple[Any, Any] | None = None


class Chart(NamedTuple):
    """A picture, in svg, html and a notebook. Other formats pass over it: see `Options.draws`.

    They show all of a document's charts, unless `--plot NAME[,NAME]` picks some.
    Layers are painted in order, so put a band before its line, and marks last.

    >>> dots = Layer("dots", [(1, 2), (2, 4), (3, 7)], "data")
    >>> chart = Chart("data", "Three points", Axis("x"), Axis("y"), [dots])
    """

    name: str  # one lower-case word, for --plot
    title: Inline
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    caption: Inline = ""  # what to notice, in a sentence or two
    square: bool = False  # whether a unit is as long on both axes, so that angles are true


class Slide(NamedTuple):
    """One step of a lesson: its pictures, and the arithmetic under them."""

    step: int
    charts: Sequence[Chart]
    board: Sequence[tuple[Inline, Working]]  # side by side, each under its title


class Stepper(NamedTuple):
    """Slides to step through, in html: a sequence of them for each run, under its label."""

    runs: Sequence[tuple[Inline, Sequence[Slide]]]


Block: TypeAlias = Heading | Paragraph | Table | Working | Chart | Stepper


class Document(NamedTuple):
    """CSV holds one table: `sheet` if there is one, else the first among the blocks.

    A sheet is for programs: one number a cell, plain names in the header, and every row.
    Build a long one only if `options.format == "csv"`. Its numbers get 17 digits, whatever
    suits them in text, an Undefined is an empty cell, and totals are left out.
    """

    title: str  # for a file or a window; the blocks carry their own headings
    blocks: Sequence[Block]
    sheet: Table | None = None


class Options(NamedTuple):
    """What the reader asked to see."""

    format: str = "text"
    digits: int | None = None
    plot: str | None = None  # which charts, by name; presenters need not look at it
    explain: bool = False  # the worked solution, in place of the report
    all: bool = False  # every step or row, however many
    encoding: str = "utf-8"  # of the console, for text: what it cannot show is spelled in ASCII

    @property
    def draws(self) -> bool:
        """Whether charts will be seen. If not, build none: they take a second pass over rows."""
        return self.format in ("svg", "html", "notebook")
