"""The exact reference for least squares and gradient descent."""

# Each name is imported on first use, which keeps the start of the command line short.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from refreg.api.basics import correlation as correlation
    from refreg.api.basics import covariance as covariance
    from refreg.api.basics import mean as mean
    from refreg.api.basics import moments_of as moments_of
    from refreg.api.basics import moving_average as moving_average
    from refreg.api.basics import r_squared as r_squared
    from refreg.api.basics import sse as sse
    from refreg.api.basics import standardize as standardize
    from refreg.api.basics import stats as stats
    from refreg.api.basics import stdev as stdev
    from refreg.api.basics import variance as variance
    from refreg.api.checking import check as check
    from refreg.api.fitting import compare_lines as compare_lines
    from refreg.api.fitting import explain as explain
    from refreg.api.fitting import fit as fit
    from refreg.api.forecasts import forecast as forecast
    from refreg.api.inputs import read as read
    from refreg.api.tracing import compare_rates as compare_rates
    from refreg.api.tracing import trace as trace
    from refreg.api.verifying import grade_class as grade_class
    from refreg.api.verifying import verify as verify
    from refreg.errors import Error as Error
    from refreg.exact.values import Rational as Rational
    from refreg.exact.values import Real as Real
    from refreg.exact.values import Undefined as Undefined
    from refreg.moments import Moments as Moments

__version__ = "0.1.0"

_EXPORTS = {
    "api.basics": "mean variance stdev covariance correlation standardize moving_average"
    " sse r_squared stats moments_of",
    "api.checking": "check",
    "api.fitting": "fit explain compare_lines",
    "api.forecasts": "forecast",
    "api.inputs": "read",
    "api.tracing": "trace compare_rates",
    "api.verifying": "verify grade_class",
    "errors": "Error",
    "exact.values": "Rational Real Undefined",
    "moments": "Moments",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'refreg' has no attribute {name!r}")
        globals()[name] = getattr(__import__(f"refreg.{_HOMES[name]}", fromlist=[name]), name)
        return globals()[name]
