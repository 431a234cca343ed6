"""From a result to any format: its presenter, then the format's writer."""

from collections.abc import Mapping
from importlib import import_module
from typing import TypeVar

from refreg.errors import Error, unknown
from refreg.exact.reading import read_whole
from refreg.result import Result
from refreg.views.document import Chart, Code, Document, Options, Paragraph, Stepper

T = TypeVar("T")

MAX_DIGITS = 1000
NOTEBOOK_ROWS = 200_000

EXTENSIONS = {
    "text": ".txt",
    "json": ".json",
    "csv": ".csv",
    "markdown": ".md",
    "latex": ".tex",
    "svg": ".svg",
    "html": ".html",
    "junit": ".xml",
}


def present(result: Result, options: Options) -> Document:
    presenter = import_module(f"refreg.views.presenters.{result.presenter}")
    document: Document = presenter.present(result, options)
    if options.plot is None or any(isinstance(block, Stepper) for block in document.blocks):
        return document  # a lesson has picked already, to spare drawing every slide in full
    charts = {block.name: block for block in document.blocks if isinstance(block, Chart)}
    others = [block for block in document.blocks if not isinstance(block, Chart)]
    return document._replace(blocks=[*others, *pick(charts, options.plot)])


def pick(pictures: Mapping[str, T], plot: str | None) -> list[T]:
    """Those that `--plot` names, in its order; or all of them."""
    names = list(pictures) if plot is None else [name.strip() for name in plot.split(",")]
    if not pictures:
        raise Error("this result has no picture")
    if strangers := [name for name in names if name not in pictures]:
        raise unknown("plot", strangers[0], pictures)
    return [pictures[name] for name in dict.fromkeys(names)]


def checked(options: Options) -> Options:
    if options.format not in EXTENSIONS:
        raise unknown("format", options.format, EXTENSIONS)
    if options.plot is not None and not options.draws:
        raise Error(f"a plot is drawn in svg or html, not in {options.format}")
    if options.digits is None:
        return options
    return options._replace(digits=read_whole(options.digits, "digits", 1, MAX_DIGITS))


def render(result: Result, options: Options) -> str:
    options = checked(options)
    if options.format == "json":
        from refreg.views.plain import to_json

        return to_json(result, options)
    if options.format == "junit":
        from refreg.views.junit import to_junit

        return to_junit(result)
    writer = import_module(f"refreg.views.writers.{options.format}")
    written: str = writer.write(present(result, options), options)
    return written


def for_notebook(result: Result) -> str:
    """Nobody asked for the plots, so they are left out where they would take seconds."""
    from refreg.views.writers.html import fragment

    if getattr(result, "n", 0) <= NOTEBOOK_ROWS:
        return fragment(present(result, Options("notebook")))
    document = present(result, Options())
    hint = Paragraph(["With so many rows, plots are drawn on request: ", Code('.render("svg")')])
    return fragment(document._replace(blocks=[*document.blocks, hint]))
