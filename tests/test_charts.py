"""Charts put values where their axes say, whatever the values, and keep their words apart."""

import math
import random
import re
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from xml.etree import ElementTree

import pytest

import refreg
from refreg import Undefined
from refreg.exact.linear import apply
from refreg.exact.sums import Column
from refreg.views.chart.drawing import COLOURS, length
from refreg.views.chart.thinning import Box, crowd
from refreg.views.document import Axis, Chart, Document, Layer, Options
from refreg.views.writers import svg


def drawn(*layers, x=Axis("x"), y=Axis("y"), **more):  # noqa: B008
    return svg.write(Document("", [Chart("c", "T", x, y, layers, **more)]), Options("svg"))


def elements(picture, name):
    return list(ElementTree.fromstring(picture).iterfind(f".//{{*}}{name}"))


def words(picture):
    return [text.text for text in elements(picture, "text") if not text.get("aria-hidden")]


def dots(picture):
    return [(float(x), float(y)) for x, y in re.findall(r"M([\d.]+) ([\d.]+)h0", picture)]


def tick(picture, label, axis):
    """Where the tick with this label is: its text is centred on x, and ends at the axis on y."""
    anchor = "middle" if axis == "x" else "end"
    (text,) = [
        t for t in elements(picture, "text") if (t.text, t.get("text-anchor")) == (label, anchor)
    ]
    return float(text.get(axis)) - 4 * (axis == "y")


@pytest.mark.parametrize(
    ("values", "label", "title"),
    [
        ([0, 40, 100], "40", "y"),
        ([-(10**400), 0, 3 * 10**400], "0", "y"),
        ([0, Fraction(4, 10**400), Fraction(1, 10**399)], "4e−400", "y"),
        ([10**30, 10**30 + 4, 10**30 + 10], "4", "y − 1e30"),
        ([-(10**30), 4 - 10**30, 10 - 10**30], "4", "y + 1e30"),
        ([0, Decimal("4e-99999999999"), Decimal("1e-99999999998")], "4e−99999999999", "y"),
        ([0.0, 0.4, 1.0], "0.4", "y"),
    ],
)
def test_a_value_is_drawn_at_its_tick(values, label, title):
    picture = drawn(Layer("dots", list(enumerate(values))))
    assert dots(picture)[1] == pytest.approx(
        (tick(picture, "1", "x"), tick(picture, label, "y")), abs=1
    )
    assert title in words(picture)


def test_a_log_axis_leaves_out_what_it_cannot_show():
    values = [0, -1, Undefined("why"), float("nan"), 1, 100, 10_000]
    picture = drawn(Layer("dots", list(enumerate(values))), y=Axis("y", log=True))
    assert [y for _, y in dots(picture)] == pytest.approx(
        [tick(picture, label, "y") for label in ("1", "100", "10,000")], abs=1
    )


@pytest.mark.parametrize(("days", "label"), [(3, "2020-01-02"), (200, "2020-03"), (4000, "2024")])
def test_dates(days, label):
    first, at = date(2020, 1, 1), date.fromisoformat((label + "-01-01")[:10])
    picture = drawn(Layer("dots", [(first, 0), (at, 1), (first + timedelta(days), 2)]))
    assert dots(picture)[1][0] == pytest.approx(tick(picture, label, "x"), abs=1)


@pytest.mark.parametrize("value", [0, 7, Fraction(1, 3), 10**400, date(2020, 1, 1)])
@pytest.mark.parametrize("log", [False, True])
def test_constant_data_is_in_the_middle(value, log):
    picture = drawn(
        Layer("line", [(1, value), (2, value)]), Layer("dots", [(1, value)]), y=Axis("y", log)
    )
    assert all(150 < y < 230 for _, y in dots(picture)) and (dots(picture) or (log and not value))


def test_a_square_chart_has_one_scale():
    (left, bottom), (right, top) = dots(drawn(Layer("dots", [(0, 0), (300, 100)]), square=True))
    assert right - left == pytest.approx(3 * (bottom - top), abs=1)


def test_an_unframed_line_is_cut_at_the_edges_with_its_slope_kept():
    far = Layer("line", [(-(10**6), -(10**6)), (10**6, 10**6)], framed=False)
    picture = drawn(Layer("dots", [(0, 0), (1, 1)]), far)
    x0, y0, x1, y1 = map(float, elements(picture, "path")[-1].get("d")[1:].split())
    assert 0 < x0 < x1 < 500
    for x, y in dots(picture):
        assert y == pytest.approx(y0 + (y1 - y0) * (x - x0) / (x1 - x0), abs=0.5)


