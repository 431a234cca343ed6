"""The mixin through which results show themselves: the one place that imports a later layer."""

from typing import Any, ClassVar


class Result:
    """Plain data, which names its presenter and the attributes that make up its JSON."""

    presenter: ClassVar[str]  # a module of refreg.views.presenters
    _fields: tuple[str, ...]

    def render(self, format: str = "text", **options: Any) -> str:
        """The result as text, json, csv, markdown, latex, svg or html."""
        from refreg.views.document import Options
        from refreg.views.rendering import render

        return render(self, Options(format, **options))

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    __repr__ = __str__

    def _repr_html_(self) -> str:
        """What Jupyter shows: the tables, the formulas and the plots."""
        from refreg.views.rendering import for_notebook

        return for_notebook(self)
