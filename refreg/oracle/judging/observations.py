"""What can be said of wrong numbers that no known mistake accounts for."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction

from refreg.errors import quoted
from refreg.exact.linear import Symmetric
from refreg.exact.values import nearest_float
from refreg.moments import Moments
from refreg.oracle.judging.claims import Claim, Evidence
from refreg.regression import Fit

SPECK = 1e-6
SINGLE_PRECISION = (
    "The errors are the size of those of single precision."
    " If float32 is meant, grade it with --precision float32."
)


def common_ratio(evidence: Evidence, least: int = 2) -> str | None:
    """got / right, in words, if at least so many values are wrong and they all share it.

    >>> from refreg.oracle.targets import Target
    >>> right = {(0,): Target(2.0, 1e-14), (1,): Target(5.0, 1e-14)}
    >>> common_ratio(Evidence([Claim((0,), 6.0), Claim((1,), 15.0)], right.get))
    '3'
    """
    wrong = [
        (c, t)
        for c in evidence.claims
        if (t := evidence.targets(c.key)) and not evidence.is_right(c)
    ]
    if len({target.nearest for _, target in wrong}) < least:
        return None
    if not all(
        target.nearest and claim.got and math.isfinite(claim.got) for claim, target in wrong
    ):
        return None
    claim, target = min(
        wrong, key=lambda pair: (pair[0].unit + pair[1].allowance) / abs(pair[0].got)
    )
    for digits in range(1, 10):  # the shortest that fits is the one to quote
        text = f"{claim.got / target.nearest:.{digits}g}"
        ratio = float(text)
        if all(
            c.fits(ratio * t.nearest, abs(ratio) * t.allowance + abs(c.got) * 1e-8)
            for c, t in wrong
        ):
            return f"{ratio:.9g}" if abs(ratio - 1) > 1e-4 else None
    return None


def dropped_column(model: Fit, got: Mapping[int, Claim]) -> str | None:
    """Whether the coefficients are those of a model with a column less, as a rank cut-off gives."""
    if len(got) < len(model.terms) or model.aliased or len(model.terms) < 2:
        return None
    lengths = [math.sqrt(nearest_float(row[j])) for j, row in enumerate(model.xtx)]
    scale = math.sqrt(nearest_float(model.yty))
    for j, term in enumerate(model.terms):
        kept = [i for i in range(len(model.terms)) if i != j]
        rest = Symmetric([[model.xtx[i][k] for k in kept] for i in kept])
        beta = dict(zip(kept, rest.solve([model.xty[i] for i in kept]), strict=True))
        # A pseudo-inverse leaves a speck in place of 0, so compare what each adds to ŷ.
        near = (
            got[i].fits(nearest_float(beta.get(i, Fraction(0))), SPECK * scale / lengths[i])
            for i in got
        )
        matters = abs(model.beta[j]) * lengths[j] > 100 * SPECK * scale
        # How much of the column the others cannot make, beside the longest column.
        slight = SPECK**2 * model.system.inverse_diagonal[j] * max(lengths) ** 2 > 1
        if matters and all(near) and (slight or term != "intercept"):
            how = ", as a cut-off on the rank would" * slight
            return f"It drops {quoted(term)}{how}: the other coefficients are those without it."
    return None


def offset_digits(columns: Iterable[Moments]) -> float:
    """log₁₀ of how many spreads the data lie from zero: raw sums lose twice as many digits."""
    ratios = [m.products[0][0] / spread for m in columns if (spread := m.scatter(0, 0))]
    return max((math.log10(r.numerator) - math.log10(r.denominator) for r in ratios), default=0) / 2


def lost_to_offset(evidence: Evidence, columns: Iterable[Moments]) -> str | None:
    """Whether every error is small enough to be what Σx² − (Σx)²/n loses on these data."""
    offset = offset_digits(columns)
    share = 1000 * evidence.precision.unit * 10 ** min(2 * offset, 100)
    pairs = [
        (claim, target) for claim in evidence.claims if (target := evidence.targets(claim.key))
    ]
    if offset < 2 or not all(
        c.fits(t.nearest, t.allowance + share * abs(t.nearest)) for c, t in pairs
    ):
        return None
    return (
        f"The data lie about 1e{offset:.0f} times their spread from zero, where Σx² − (Σx)²/n loses"
        f" {2 * offset:.0f} digits. If you use it, subtract the mean first."
    )