def test_a_crowd_keeps_every_point_near_its_place_in_any_order():
    draw = random.Random(1)
    points = [(0, 5)] * 50 + [
        (draw.randrange(10**k), -(k**5)) for k in range(1, 9) for _ in range(50)
    ]
    for ordered in (points, points[::-1]):
        batches = (zip(*ordered[i : i + 50], strict=True) for i in range(0, len(points), 50))
        cells = crowd([Column(column, 3) for column in batch] for batch in batches)
        assert sum(count for _, _, count in cells) == len(points)
        for x, y in points:
            assert any(
                abs(3 * a - x) < 10**8 / 150 and abs(3 * b - y) < 8**5 / 150 for a, b, _ in cells
            )


def test_a_million_dots_make_a_small_file_that_still_shows_an_outlier():
    draw = random.Random(2)
    xs, ys = ([round(draw.gauss(0, 1000)) for _ in range(5000)] for _ in "xy")
    chunks = [(Column(xs), Column(ys[k:] + ys[:k])) for k in range(200)]
    picture = drawn(Layer("dots", iter([*chunks, (Column([6000]), Column([6000]))])))
    assert len(picture) < 150_000
    assert max(dots(picture)) == pytest.approx(
        (tick(picture, "6000", "x"), tick(picture, "6000", "y")), abs=4
    )


def test_a_long_line_is_thinned_and_keeps_its_spike():
    picture = drawn(Layer("line", ((k, 100 if k == 7777 else k % 3) for k in range(20_000))))
    heights = list(map(float, elements(picture, "path")[-1].get("d")[1:].split()[1::2]))
    assert len(heights) < 2000 and min(heights) == pytest.approx(tick(picture, "100", "y"), abs=1)


def test_no_two_pieces_of_text_overlap():
    draw = random.Random(3)
    marks = [(draw.random(), draw.gauss(0, 1e7), f"point {k}") for k in range(40)]
    legend = [Layer("line", [], f"a rather long name {k}" * (k % 4 + 1)) for k in range(12)]
    picture = drawn(*legend, Layer("marks", marks), x=Axis("x" * 300))
    boxes = []
    for text in elements(picture, "text"):
        if not (text.get("aria-hidden") or text.get("transform")):
            size, x, y = length(text.text), float(text.get("x")), float(text.get("y"))
            x -= size * {"middle": 0.5, "end": 1}.get(text.get("text-anchor"), 0)
            boxes.append(Box(x, y - 11, x + size, y + 3))
    assert sum(word.startswith("point") for word in words(picture)) > 8
    assert not any(a.meets(b) for a, b in combinations(boxes, 2))
    assert all(box.left >= 0 and box.right <= 501 for box in boxes)


# How linear red, green and blue look with normal sight, deuteranopia and protanopia
# (Machado, Oliveira and Fernandes, 2009).
SIGHTS = [
    [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
]
TO_XYZ = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
OKABE_ITO = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"]


def xyz(colour, sight=SIGHTS[0]):
    digits = colour[1:] * (2 if len(colour) == 4 else 1)
    parts = [int(digits[i : i + 2], 16) / 255 for i in (0, 2, 4)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
    seen = [min(max(c, 0), 1) for c in apply(sight, linear)]
    return [c / sum(row) for c, row in zip(apply(TO_XYZ, seen), TO_XYZ, strict=True)]


def least_difference(colours):
    """Between any two, in CIELAB, to the sight that finds them most alike."""

    def lab(colour, sight):
        x, y, z = map(math.cbrt, xyz(colour, sight))
        return 116 * y, 500 * (x - y), 200 * (y - z)

    return min(math.dist(lab(a, s), lab(b, s)) for a, b in combinations(colours, 2) for s in SIGHTS)


@pytest.mark.parametrize("scheme", [0, 1])
def test_colours_stay_as_far_apart_as_okabe_and_ito_s_for_colour_blind_readers(scheme):
    ours = [pair[scheme] for pair in COLOURS.values()][:6]
    assert least_difference(ours) >= least_difference(OKABE_ITO)


@pytest.mark.parametrize("scheme", [0, 1])
def test_lettering_has_the_contrast_that_wcag_asks_for(scheme):
    for name in ("ink", "grey"):
        dark, light = sorted(xyz(COLOURS[each][scheme])[1] + 0.05 for each in (name, "paper"))
        assert light / dark >= 4.5


def test_plot_picks_and_orders_the_charts():
    run = refreg.trace()
    titles = [
        w
        for w in words(run.render("svg", plot="rate,curve"))
        if w.startswith(("Wh", "Do", "The c"))
    ]
    assert titles == ["What the rate does", "Down the curve"]
    with pytest.raises(refreg.Error, match="did you mean 'curve'"):
        run.render("svg", plot="curves")
    with pytest.raises(refreg.Error, match="svg or html"):
        run.render("csv", plot="curve")
