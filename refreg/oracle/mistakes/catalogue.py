"""What a mistake is, and replaying all those that could be made on one problem."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

Subject = TypeVar("Subject")
Made = TypeVar("Made")


class Mistake(NamedTuple):
    name: str
    cause: str
    cure: str


class Catalogue(Generic[Subject, Made]):
    """The mistakes that can be made on one kind of problem."""

    def __init__(self) -> None:
        self.entries: dict[Mistake, Callable[[Subject], Iterable[Made]]] = {}

    def mistake(self, name: str, cause: str, cure: str) -> Callable[[Any], Any]:
        """Decorates a function that yields each form of the mistake, always in the same order."""
        return lambda forms: self.entries.setdefault(Mistake(name, cause, cure), forms)

    def forms(self, subject: Subject) -> Iterator[tuple[tuple[Mistake, int], Made]]:
        for mistake, forms in self.entries.items():
            for number, form in enumerate(forms(subject)):
                yield (mistake, number), form
