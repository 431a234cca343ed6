"""The one error that refreg raises, and the wording that its messages share."""

from collections.abc import Iterable


class Error(ValueError):
    """Input that refreg cannot use. The message is one line that names the cause."""


def quoted(text: object, limit: int = 40) -> str:
    """A user's text made safe for a one-line message."""
    try:
        text = str(text)
    except ValueError:  # Python's limit on an integer's digits
        return "a very long number"
    return repr(text if len(text) <= limit else text[: limit - 1] + "…")


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(21613, "row")
    ('1 row', '21,613 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def unknown(kind: str, name: object, choices: Iterable[str]) -> Error:
    """The error for a name that is not among the choices, with the nearest of them.

    >>> print(unknown("column", "prise", ["size", "price"]))
    unknown column 'prise': did you mean 'price'?
    """
    from difflib import get_close_matches

    names = list(choices)
    if nearest := get_close_matches(str(name)[:100], names, n=1):
        hint = f"did you mean {quoted(nearest[0])}?"
    else:
        hint = f"choose from {', '.join(map(quoted, names[:12]))}{', …' * (len(names) > 12)}"
    return Error(f"unknown {kind} {quoted(name)}: {hint}")
