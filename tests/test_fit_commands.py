"""`refreg fit`, `stats` and `sse`, from the command line."""

import csv
import json
import re
import shlex
from xml.etree import ElementTree

import pytest

POINTS = "-x 2,3,5,6,9 -y 3,8,7,14,18"
LINES = "sse -x 1,2,3,4,5 -y 1,2,3,4,5 --line 1.5x-0.5 --line x --line 0.5x+0.5"
HOMES = "town,age,size,price\nEly,3,2,3\nRye,,3,8\nDiss,1,5,7\nWem,4,6,14\nUsk,9,9,18\nAyr,5,7,\n"


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "homes.csv").write_text(HOMES)
    (tmp_path / "empty.csv").write_text("")
    (tmp_path / "header.csv").write_text("x,y\n")
    return lambda command: cli(*shlex.split(command))


def exact(run, command):
    outcome = run(command + " --format json")
    assert (outcome.status, outcome.err) == (0, "")
    return json.loads(outcome.out, object_hook=lambda v: v.get("exact") or v.get("float", v))


def test_fit_as_json(run):
    found = exact(run, "fit homes.csv -x size --predict 5 --predict -1")
    expected = {
        "n": 5,
        "dropped": 1,
        "rank": 2,
        "response": "price",
        "predictors": ["size"],
        "sse": "539/30",
        "r_squared": "3721/4260",
        "adjusted_r_squared": "2656/3195",
        "f_statistic": "11163/539",
        "predictions": ["10", "-11/5"],
        "coefficients": {"intercept": "-1/6", "size": "61/30"},
    }
    assert {key: found[key] for key in expected} == expected
    for key in ("coefficients", "std_errors", "t_values", "p_values"):
        assert list(found[key]) == ["intercept", "size"]
    assert found["residual_std"] == pytest.approx((539 / 90) ** 0.5)
    assert found["aic"] == pytest.approx(26.5847867161)  # from R's AIC(lm())


def test_options(run):
    assert exact(run, f"fit {POINTS} --no-intercept")["coefficients"] == {"x": "311/155"}
    assert exact(run, f"fit {POINTS} --ridge 31")["coefficients"] == {"intercept": "5", "x": "1"}
    assert exact(run, "fit -x -1,0,1,2 -y 1,0,1,4 --degree 2")["coefficients"]["x^2"] == "1"
    typed = exact(run, "fit -x 2,5,6,9 -y 3,7,14,18 --weights 3,1,4,9")
    assert exact(run, "fit homes.csv --weights age")["sse"] == typed["sse"]
    assert exact(run, "fit -x 0,0,1,1 -y 0,2,0,4 --residuals")["residuals"] == [
        "-1",
        "1",
        "-2",
        "2",
    ]


def test_undefined_values_carry_their_reason(run):
    assert "freedom" in exact(run, "fit -x 1,2 -y 3,5")["std_errors"]["x"]["undefined"]
    assert "No t, p or F: the fit is perfect" in run("fit -x 1,2,3 -y 3,5,7").out
    assert "Undefined: y is constant" in run("stats -x 1,2 -y 3,3").out


def test_the_houses(run, data):
    path = data / "houses" / "home_data.csv"
    line = run(f"fit {path} -x sqft_living -y price --predict 11000").out
    assert all(text in line for text in ("280.6235", "43580.74", "3043278", "21,613 rows"))
    everything = run(f"fit {path} -y price").out
    assert "Aliased: sqft_basement" in everything
    assert max(map(len, (line + everything).splitlines())) <= 100


def test_the_report_names_its_columns_and_dropped_rows(run):
    title = "Least squares of price on age and size, over 4 rows (2 dropped for a missing value)"
    assert run("fit homes.csv").out.startswith(title)


def test_stats_drops_by_column_and_by_pair(run):
    found = exact(run, "stats homes.csv")
    assert found["columns"]["price"] == {
        "n": 5,
        "mean": "10",
        "variance": "71/2",
        "population_variance": "142/5",
        "stdev": pytest.approx(35.5**0.5),
    }
    assert (found["columns"]["size"]["n"], found["pair_n"]["age"]["price"]) == (6, 4)
    assert found["covariance"]["size"]["price"] == found["covariance"]["price"]["size"] == "61/4"
    assert found["correlation"]["size"]["price"] == pytest.approx(61 / 4260**0.5)
    assert list(exact(run, "stats homes.csv -x size -y age")["columns"]) == ["size", "age"]


def test_three_candidate_lines(run):
    found = [(line["line"], line["sse"]) for line in exact(run, LINES)["lines"]]
    assert found == [("1.5x-0.5", "15/2"), ("x", "0"), ("0.5x+0.5", "15/2")]
    text = run(LINES).out
    assert re.search(r"^ +3 +3 +1 +0 +1$", text, re.M)
    assert "The best is ŷ = x, with SSE 0." in text


def test_candidates_in_a_column_s_name_and_of_any_degree(run):
    found = exact(run, "sse homes.csv -x age --line 2age --line 'y = x²' --line 10")
    assert [line["sse"] for line in found["lines"]] == ["70", "4045", "138"]
    assert "x and 3x tie" in run("sse -x 1,2 -y 2,4 --line x --line 3x").out


def test_csv_has_a_row_for_each_term(run):
    rows = list(csv.DictReader(run(f"fit {POINTS} --format csv").out.splitlines()))
    assert [(row["term"], float(row["estimate"])) for row in rows] == [
        ("intercept", -1 / 6),
        ("x", 61 / 30),
    ]


