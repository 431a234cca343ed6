"""What each number of a printed run could be: which parameter, or the loss, and at which step."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from refreg.descent.run import Trace
from refreg.descent.steps import LAST_STEP
from refreg.errors import Error, counted, quoted
from refreg.oracle.checking.fields import Field, read_fields
from refreg.oracle.checking.labels import OPEN, OTHERS, SQUARES, Role, has, role_of, words
from refreg.oracle.checking.typed import Typed
from refreg.oracle.judging.claims import Claim
from refreg.oracle.judging.conventions import SLOPE_FIRST

MAX_KINDS = 500
MAX_LAYOUTS = 3000

FROM_ONE = "The history starts at step 1, after the first update."
FROM_ZERO = "The steps are numbered from 0, so the line numbered 0 is step 1."
BEFORE = "Each line is printed before its update, so the line numbered 1 is step 0."
LAGGING = "Each loss is computed before the update on its line."
AS_HISTORY = "The numbers are a history, and not one point."
OWN_SCALE = "The MSE or SSE is on its own scale, whatever the loss."

Said = list[str]


class Column(NamedTuple):
    role: Role
    label: str
    values: list[Typed]


Table = list[Column]  # of one length


class History(NamedTuple):
    """A column whose meaning is settled."""

    role: Role
    steps: Sequence[int]
    values: list[Typed]

    def claims(self) -> Iterator[Claim]:
        for k, typed in zip(self.steps, self.values, strict=True):
            role = self.role
            yield typed.claim(("points", k, role) if isinstance(role, int) else (role, k))


class Layout:
    """One meaning for every column. Most are dropped after a claim or two, so claims are lazy."""

    def __init__(self, histories: Sequence[History], conventions: Said) -> None:
        self.histories, self.conventions = histories, list(dict.fromkeys(conventions))

    def __iter__(self) -> Iterator[Claim]:
        return heapq.merge(*map(History.claims, self.histories), key=lambda claim: claim.key[1])


class Printout:
    """The output of a loop that is meant to do this run."""

    def __init__(self, text: str, run: Trace) -> None:
        self.run, self.names, self.steps = run, run.names, run.settings.steps
        self._slopes = [j for j, name in enumerate(self.names) if name != "intercept"]
        fields = read_fields(text, self.names, self._knows)
        roles = list(self._roles(fields))
        aside = (field.label for field, role in zip(fields, roles, strict=True) if role == "aside")
        self.ignored = list(dict.fromkeys(aside))
        self.tables = self._tables([p for p in zip(roles, fields, strict=True) if p[0] != "aside"])

    def layouts(self) -> list[Layout]:
        """The most usual first."""
        if not self.tables:
            only = f", only {_labels(self.ignored)}" if self.ignored else ""
            raise Error(f"the answers hold none of {', '.join(self.names)} or the loss{only}")
        choices = [self._layouts(table) for table in self.tables[:12]]
        if self.tables[12:] or math.prod(map(len, choices)) > MAX_LAYOUTS:
            raise Error("the answers hold too many lists: keep one, or print each step's number")
        found = [
            Layout(
                [h for c in chosen for h in c.histories], [s for c in chosen for s in c.conventions]
            )
            for chosen in product(*choices)
        ]
        return sorted(found, key=lambda layout: len(layout.conventions))

    def _role(self, label: str) -> Role:
        return role_of(label, self.names, bool(self.run.data))

    def _knows(self, label: str) -> bool:
        return bool(words(label)) and self._role(label) != "aside"

    def _roles(self, fields: Sequence[Field]) -> Iterator[Role]:
        """Settings, the data and other people's answers are set aside."""
        foreign = {field.line for field in fields if has(OTHERS, words(field.label))}
        foreign -= {field.line for field in fields if self._role(field.label) == "step"}
        echoes_data = any(field.label in ("y", "Y") for field in fields)
        for field in fields:
            is_data = echoes_data and field.label in ("x", "X") and len(field.values) == self.run.n
            is_aside = is_data or field.line in foreign or self._is_rate(field)
            yield "aside" if is_aside else self._role(field.label)

    def _is_rate(self, field: Field) -> bool:
        """α is the rate to some, and the intercept to others."""
        greek = words(field.label) in (["alpha"], ["α"], ["η"])
        return greek and field.rows[0][0].got == float(self.run.settings.rate or 0)

    def _tables(self, fields: Sequence[tuple[Role, Field]]) -> list[Table]:
        """Lines of one kind make a table, which joins any other that is about the same steps."""
        lines: defaultdict[tuple[int, int], Table] = defaultdict(list)
        for role, field in fields:
            for column in self._columns(role, field):
                lines[field.line, len(column.values)].append(column)
        if len(lines) > MAX_KINDS:
            raise Error(f"the answers hold over {MAX_KINDS} kinds of line: keep those of the loop")
        tables: list[Table] = []
        for columns in lines.values():
            if (
                table := next((t for t in reversed(tables) if _go_together(t, columns)), None)
            ) is None:
                tables.append(table := [])
            for column in columns:
                again = column.role == "step" and _counter(table)
                table += [column] * (not again and (column.role in OPEN or column not in table))
        return [table for table in tables if any(column.role != "step" for column in table)]

    def _columns(self, role: Role, field: Field) -> Table:
        columns = [list(column) for column in zip(*field.rows, strict=True)]
        width, size = len(columns), len(self.names)
        roles: Sequence[Role] = [role] * width
        if role == "slopes" and (width == len(self._slopes) or width != size == 2):
            role = self._slopes[0]
            roles = self._slopes if width == len(self._slopes) else [role] * width
        elif role == "step" and (field.rows[1:] or not _is_counter(field.values)):
            roles = ["step", *["anything"] * (width - 1)]  # as in "step 3  0.21 1.33"
        is_list = roles == [role] * width and (role not in OPEN or width > size + 2)
        if is_list and not field.rows[1:]:  # a history on one line
            return [Column(role, field.label, field.values)]
        return [Column(*pair) for pair in zip(roles, [field.label] * width, columns, strict=True)]

    def _layouts(self, table: Table) -> list[Layout]:
        found = [
            layout
            for shape in _shapes(table)
            for roles, said in self._assignments(shape)
            for layout in self._timings(roles, shape, said + [AS_HISTORY] * self._is_point(shape))
        ]
        if not found:
            labels = _labels([column.label for column in table if column.label])
            raise Error(
                f"cannot tell what {counted(len(table), 'number')} of one step stand for"
                f"{labels and f' ({labels})'}: name each once, as step, {', '.join(self.names)}"
                " or loss"
            )
        return found

    def _is_point(self, table: Table) -> bool:
        """Whether one open column is as long as a point, which it then more probably is."""
        role, _, values = table[0]
        return not table[1:] and role in OPEN and len(values) == len(self.names) > 1

    def _assignments(self, table: Table) -> Iterator[tuple[list[Role], Said]]:
        """Each way to give the open columns the roles that are left."""
        roles = [column.role for column in table]
        unsettled = [i for i, role in enumerate(roles) if role in OPEN]
        if len(set(roles) - set(OPEN)) + len(unsettled) < len(roles):
            return
        leads: list[list[Role]] = [[]]
        if unsettled and _is_counter(table[unsettled[0]].values, self.steps):
            leads.insert(0, ["aside" if "step" in roles else "step"])
        seen = []
        for lead, (rest, said) in product(leads, self._orders(table)):
            given = dict(zip(unsettled, lead + rest, strict=False))
            filled = [given.get(i, role) for i, role in enumerate(roles)]
            suited = all(isinstance(r, int) or roles[i] == "anything" for i, r in given.items())
            useful = set(filled) - {"step", "aside"} and filled not in seen
            if len(lead + rest) == len(unsettled) and suited and useful:
                seen.append(filled)
                yield filled, said

    def _orders(self, table: Table) -> list[tuple[list[Role], Said]]:
        """The orders in which people print the parameters and the loss that are not yet named."""
        roles = {column.role for column in table}
        left: list[Role] = [j for j in range(len(self.names)) if j not in roles]
        orders: list[tuple[list[Role], Said]] = [(left, [])]
        if len(left) == len(self.names) > 1 and self.names[0] == "intercept":
            orders.append(([*left[1:], 0], [SLOPE_FIRST]))
        loss: list[Role] = [] if "loss" in roles else ["loss"]
        with_loss = [(both, said) for o, said in orders for both in (o + loss, loss + o)]
        alone = [(order[:1], said) for order, said in orders if "parameter" in roles]
        return [*orders, ([], []), (loss, []), *with_loss, *alone]

    def _timings(self, roles: list[Role], table: Table, said: Said) -> Iterator[Layout]:
        has_loss = any(role in ("loss", *SQUARES) for role in roles)
        has_point = any(isinstance(role, int) for role in roles)
        lags = [0, 1] if has_loss and (has_point or len(table[0].values) == 1) else [0]
        scales = [0, 1] if any(role in SQUARES for role in roles) else [0]
        for (steps, timing), lag, own in product(self._numberings(roles, table), lags, scales):
            earlier = [k - 1 for k in steps] if lag else steps
            histories = [
                History(role, steps, column.values)
                if isinstance(role, int)
                else History(role if own and role in SQUARES else "losses", earlier, column.values)
                for role, column in zip(roles, table, strict=True)
                if role not in ("step", "aside")
            ]
            if min(history.steps[0] for history in histories) >= 0 and steps[-1] <= LAST_STEP:
                yield Layout(histories, said + timing + [LAGGING] * lag + [OWN_SCALE] * own)

    def _numberings(self, roles: list[Role], table: Table) -> Iterator[tuple[Sequence[int], Said]]:
        """The step of each line."""
        if "step" not in roles:
            yield from _spacings(len(table[0].values), self.steps)
            log = max(self.tables, key=lambda each: (bool(_counter(each)), len(each[0].values)))
            is_last = not table[0].values[1:] and (_counter(log) or log[0].values[2:])
            for end in _ends(log, self.steps) if is_last else ():
                yield [end], [f"The run ends at step {end:,}."]
            return
        _, label, counter = table[roles.index("step")]
        if not _is_counter(counter):
            raise Error(f"{quoted(label)} should count one run's steps upwards, in whole numbers")
        period = math.ceil(self.run.n / self.run.batch) if self.run.batch else 1
        for size in dict.fromkeys([1, period]):
            epochs = [f"Each number counts a pass of {size:,} steps."] * (size > 1)
            for shift, said in ((0, []), (1, [FROM_ZERO]), (-1, [BEFORE])):
                yield [(int(typed.got) + shift) * size for typed in counter], said + epochs


