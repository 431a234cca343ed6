"""What each number of a printed run could be: which parameter, or the loss, and at which step."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from refreg.errors import Error, counted, quoted
from refreg.oracle.checking.typed import Series
from refreg.oracle.claims import Claim
from refreg.oracle.conventions import SLOPE_FIRST

STEP = r"steps?|iter\w*|it|epochs?|after|round|index|[ikt]"
LOSS = r"loss\w*|costs?|[sm]se|rss|ssr|err|errors?|objective|[jfqel]"
ASIDE = r"rate|lr|learning|momentum|n|rows|samples|time|seconds|elapsed|rmse|r2|r²|predict\w*"
ASIDE += r"|grad\w*|velocity|delta|norm|change|d\w|dj|start\w*|initial\w*"
PARAMETER = r"\w\d*|(?:theta|beta|alpha|weight|bias|param|parameter|coef|coefficient|slope)s?\d*"
PARAMETER += r"|intercept|const|final|results?|values?|answer|history|points?|solution|minimum"

FROM_ONE = "The history starts at step 1, after the first update."
FROM_ZERO = "The steps are numbered from 0, so the line numbered 0 is step 1."
BEFORE = "Each line is printed before its update, so the line numbered 1 is step 0."
LAGGING = "Each loss is computed before the update on its line."

Role = int | str | None  # a parameter's number, "step", "loss", "aside", or unknown
Part = list[tuple[Role, Series]]


class Layout(NamedTuple):
    claims: list[Claim]
    conventions: list[str]


class Histories:
    """The layouts of some blocks of numbers, for a run of so many steps."""

    def __init__(self, names: Sequence[str], slope: bool, steps: int) -> None:
        self.names, self.steps = names, steps
        self._known = {name.casefold(): j for j, name in enumerate(names)}
        self._known = ({"slope": len(names) - 1} if slope else {}) | self._known
        self._turns = len(names) > 1 and names[0] == "intercept"
        self.ignored: list[str] = []

    def layouts(self, blocks: Sequence[Sequence[Series]]) -> list[Layout]:
        """The most usual first."""
        parts = [part for block in blocks for part in self._parts(block)]
        if not parts:
            raise Error(f"the answers hold none of {', '.join(self.names)} or the loss")
        if len(parts) > 3:
            raise Error(
                "the answers hold too many kinds of line: keep one history, or the last line"
            )
        found = []
        for chosen in product(*(list(self._layouts(part)) for part in parts)):
            claims = sorted((c for each in chosen for c in each.claims), key=lambda c: c.key[1])
            said = dict.fromkeys(word for each in chosen for word in each.conventions)
            found.append(Layout(claims, list(said)))
        return sorted(found, key=lambda layout: len(layout.conventions))

    def _role(self, series: Series) -> Role:
        label, words = series.label.casefold(), [w for w in series.words if w != "descent"]
        if "descent" in series.words:
            words = [word for word in words if word != "gradient"]
        if label in self._known:
            return self._known[label]
        if any(re.fullmatch(ASIDE, word) and word not in self._known for word in words):
            return "aside"
        if words and words[-1] in self._known and not re.fullmatch(LOSS, words[0]):
            return self._known[words[-1]]
        if words and re.fullmatch(STEP, words[-1]):
            return "step"
        if any(re.fullmatch(LOSS, word) for word in words):
            return "loss"
        return None if is_parameter(series) else "aside"

    def _parts(self, block: Sequence[Series]) -> Iterator[Part]:
        """A block's useful series. A list on one line is a history, like any other as long."""
        roles = [(self._role(series), series) for series in block]
        self.ignored += dict.fromkeys(series.label for role, series in roles if role == "aside")
        by_role: defaultdict[Role, list[Series]] = defaultdict(list)
        for role, series in roles:
            by_role[role].append(series)
        by_length: defaultdict[int, Part] = defaultdict(list)
        for role, series in roles:
            alike = by_role[role]
            if role is not None and len(alike) > 1 and len(series.values) == 1:
                listed = _turned(alike)
                if role != "step" or _is_counter(listed):
                    by_length[len(alike)] += [(role, listed)] * (series is alike[0])
                    continue
            if role == "step" and series is not alike[0]:
                # In "step 3  0.21 1.33" the label belongs to the first number only.
                role = "aside" if series.label != alike[0].label else None
            by_length[len(series.values)].append((role, series))
        for part in by_length.values():
            if any(role not in ("step", "aside") for role, _ in part):
                yield [(role, series) for role, series in part if role != "aside"]

    def _layouts(self, part: Part) -> Iterator[Layout]:
        shapes = [part]
        unknown = all(role is None for role, _ in part)
        if unknown and len(part) == 1 and len(part[0][1].values) > 1:  # one number a line
            shapes.insert(0, [(None, Series("", [value])) for value in part[0][1].values])
        elif unknown and len(part) > 1 and len(part[0][1].values) == 1:  # a history on one line
            shapes.append([(None, _turned([series for _, series in part]))])
        found = [
            layout
            for shape in shapes
            for roles, said in self._assignments(shape)
            for layout in self._timings(roles, [series for _, series in shape], said)
        ]
        if not found:
            labels = ", ".join(quoted(series.label) for _, series in part[:8] if series.label)
            raise Error(
                f"cannot tell what the {counted(len(part), 'number')} on a line"
                f"{f' ({labels})' if labels else ''} stand for:"
                f" name them step, {', '.join(self.names)} or loss"
            )
        return iter(found)

    def _assignments(self, shape: Part) -> Iterator[tuple[list[Role], list[str]]]:
        """Each way to give the unknown series the roles that are left."""
        roles = [role for role, _ in shape]
        named = [role for role in roles if role is not None]
        if len(set(named)) < len(named):
            return
        unknown = [i for i, role in enumerate(roles) if role is None]
        left = [j for j in range(len(self.names)) if j not in roles]
        orders: list[tuple[list[Role], list[str]]] = [([*left], [])]
        if self._turns and len(left) == len(self.names):
            orders.append(([*left[1:], 0], [SLOPE_FIRST]))
        losses: list[Role] = [] if "loss" in roles else ["loss"]
        choices = [*orders, ([], []), (losses, [])]
        choices += [
            (each, said) for order, said in orders for each in (order + losses, losses + order)
        ]
        leads: list[list[Role]] = [[]]
        if unknown and _is_counter(shape[unknown[0]][1], self.steps):
            leads.insert(0, ["aside" if "step" in roles else "step"])
        seen = []
        for lead, (choice, said) in product(leads, choices):
            given = dict(zip(unknown, lead + choice, strict=False))
            filled = [given.get(i, role) for i, role in enumerate(roles)]
            useful = any(role not in ("step", "aside") for role in filled)
            if len(lead + choice) == len(unknown) and useful and filled not in seen:
                seen.append(filled)
                yield filled, said

    def _timings(self, roles: list[Role], table: list[Series], said: list[str]) -> Iterator[Layout]:
        has_point = any(isinstance(role, int) for role in roles)
        lags = [0, 1] if "loss" in roles and (has_point or len(table[0].values) == 1) else [0]
        for (steps, timing), lag in product(self._numberings(roles, table), lags):
            claims = [
                typed.claim(("losses", k - lag) if role == "loss" else ("points", k, role))
                for role, series in zip(roles, table, strict=True)
                for k, typed in zip(steps, series.values, strict=True)
                if role not in ("step", "aside")
            ]
            if min(claim.key[1] for claim in claims) >= 0:
                yield Layout(claims, said + timing + [LAGGING] * lag)

    def _numberings(
        self, roles: list[Role], table: list[Series]
    ) -> Iterator[tuple[Sequence[int], list[str]]]:
        """The step of each line."""
        lines = len(table[0].values)
        if "step" in roles:
            counter = table[roles.index("step")]
            if not _is_counter(counter):
                raise Error(f"{quoted(counter.label)} should count steps upwards, in whole numbers")
            for shift, said in ((0, []), (1, [FROM_ZERO]), (-1, [BEFORE])):
                yield [int(typed.got) + shift for typed in counter.values], said
        elif lines == 1:
            yield [self.steps], []
        else:
            yield from ((range(lines), []), (range(1, lines + 1), [FROM_ONE]))
            for stride in (self.steps // n for n in (lines, lines - 1) if not self.steps % n):
                for first in (0, 1, stride) if stride > 1 else ():
                    said = [f"There is a line every {stride:,} steps, from step {first:,}."]
                    yield range(first, first + lines * stride, stride), said


def is_parameter(series: Series) -> bool:
    """Whether a label could be anyone's name for a parameter. No other is guessed at."""
    return not series.words or any(re.fullmatch(PARAMETER, word) for word in series.words)


def _turned(row: Sequence[Series]) -> Series:
    return Series(row[0].label, [series.values[0] for series in row])


def _is_counter(series: Series, only: int | None = None) -> bool:
    """Whether it counts upwards. One number alone must be `only`, if that is given."""
    numbers = [typed.got for typed in series.values]
    if not all(number.is_integer() and 0 <= number <= 1e18 for number in numbers):
        return False
    if len(numbers) == 1:
        return only in (None, numbers[0])
    return all(a < b for a, b in pairwise(numbers))
