"""The values of a fit or a summary that can be checked, and what people call them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations

from refreg.exact.linear import dot
from refreg.exact.values import Undefined, Value
from refreg.oracle.claims import Key
from refreg.oracle.mistakes.catalogue import Mistake
from refreg.oracle.mistakes.formulas import COLUMNS, FITS, Changes
from refreg.oracle.references import columns as references
from refreg.oracle.references.fits import FitTargets
from refreg.oracle.targets import Expected, Precision, Slack, Target, is_small, norm, size
from refreg.regression import Fit
from refreg.summary import Summary


class Known:
    """A key is a kind of value, then the numbers of the terms or columns that it is about."""

    kinds: dict[str, str]  # for each, how it is spelt once a label is down to its letters
    columns: Sequence[str]

    def read(self, label: str) -> tuple[str | None, list[int]]:
        """The kind of value that a label names, and the columns that it mentions."""
        rest, mentioned = label.casefold(), []
        for name, j in sorted(self.aliases.items(), key=lambda item: -len(item[0])):
            rest, count = re.subn(rf"(?<![^\W_]){re.escape(name)}(?![^\W_]|\^)", " ", rest, count=1)
            mentioned += [j] * count
        letters = re.sub(r"[\W_]|\b(?:of|the|my|final|columns)\b", "", rest.replace("²", "2"))
        spelt = (kind for kind, spelling in self.kinds.items() if re.fullmatch(spelling, letters))
        return next(spelt, None), mentioned

    @property
    def aliases(self) -> dict[str, int]:
        return {name.casefold(): j for j, name in enumerate(self.columns)}


class KnownFit(Known):
    kinds = {  # noqa: RUF012
        "coefficients": r"|coef\w*|estimates?",
        "std_errors": r"se|(?:std|standard)err(?:ors?)?|bse",
        "t_values": r"t(?:values?|stat\w*)?",
        "p_values": r"p(?:values?)?",
        "predictions": r"pred\w*|yhat|ŷ",
        "sse": r"sse|rss",
        "r_squared": r"r2(?:score)?|rsq(?:uared?)?",
        "adjusted_r_squared": r"adj(?:usted)?r(?:2|squared)|rsquaredadj",
        "residual_std": r"sigma|residual(?:std|stdev|standarderror)",
    }

    def __init__(self, model: Fit, precision: Precision) -> None:
        self.model, self.slack = model, Slack(model.n, precision)
        self.columns, self._is_line = model.terms, len(model.design.columns) == 1

    @property
    def aliases(self) -> dict[str, int]:
        more = {"const": 0} if self.model.design.intercept else {}
        more |= {"slope": len(self.columns) - 1} if self._is_line else {}
        return more | super().aliases

    def choices(self, kind: str, mentioned: list[int]) -> Iterator[list[Key]]:
        """The lists of values that a label could stand for."""
        if kind == "predictions":
            yield [(kind, i) for i in range(len(self.model.points))]
        elif kind not in ("coefficients", "std_errors", "t_values", "p_values"):
            yield [(kind,)]
        else:
            keys = [(kind, j) for j in mentioned or range(len(self.columns))]
            yield from (keys, keys[1:]) if self.model.design.intercept else (keys,)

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
    kinds = {  # noqa: RUF012
        "mean": r"means?|avg|average",
        "variance": r"(?:sample|unbiased)?var(?:iances?)?",
        "population_variance": r"(?:p|pop|population)var(?:iances?)?|varp",
        "stdev": r"(?:sample)?(?:sd|std|stdd?ev|standarddeviation)",
        "population_stdev": r"(?:p|pop|population)(?:sd|std|stdd?ev|standarddeviation)",
        "covariance": r"cov(?:ariance)?",
        "correlation": r"r|corr?|correlation",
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
