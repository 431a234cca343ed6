"""From a result to any format: its presenter, then the format's writer."""

from importlib import import_module

from refreg.errors import unknown
from refreg.exact.reading import read_whole
from refreg.result import Result
from refreg.views.document import Document, Options

MAX_DIGITS = 1000

EXTENSIONS = {
    "text": ".txt",
    "json": ".json",
    "csv": ".csv",
    "markdown": ".md",
    "latex": ".tex",
    "svg": ".svg",
    "html": ".html",
}


def present(result: Result, options: Options) -> Document:
    presenter = import_module(f"refreg.views.presenters.{result.presenter}")
    document: Document = presenter.present(result, options)
    return document


def render(result: Result, options: Options) -> str:
    if options.format not in EXTENSIONS:
        raise unknown("format", options.format, EXTENSIONS)
    if options.digits is not None:
        options = options._replace(digits=read_whole(options.digits, "digits", 1, MAX_DIGITS))
    if options.format == "json":
        from refreg.views.plain import to_json

        return to_json(result, options)
    writer = import_module(f"refreg.views.writers.{options.format}")
    written: str = writer.write(present(result, options), options)
    return written