@pytest.mark.parametrize(
    "command",
    [
        f"fit {POINTS} --predict 11",
        f"fit {POINTS} --explain --degree 2 --ridge 1 --predict 1",
        f"fit {POINTS} --residuals",
        "fit homes.csv --predict 1,2",
        "fit -x 1,2 -y 2,2 --predict 3",
        "fit -x 1 -y 2 --no-intercept --explain",
        "fit -x 1e900,2e900,4e900 -y 1e-900,0,5e-900",
        "stats homes.csv --explain",
        "stats -x 1 -y 2",
        "sse -x 1 -y 1 --line x^2",
        LINES,
    ],
)
def test_every_format(run, command):
    for name in ("text", "json", "csv", "markdown", "latex", "html", "svg"):
        status, out, err = run(f"{command} --format {name}")
        noted = command.startswith("fit homes.csv") and name in ("csv", "svg")
        assert (status, err) == (0, "Dropped 2 rows for a missing value\n" * noted) and out
    assert ElementTree.fromstring(out).tag.endswith("svg")


def test_plot_picks_a_picture(run):
    both, one = (run(f"fit {POINTS} {more}").out for more in ("--format svg", "--plot residuals"))
    assert "band for the mean" in both and "Residuals" in both
    assert "band for the mean" not in one and "Residuals" in one


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fit", "needs both x and y"),
        ("fit -x '' -y ''", "at least 2 data points, not 0"),
        ("fit empty.csv", "empty|no "),
        ("fit header.csv -x x", "at least 2 data points|no "),
        ("fit absent.csv", "absent.csv"),
        ("fit -x 1,2,3 -y 1,2", "unequal lengths"),
        ("fit -x 1 -y 2", "at least 2 data points, not 1"),
        ("fit -x 2,2,2 -y 1,2,3", "'x' is constant"),
        ("fit -x 0,0 -y 1,2 --no-intercept", "'x' is always 0"),
        ("fit -x 1,nan,3 -y 1,2,3", r"x\[1\]: 'nan' is not a finite number"),
        ("fit homes.csv -y prise", "did you mean 'price'"),
        (f"fit {POINTS} --degree 0", "degree must be a whole number"),
        (f"fit {POINTS} --weights 1,1,1,1,-1", "weight is negative"),
        (f"fit {POINTS} --weights 0,0,0,0,0", "at least 2 data points, not 0"),
        (f"fit {POINTS} --ridge -1", "ridge must not be negative"),
        (f"fit {POINTS} --level 95", "as 0.95 is"),
        (f"fit {POINTS} --predict 1,2", "needs 1 value"),
        (f"fit {POINTS} --plot nope", "nope"),
        (f"fit {POINTS} --explain --residuals", "not allowed"),
        ("fit homes.csv --predict 1 --predict 2", "needs 2 values"),
        ("fit homes.csv -o homes.csv", "is an input"),
        ("fit homes.csv -x size -x age", "-x is given twice"),
        ("stats -x '1,200, 2,300'", "could mark thousands"),
        ("fit -x x1,size -y price", "give the file too"),
        ("stats -x 1,000,2,500", "could mark thousands"),
        (f"sse {POINTS} --line x=2", "gives x"),
        (f"sse {POINTS} --line x2", "'x2' is not the predictor"),
        ("sse homes.csv -x age --line 2size", "'size' is not the predictor"),
        ("stats", "there are no data"),
        ("stats -x ''", "there are no data"),
        ("stats -x 1,two", "'two' is not a number"),
        ("stats -x 1,2 -y 1", "unequal lengths"),
        (f"sse {POINTS}", "no line to score"),
        (f"sse {POINTS} --line 2x+", "cannot read the formula"),
        (f"sse {POINTS} --line x+y", "more than one variable"),
        ("sse homes.csv --line x", "one predictor"),
        ("sse homes.csv -x size --line 2price", "write it in x"),
    ],
)
def test_bad_input_gets_one_line(run, command, cause):
    status, out, err = run(command)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert re.search(cause, err), err


@pytest.mark.parametrize("form", ["1,2,3", "1 2 3", "[1, 2, 3]", "c(1, 2,3)", "1,2,3,", "１ ２ ３"])
def test_values_and_weights_are_typed_alike(run, form):
    found = exact(run, f"fit -x '{form}' -y 1,2,4 --weights '{form}'")
    assert found["coefficients"] == {"intercept": "-9/10", "x": "8/5"}


def test_a_last_column_of_text_asks_for_y(run, tmp_path):
    (tmp_path / "notes.csv").write_text("x,y,note\n1,2,\n2,5,\n3,7,\n")
    assert "'note', holds no numbers to fit: name one with -y" in run("fit notes.csv").err


def test_an_interval_that_ends_on_zero_is_exact(run):
    """With one degree of freedom t is tan(π·level/2), which is 1 at 50%."""
    found = exact(run, "fit -x 1,1 -y 0,2 --no-intercept --level 0.5")
    assert found["confidence_intervals"]["x"] == {"low": "0", "high": "2"}


def test_an_aliased_row_in_a_table_that_is_split(cli, data):
    out = cli("fit", data / "houses/home_data.csv", "-y", "price").out
    rows = [line.split() for line in out.splitlines() if line.startswith("  sqft_basement")]
    assert rows == [["sqft_basement", "aliased"], ["sqft_basement"]]
