"""Libraries that refreg knows, each called in its usual way and with its defaults.

An adapter only renames what the library returns, so that a failure is the library's own.
"""

import platform
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from refreg.descent.objectives import LOSSES
from refreg.errors import Error
from refreg.oracle.calling.functions import Function, Functions

Adapter = dict[str, Function]


def _statistics(st: Any) -> Adapter:
    return {
        "mean": st.mean,
        "variance": lambda x: (st.variance(x), st.stdev(x)),
        "population_variance": lambda x: (st.pvariance(x), st.pstdev(x)),
        "covariance": st.covariance,
        "correlation": st.correlation,
        "line": st.linear_regression,
    }


def _numpy(np: Any) -> Adapter:
    def solve(design: Any, y: Any) -> dict[str, Any]:
        coefficients, _, rank, _ = np.linalg.lstsq(design, y, rcond=None)
        return {"coefficients": coefficients, "rank": rank}

    return {
        "mean": np.mean,
        "variance": lambda x: (np.var(x, ddof=1), np.std(x, ddof=1)),
        "population_variance": lambda x: (np.var(x), np.std(x)),
        "covariance": lambda x, y: np.cov(x, y)[0, 1],
        "correlation": lambda x, y: np.corrcoef(x, y)[0, 1],
        "line": lambda x, y: np.polyfit(_not_empty(x), y, 1)[::-1],
        "fit": lambda rows, y: solve(_with_ones(rows), y),
        "origin_fit": solve,
    }


def _scipy(scipy: Any) -> Adapter:
    stats, linalg = import_module("scipy.stats"), import_module("scipy.linalg")

    def line(x: Any, y: Any) -> tuple[float, ...]:
        found = stats.linregress(x, y)
        return found.intercept, found.slope, found.rvalue**2, found.stderr, found.pvalue

    def solve(design: Any, y: Any) -> dict[str, Any]:
        coefficients, _, rank, _ = linalg.lstsq(design, y)
        return {"coefficients": coefficients, "rank": rank}

    return {
        "mean": stats.tmean,
        "variance": lambda x: (stats.tvar(x), stats.tstd(x)),
        "correlation": lambda x, y: stats.pearsonr(x, y)[0],
        "standardize": lambda x: stats.zscore(x),
        "line": line,
        "fit": lambda rows, y: solve(_with_ones(rows), y),
        "origin_fit": solve,
    }


def _sklearn(sklearn: Any) -> Adapter:
    linear, metrics, preprocessing = (
        import_module(f"sklearn.{name}") for name in ("linear_model", "metrics", "preprocessing")
    )

    def coefficients(model: Any, rows: Any, y: Any, weights: Any = None) -> list[float]:
        model.fit(rows, y, sample_weight=weights)
        return [model.intercept_] * model.fit_intercept + list(model.coef_)

    def score(y: Any, predicted: Any) -> dict[str, float]:
        mse = metrics.mean_squared_error(y, predicted)
        return {"mse": mse, "r_squared": metrics.r2_score(y, predicted)}

    fit = partial(coefficients, linear.LinearRegression())
    return {
        "standardize": lambda x: preprocessing.StandardScaler().fit_transform(x[:, None]),
        "score": score,
        "line": lambda x, y: fit(x[:, None], y),
        "fit": fit,
        "origin_fit": partial(coefficients, linear.LinearRegression(fit_intercept=False)),
        "weighted_fit": fit,
        "ridge": lambda rows, y, penalty: coefficients(linear.Ridge(penalty), rows, y),
    }


def _statsmodels(statsmodels: Any) -> Adapter:
    linear = import_module("statsmodels.regression.linear_model")

    def report(model: Any) -> tuple[Any, ...]:
        found = model.fit()
        return found.params, found.bse, found.pvalues, found.ssr, found.rsquared, model.rank

    def line(x: Any, y: Any) -> tuple[float, ...]:
        found = linear.OLS(y, _with_ones(x[:, None]), hasconst=True).fit()
        return *found.params, found.rsquared, found.bse[1], found.pvalues[1]

    return {
        "line": line,
        "fit": lambda rows, y: report(linear.OLS(y, _with_ones(rows), hasconst=True)),
        "origin_fit": lambda rows, y: report(linear.OLS(y, rows, hasconst=False)),
        "weighted_fit": lambda rows, y, weights: report(
            linear.WLS(y, _with_ones(rows), weights, hasconst=True)
        ),
    }


