"""The worked examples: what each one shows, and its inputs, exact as written."""

from typing import Any, NamedTuple


class Example(NamedTuple):
    id: str
    shows: str
    command: str
    inputs: dict[str, Any]
    since: int = 1


def _parabola(start: str, rate: str, steps: str = "5") -> dict[str, Any]:
    return {"formula": "10x^2+3", "start": start, "rate": rate, "steps": steps}


# 21,613 house sales in King County, Washington, 2014 to 2015. These sums determine everything.
_HOUSES = {
    "n": "21613",
    "names": ["sqft_living", "price"],
    "sums": ["44952873", "11672925011"],
    "products": [["111727918619", "29394407530248"], ["29394407530248", "9217325133550735"]],
}
_HOUSE_RUN = {
    "moments": _HOUSES,
    "loss": "sse",
    "start": ["0.1", "1"],
    "rate": "1e-12",
    "predict": ["11000"],
}
_ONE_TO_FIVE = ["1", "2", "3", "4", "5"]

EXAMPLES = {
    "lines": [
        Example(
            "three-lines",
            "Of three candidate lines, the best is the one with the least sum of squared errors.",
            "sse",
            {"x": _ONE_TO_FIVE, "y": _ONE_TO_FIVE, "lines": ["1.5x-0.5", "x", "0.5x+0.5"]},
        ),
        Example(
            "five-points",
            "The normal equations give a slope that is the covariance over the variance.",
            "fit",
            {"x": ["2", "3", "5", "6", "9"], "y": ["3", "8", "7", "14", "18"]},
        ),
    ],
    "parabola": [
        Example(
            "parabola",
            "At a small rate each step keeps the same share of the distance.",
            "trace",
            _parabola("10", "0.02"),
        ),
        Example(
            "one-step",
            "At half the critical rate, descent on a parabola arrives in one step.",
            "trace",
            _parabola("10", "0.05"),
        ),
        Example(
            "overshoot",
            "Above half the critical rate every step overshoots, and the run still converges.",
            "trace",
            _parabola("10", "0.08"),
        ),
        Example(
            "cycle",
            "At the critical rate the run swings between two points for ever.",
            "trace",
            _parabola("10", "0.1"),
        ),
        Example(
            "diverge",
            "Above the critical rate each swing is wider than the last.",
            "trace",
            _parabola("1", "0.13"),
        ),
        Example(
            "underflow",
            "Step 10,000 is exactly 11·0.8^10000, where a binary64 loop is stuck at 1e-323.",
            "trace",
            _parabola("11", "0.01", "10000") | {"replay": True},
        ),
    ],
    "houses": [
        Example(
            "houses",
            "After 1,000 steps on house prices the cost is flat, yet the intercept is far off.",
            "trace",
            _HOUSE_RUN | {"steps": "1000"},
        ),
        Example(
            "houses-million",
            "A million steps cover less than a hundredth of the way.",
            "trace",
            _HOUSE_RUN | {"steps": "1000000"},
        ),
        Example(
            "houses-billion",
            "A billion steps get three digits of the intercept.",
            "trace",
            _HOUSE_RUN | {"steps": "1000000000"},
        ),
        Example(
            "houses-line",
            "The least-squares line that the descent on house prices is heading for.",
            "fit",
            {"moments": _HOUSES, "predict": ["11000"]},
        ),
    ],
}