def _counter(table: Table) -> list[Typed]:
    return next((column.values for column in table if column.role == "step"), [])


def _go_together(above: Table, below: Table) -> bool:
    """Equal lengths mean the same steps, unless each has its own or a lone line is complete."""
    if len(above[0].values) != len(below[0].values):
        return False
    several, numbered = bool(above[0].values[1:]), above if _counter(above) else below
    only_counts = all(column.role == "step" for column in numbered)
    if _counter(above) and _counter(below):
        return _counter(above) == _counter(below) or (several and only_counts)
    return several or only_counts or not _counter(numbered)


def _ends(log: Table, steps: int) -> list[int]:
    """Where a run that printed this could have ended, if not after so many steps."""
    counts = [int(typed.got) for typed in _counter(log)[-2:] if _is_counter([typed])]
    before, last = [0, *counts][-2:] if counts else range(len(log[0].values) + 1)[-2:]
    stride = max(last - before, 1)
    if last - 1 <= steps <= last + stride:
        return []
    return list(dict.fromkeys([last, last + 1, last - 1, last + stride, last + stride - 1]))


def _spacings(lines: int, steps: int) -> Iterator[tuple[range, Said]]:
    """Which steps so many lines without numbers could be.

    >>> [found for found, _ in _spacings(4, 100)][:4]
    [range(0, 4), range(1, 5), range(0, 100, 25), range(1, 101, 25)]
    """
    if lines == 1:
        yield range(steps, steps + 1), []
        return
    yield from ((range(lines), []), (range(1, lines + 1), [FROM_ONE]))
    for stride in dict.fromkeys([math.ceil(steps / lines), steps // lines, steps // (lines - 1)]):
        for first in dict.fromkeys([0, 1, stride - 1, stride]) if stride > 1 else ():
            said = f"There is a line every {stride:,} steps, from step {first:,}."
            if first + (lines - 1) * stride <= steps <= first + lines * stride:
                yield range(first, first + lines * stride, stride), [said]
    for end in (steps, steps - 1) if steps > lines + 1 else ():
        yield range(end + 1 - lines, end + 1), [f"The history ends at step {end:,}."]


def _shapes(table: Table) -> list[Table]:
    """Numbers that nothing names may be one point or a history, in a row or in a column."""
    if any(column.role not in OPEN for column in table):
        return [table]
    role, label, values = table[0]
    if not table[1:] and values[1:]:
        return [[Column(role, label, [value]) for value in values]] * (len(values) < 300) + [table]
    if (
        table[1:]
        and not values[1:]
        and len({re.sub(r"\d", "", "".join(words(c.label))) for c in table}) == 1
    ):
        return [table, [Column(role, label, [column.values[0] for column in table])]]
    return [table]


def _is_counter(values: Sequence[Typed], only: int | None = None) -> bool:
    """Whether they count upwards. One number alone must be `only`, if that is given."""
    numbers = [typed.got for typed in values]
    if not all(number.is_integer() and 0 <= number <= LAST_STEP for number in numbers):
        return False
    return all(a < b for a, b in pairwise(numbers)) if numbers[1:] else only in (None, numbers[0])


def _labels(labels: Sequence[str]) -> str:
    return ", ".join(map(quoted, labels[:8]))