def _pandas(pd: Any) -> Adapter:
    def rolling(x: Any, window: int) -> tuple[Any, Any]:
        windows = pd.Series(x).rolling(window)
        return windows.mean().iloc[window - 1 :], windows.var().iloc[window - 1 :]

    return {
        "mean": lambda x: pd.Series(x).mean(),
        "variance": lambda x: (pd.Series(x).var(), pd.Series(x).std()),
        "population_variance": lambda x: (pd.Series(x).var(ddof=0), pd.Series(x).std(ddof=0)),
        "covariance": lambda x, y: pd.DataFrame({"x": x, "y": y}).cov().iloc[0, 1],
        "correlation": lambda x, y: pd.DataFrame({"x": x, "y": y}).corr().iloc[0, 1],
        "rolling": rolling,
    }


def _torch(torch: Any) -> Adapter:
    tensor = torch.tensor  # of float64 arrays, so in float64

    def solve(design: Any, y: Any) -> dict[str, Any]:
        found = torch.linalg.lstsq(tensor(design), tensor(y)[:, None])
        return {"coefficients": found.solution, "rank": found.rank}

    def pair(statistic: Function) -> Function:
        return lambda x, y: statistic(torch.stack([tensor(x), tensor(y)]))[0, 1]

    sgd = partial(_sgd, torch)
    return {
        "mean": lambda x: tensor(x).mean(),
        "variance": lambda x: (tensor(x).var(), tensor(x).std()),
        "population_variance": lambda x: (tensor(x).var(False), tensor(x).std(False)),
        "covariance": pair(torch.cov),
        "correlation": pair(torch.corrcoef),
        "fit": lambda rows, y: solve(_with_ones(rows), y),
        "origin_fit": solve,
        "descent": sgd,
        "momentum": sgd,
        "nesterov": partial(sgd, nesterov=True),
        "minibatch": lambda rows, y, loss, start, rate, steps, size: sgd(
            rows, y, loss, start, rate, steps, size=size
        ),
    }


def _sgd(
    torch: Any,
    rows: Any,
    y: Any,
    loss: str,
    start: Any,
    rate: float,
    steps: int,
    momentum: float = 0,
    nesterov: bool = False,
    size: int | None = None,
) -> list[list[float]]:
    point = torch.tensor(start, requires_grad=True)
    optimizer = torch.optim.SGD([point], rate, momentum, nesterov=nesterov and momentum > 0)
    parts = (torch.tensor(data).split(size or len(y)) for data in (_with_ones(rows), y))
    batches, points = list(zip(*parts, strict=True)), [point.tolist()]
    error = torch.nn.MSELoss(reduction="mean" if LOSSES[loss].averaged else "sum")
    for step in range(steps):
        design, target = batches[step % len(batches)]
        optimizer.zero_grad()
        (error(design @ point, target) / (2 if LOSSES[loss].halved else 1)).backward()
        optimizer.step()
        points.append(point.tolist())
    return points


def _with_ones(rows: Any) -> Any:
    return import_module("numpy").insert(rows, 0, 1.0, axis=1)


def _not_empty(x: Any) -> Any:
    if not len(x):
        raise ValueError("expected non-empty vector for x")  # polyfit's refusal is a TypeError
    return x


ADAPTERS: dict[str, Callable[[Any], Adapter]] = {
    "statistics": _statistics,
    "numpy": _numpy,
    "scipy": _scipy,
    "sklearn": _sklearn,
    "statsmodels": _statsmodels,
    "pandas": _pandas,
    "torch": _torch,
}


def load_adapter(name: str) -> tuple[Functions, str]:
    """A library's functions, and its version.

    >>> load_adapter("statistics")[0].answer("mean", {"x": [1.0, 2.0]})["values"]
    {'mean': 1.5}
    """
    try:
        library = import_module(name)
        functions = Functions(ADAPTERS[name](library), arrays=name != "statistics")
    except ImportError as error:
        raise Error(f"the adapter for {name} needs it installed: {error}") from None
    return functions, getattr(library, "__version__", platform.python_version())
