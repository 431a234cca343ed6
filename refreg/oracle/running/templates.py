"""Working adapters to start from, one for each of a few languages."""

from pathlib import Path

from refreg.errors import unknown

LANGUAGES = ("python", "javascript", "r", "go")


def template(language: str) -> str:
    """
    >>> template("Go").splitlines()[0]
    '// A refreg adapter. Save it as adapter.go, put your own code in the operations, and run'
    """
    name = {"js": "javascript", "node": "javascript"}.get(language.lower(), language.lower())
    if name not in LANGUAGES:
        raise unknown("language", language, LANGUAGES)
    return (Path(__file__).parent / "starters" / f"{name}.txt").read_text(encoding="utf-8")
