"""The values of a fit or a summary that can be checked, and what people call them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import ClassVar

from refreg.exact.linear import dot
from refreg.exact.values import Undefined, Value
from refreg.oracle.checking.labels import ANYTHING, PARAMETER, has, words
from refreg.oracle.judging.claims import Key
from refreg.oracle.judging.conventions import SLOPE_FIRST
from refreg.oracle.mistakes.catalogue import Mistake
from refreg.oracle.mistakes.formulas import COLUMNS, FITS, Changes
from refreg.oracle.references import columns as references
from refreg.oracle.references.fits import FitTargets
from refreg.oracle.targets import Expected, Precision, Slack, Target, is_small, norm, size
from refreg.regression import Fit
from refreg.summary import Summary

STDEV = r"(?:sd|std|stdd?ev|standarddeviation)"
FILLER = r"columns|stats|values?|pearson|model|regression|line|best|fit"
NOT_GRADED = r"n|nobs|count|median|mode|min\w*|max\w*|range|sum|total|skew\w*|kurt\w*|r?mse|mae"
NOT_GRADED += r"|mean|squared|absolute|r|rvalue|correlation|cov\w*|var\w*|cost|loss|f"


class Known:
    """A key is a kind of value, then the numbers of the terms or columns that it is about."""

    kinds: ClassVar[dict[str, str]]  # for each, how it is spelt once a label is down to its letters
    columns: Sequence[str]
    precision: Precision

    def read(self, label: str) -> tuple[str, list[int]]:
        """The kind of value that a label names, or "", and the columns that it mentions."""
        if label.endswith(("<", "±")):
            return "", []
        rest, mentioned = label.casefold(), []
        for name, j in sorted(self.aliases.items(), key=lambda item: -len(item[0])):
            rest, count = re.subn(rf"(?<![^\W_]){re.escape(name)}(?![^\W_]|\^)", " ", rest, count=1)
            mentioned += [j] * count
        if mentioned:  # "Slope (m)"
            rest = re.sub(r"\([a-cm]\)|\by-", "", rest)
        rest = re.sub(r"^\w*(?:result|regression)\(", "", rest)  # a named tuple
        letters = "".join(word for word in words(rest) if not re.fullmatch(FILLER, word))
        spelt = (kind for kind, spelling in self.kinds.items() if re.fullmatch(spelling, letters))
        return next(spelt, "") if letters or mentioned else "", list(dict.fromkeys(mentioned))

    def is_vague(self, label: str) -> bool:
        """Whether it leaves open which value is meant."""
        return not words(label) and not self.is_aside(label)

    def orders(self, keys: list[Key]) -> Iterator[tuple[list[Key], list[str]]]:
        """The orders in which people print these values, each with its convention."""
        yield keys, []

    def is_aside(self, label: str) -> bool:
        """Whether it names something well known that is not graded here."""
        return has(NOT_GRADED, words(label)) or label.endswith(("<", "±"))

    @property
    def aliases(self) -> dict[str, int]:
        return {name.casefold(): j for j, name in enumerate(self.columns)}


class KnownFit(Known):
    kinds: ClassVar = {
        "coefficients": r"|coefs?|coefficients?|estimates?",
        "std_errors": r"se|(?:std|standard)err(?:ors?)?|bse",
        "t_values": r"t(?:values?|stat\w*)?",
        "p_values": r"p(?:values?|r?t)?",
        "predictions": r"pred\w*|yhat|ŷ",
        "sse": r"sse|rss",
        "r_squared": r"r2(?:score)?|score|rsq(?:uared?)?|coefficientdetermination",
        "adjusted_r_squared": r"adj(?:usted)?r(?:2|squared)|rsquaredadj",
        "residual_std": r"sigma|residual(?:std|stdev|standarderror)",
    }

    def __init__(self, model: Fit, precision: Precision) -> None:
        self.model, self.precision, self.slack = model, precision, Slack(model.n, precision)
        self.columns, self._is_line = model.terms, model.design.has_one_slope

    @property
    def aliases(self) -> dict[str, int]:
        more = {"const": 0, "bias": 0} if self.model.design.intercept else {}
        slopes = ("slope", "gradient", "m") if self._is_line else ()
        return more | dict.fromkeys(slopes, len(self.columns) - 1) | super().aliases

    def is_vague(self, label: str) -> bool:
        """As b₁ is, or theta."""
        if self.read(label)[0] or self.is_aside(label):
            return False
        return all(re.fullmatch(rf"{PARAMETER}|{ANYTHING}", word) for word in words(label))

    def choices(self, kind: str, mentioned: list[int]) -> Iterator[list[Key]]:
        """The lists of values that a label could stand for."""
        if kind == "predictions":
            yield [(kind, i) for i in range(len(self.model.points))]
        elif kind not in ("coefficients", "std_errors", "t_values", "p_values"):
            yield [(kind,)]
        else:
            keys = [(kind, j) for j in mentioned or range(len(self.columns))]
            yield from (
                (keys, keys[1:]) if self.model.design.intercept and not mentioned else (keys,)
            )

    def orders(self, keys: list[Key]) -> Iterator[tuple[list[Key], list[str]]]:
        yield keys, []
        design = self.model.design
        if keys[1:] and keys[0][1] == 0 and keys[0][0] != "predictions":
            if design.intercept:
                yield keys[1:] + keys[:1], [SLOPE_FIRST]
            if design.degree > 1:
                yield keys[::-1], ["The highest power comes first."]

    def unnamed(self) -> Iterator[list[Key]]:
        yield next(self.choices("coefficients", []))

    def name(self, key: Key) -> str:
        kind, *index = key
        if not index or kind == "predictions":
            return f"prediction {index[0] + 1}" if index else str(kind)
        term = self.columns[index[0]]
        term = "slope" if self._is_line and index[0] == len(self.columns) - 1 else term
        return term if kind == "coefficients" else f"{term} {kind.removesuffix('s')}"

    def forms(self) -> Iterator[tuple[Mistake, Changes]]:
        return ((mistake, changes) for (mistake, _), changes in FITS.forms(self.model))

    @cached_property
    def _targets(self) -> FitTargets:
        return FitTargets(self.model, self.slack)

    def expected(self, key: Key) -> Expected:
        model, targets, (kind, *index) = self.model, self._targets, key
        if not is_small(targets.tilt) or (model.aliased and index):
            return None
        if kind in ("coefficients", "std_errors", "p_values"):
            found: Expected = getattr(targets, kind)[index[0]]
            return found
        if kind == "predictions":
            terms = model.design.expand(model.points[index[0]])
            bound = dot([*map(size, terms)], targets.bounds)
            return self.slack.target(model.predictions[index[0]], bound)
        if kind == "residual_std":
            return self.slack.target(model.residual_std, targets.rho / norm(model.df or 1))
        if kind == "t_values":
            parts = targets.coefficients[index[0]], targets.std_errors[index[0]]
            return self._derived(list(model.t_values.values())[index[0]], _quotient_bound, *parts)
        if kind == "adjusted_r_squared":
            factor, plain = model.n / (model.df or 1), targets.quality["r_squared"]
            return self._derived(model.adjusted_r_squared, lambda r: factor * r.allowance, plain)
        return targets.quality[kind]

    def _derived(
        self, value: Value, bound: Callable[..., float | None], *parts: Expected
    ) -> Expected:
        if isinstance(value, Undefined):
            return value
        allowance = bound(*parts) if all(isinstance(part, Target) for part in parts) else None
        return None if allowance is None else self.slack.target(value, allowance)


def _quotient_bound(above: Target, below: Target) -> float | None:
    if below.allowance > below.nearest / 10:
        return None
    t = abs(above.nearest / below.nearest)
    return (above.allowance + t * below.allowance) / (below.nearest - below.allowance)


class KnownSummary(Known):
    kinds: ClassVar = {
        "mean": r"(?:sample)?means?|avg|average|μ",
        "variance": r"(?:sample|unbiased)?var(?:iances?)?(?:ddof1)?|s2",
        "population_variance": r"(?:p|pop|population)var(?:iances?)?|var(?:iance)?(?:p|ddof0)",
        "stdev": rf"(?:sample)?{STDEV}(?:ddof1)?|s",
        "population_stdev": rf"(?:p|pop|population){STDEV}|{STDEV}(?:p|ddof0)",
        "covariance": r"cov(?:ariance)?",
        "correlation": r"r|corr?|correlation(?:coefficient)?",
    }

    def __init__(self, summary: Summary, precision: Precision) -> None:
        self.summary, self.columns, self.precision = summary, summary.names, precision

    def choices(self, kind: str, mentioned: list[int]) -> Iterator[list[Key]]:
        every = range(len(self.columns))
        if kind in ("covariance", "correlation"):
            yield [(kind, *pair) for pair in combinations(sorted(mentioned) or every, 2)]
            yield [(kind, i, j) for i in mentioned or every for j in every]
        else:
            yield [(kind, i) for i in mentioned or every]

    def unnamed(self) -> Iterator[list[Key]]:
        orders = ("mean", "variance", "stdev", "mean variance", "mean stdev", "mean variance stdev")
        for kinds in orders:
            yield [(kind, i) for i in range(len(self.columns)) for kind in kinds.split()]

    def name(self, key: Key) -> str:
        kind, *index = key
        divisor = {"variance": " ÷ (n − 1)", "population_variance": " ÷ n"}.get(kind, "")
        return f"{kind}{divisor} of {' and '.join(self.columns[i] for i in index)}"

    def forms(self) -> Iterator[tuple[Mistake, Changes]]:
        """Each pair of columns may have rows of its own, so each is replayed apart."""
        merged: dict[tuple[Mistake, int], dict[Key, object]] = {}
        for i, a in enumerate(self.columns):
            for j, b in enumerate(self.columns):
                for form, changes in COLUMNS.forms(self.summary.moments(a, b)):
                    own = merged.setdefault(form, {})
                    own |= {(k[0], i, j): v for k, v in changes.items() if k[1:] == (0, 1)}
                    own |= {(k[0], i): v for k, v in changes.items() if k[1:] == (0,) and i == j}
        return ((mistake, changes) for (mistake, _), changes in merged.items())

    def expected(self, key: Key) -> Expected:
        kind, *index = key
        moments = self.summary.moments(self.columns[index[0]], self.columns[index[-1]])
        slack, ddof = Slack(moments.n, self.precision), int("population" not in kind)
        if kind == "mean":
            return references.mean_target(moments, 0, slack)
        if kind == "correlation":
            return references.correlation_target(moments, 0, 1, slack)
        if kind.endswith("stdev"):
            return references.stdev_target(moments, 0, slack, ddof)
        return references.covariance_target(moments, 0, 1, slack, ddof)
