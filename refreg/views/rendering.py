"""From a result to any format: its presenter, then the format's writer."""

from importlib import import_module

from refreg.errors import Error, unknown
from refreg.exact.reading import read_whole
from refreg.result import Result
from refreg.views.document import Chart, Document, Options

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
    return document if options.plot is None else _with_charts(document, options.plot.split(","))


def _with_charts(document: Document, wanted: list[str]) -> Document:
    """The document with no charts but those named."""
    names = [block.name for block in document.blocks if isinstance(block, Chart)]
    for name in wanted:
        if name not in names:
            raise unknown("plot", name, names) if names else Error("this result has no picture")
    blocks = [b for b in document.blocks if not isinstance(b, Chart) or b.name in wanted]
    return document._replace(blocks=blocks)


def render(result: Result, options: Options) -> str:
    if options.format not in EXTENSIONS:
        raise unknown("format", options.format, EXTENSIONS)
    if options.plot is not None and not options.draws:
        raise Error(f"a plot is drawn in svg or html, not in {options.format}")
    if options.digits is not None:
        options = options._replace(digits=read_whole(options.digits, "digits", 1, MAX_DIGITS))
    if options.format == "json":
        from refreg.views.plain import to_json

        return to_json(result, options)
    writer = import_module(f"refreg.views.writers.{options.format}")
    written: str = writer.write(present(result, options), options)
    return written


def for_notebook(result: Result) -> str:
    from refreg.views.writers.html import fragment

    options = Options("notebook")
    return fragment(present(result, options), options)
