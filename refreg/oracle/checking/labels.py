"""What people call the numbers of a run."""

import re
import unicodedata
from collections.abc import Sequence

FILLER = r"the|a(?= \w)|an|my|of|is|are|was|and|at|to|by|final|last|new|next|current|cur|found"
FILLER += r"|estimated|learned|fitted|computed|calculated|(?:stochastic |batch )?gradient.descent"
OTHERS = r"true|actual|expected|target|reference|exact|sklearn|scikit|closed|least|normal"
OTHERS += r"|ols|analytic\w*|start\w*|initial\w*|before|shape"  # these speak for their whole line

STEP = r"steps?|iter\w*|it|epochs?|round|index|[ikt]"
LOSS = r"loss\w*|costs?|err|errors?|objective|[jfqel]"
SQUARES = {"mse": "mse", "sse": "sse", "rss": "sse", "ssr": "sse"}
ASIDE = r"rate|lr|learning|momentum|n|rows|samples|time|seconds|elapsed|rmse|r2?|predict\w*|root"
ASIDE += r"|grad\w*|velocity|delta|norm|change|diff\w*|deriv\w*|d\w|size|old|prev\w*|rest|abs\w*"
ASIDE += rf"|test\w*|val|valid\w*|{OTHERS}"
INTERCEPT = r"intercept|const|constant|bias"
SLOPES = r"w|m|weights?|slopes?|coefs?|coefficients?"
PARAMETER = rf"\w\d*|(?:theta|beta|alpha|weight|param|parameter|coef)s?\d*|{INTERCEPT}|{SLOPES}"
ANYTHING = r"results?|values?|answer|history|points?|solution|minimum|after"

# A parameter's number; "step", "loss", "mse", "sse" or "aside"; or, where the label leaves it
# open, "slopes", "parameter" or "anything".
Role = int | str
OPEN = ("slopes", "parameter", "anything")


def words(label: str) -> list[str]:
    """
    >>> words("The final θ₀, found by gradient descent")
    ['θ0']
    """
    plain = unicodedata.normalize("NFKC", label).casefold().replace("_", " ")
    return re.findall(r"\w+", re.sub(rf"\b(?:{FILLER})\b", " ", plain))


def has(pattern: str, among: Sequence[str]) -> bool:
    return any(re.fullmatch(pattern, word) for word in among)


def role_of(label: str, names: Sequence[str], on_data: bool) -> Role:
    """A label that is not understood is set aside, never guessed at.

    >>> [role_of(label, ["intercept", "x"], True) for label in ("Train loss", "bias", "b", "hue")]
    ['loss', 0, 'parameter', 'aside']
    """
    known, said = {name.casefold(): j for j, name in enumerate(names)}, words(label)
    if label.casefold() in known:
        return known[label.casefold()]
    unknown = [word for word in said if word not in known]
    if has(STEP, unknown[-1:]) and said[-1] not in known and "size" not in said:
        return "step"
    if has(ASIDE, unknown) or re.search(r"[<±′∂∇Δ]|\w'\(", label) or (on_data and said == ["y"]):
        return "aside"
    if len(known.keys() & said) > 1 and not has(LOSS, unknown):
        return "parameter"  # as in (x, y) =
    if said and said[-1] in known and not has(LOSS, unknown[:1]):
        return known[said[-1]]
    if square := next((SQUARES[word] for word in unknown if word in SQUARES), None):
        return square if on_data else "loss"
    if has(LOSS, unknown) or unknown == ["y"]:
        return "mse" if on_data and {"mean", "squared"} <= {*said} else "loss"
    if said == ["slope"] and not on_data:
        return "aside"  # a formula's slope is its gradient
    return _parameter_role(said, known.get("intercept"), on_data)


def _parameter_role(said: Sequence[str], intercept: int | None, on_data: bool) -> Role:
    named = [word for word in said if re.fullmatch(PARAMETER, word) and not word.isdigit()]
    if on_data and len(named) == 1 and intercept is not None and has(INTERCEPT, named):
        return intercept
    if on_data and len(named) == 1 and has(SLOPES, named) and not has(r"\d+", said):
        return "slopes"
    if has(ANYTHING, said) or not said:
        return "anything"
    return "parameter" if named else "aside"
