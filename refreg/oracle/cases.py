"""A case: inputs for one operation, what to expect of them, and its form in a golden file."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from refreg.exact.rounding import decimal_text
from refreg.exact.values import Rational, Undefined
from refreg.oracle import golden
from refreg.oracle.operations import OPERATIONS, Inputs, row_count
from refreg.oracle.targets import FLOAT64, Expectations, Expected, Precision, Target

SUITE = 1  # rises with each release that adds cases
DIGITS = 30
TOO_LONG = 10**60  # past this, the decimal stands in for a fraction


class Case(NamedTuple):
    id: str
    op: str
    level: str
    shows: str  # the bug that it is there to catch
    since: int
    inputs: Inputs
    expected: Expectations

    @property
    def size(self) -> tuple[int, int]:
        """By this, the smallest case is the easiest to follow by hand."""
        return row_count(self.inputs) + self.inputs.get("steps", 0), len(str(self.inputs))

    def with_inputs(self, inputs: Inputs) -> "Case":
        """The same case on other inputs, with their own expectations."""
        return self._replace(inputs=inputs, expected=OPERATIONS[self.op].expect(inputs, self.level))

    def at(self, precision: Precision) -> "Case":
        """The same case with the allowances of another precision."""
        if precision is FLOAT64:
            return self
        if not _suits_single_precision(self.inputs):
            return self._replace(expected={})
        return self._replace(
            expected=OPERATIONS[self.op].expect(self.inputs, self.level, precision)
        )

    def record(self) -> golden.Record:
        return self._asdict() | {"expected": {k: _stored(v) for k, v in self.expected.items()}}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Case":
        case = cls(*(record[field] for field in cls._fields))
        return case._replace(expected={k: _restored(v) for k, v in record["expected"].items()})


@cache
def golden_cases() -> Sequence[Case]:
    """The golden suite, in the order of the table of operations.

    >>> golden_cases()[0].op
    'mean'
    """
    order = list(OPERATIONS)
    return sorted(map(Case.from_record, golden.load("cases")), key=lambda c: order.index(c.op))


def _suits_single_precision(inputs: Inputs) -> bool:
    """Whether a product of four values is within range, and a run is short enough for digits."""
    columns = [
        value for name, value in inputs.items() if isinstance(value, list) and name != "rows"
    ]
    columns += map(list, zip(*inputs.get("rows", []), strict=True))
    sizes = (max(map(abs, column), default=0) for column in columns)
    return inputs.get("steps", 0) <= 1000 and all(1e-8 < size < 1e8 for size in sizes if size)


def _stored(value: Expected) -> Any:
    if isinstance(value, Undefined):
        return {"undefined": value.reason}
    if isinstance(value, list):
        return [_stored(entry) for entry in value]
    if value is None or (exact := value.exact) is None:
        raise TypeError("only a value that has just been computed can be stored")
    short = isinstance(exact, Rational) and max(map(abs, exact.as_integer_ratio())) < TOO_LONG
    return {
        "exact": str(exact) if short else None,
        "decimal": decimal_text(exact.rounded(DIGITS), DIGITS),
        "float": value.nearest,
        "allowance": value.allowance,
    }


def _restored(stored: Any) -> Expected:
    if isinstance(stored, list):
        return [_restored(entry) for entry in stored]
    if "undefined" in stored:
        return Undefined(stored["undefined"])
    return Target(stored["float"], stored["allowance"])
