"""The pictures of a descent and the lesson page: true, sturdy, and workable in a browser."""

import json
import math
import re
import shlex
import shutil
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest

import refreg
from refreg.descent.portrait import Portrait
from refreg.descent.terrain import Range, level_lines, tangent

ROOT = Path(__file__).parent.parent
POINTS = "-x 2,3,5,6,9 -y 3,8,7,14,18"


def slides(page):
    """For each run, each slide's HTML."""
    lesson = json.loads(re.search(r'id="lesson">(.*?)</script>', page, re.S)[1])
    return [
        ["".join(lesson["pieces"][i] for i in s["pieces"]) for s in run] for run in lesson["runs"]
    ]


# The numbers behind the pictures


def test_the_directions_are_the_eigenvectors():
    # The Hessian has curvature 2 along (1, 1) and 6 along (1, −1); the start is 2(1, 1) + (1, −1).
    flat, steep = Portrait(refreg.trace("2x^2-2xy+2y^2", start=[3, 1], rate=0.25)).directions
    assert [flat.curvature, steep.curvature] == pytest.approx([2, 6])
    assert [flat.distance, steep.distance] == pytest.approx([math.sqrt(8), math.sqrt(2)])
    assert [flat.left(3), steep.left(3)] == pytest.approx([1 / 8, -1 / 8])


@pytest.mark.parametrize("options", [{}, {"momentum": 0.5}, {"momentum": 0.5, "nesterov": True}])
@pytest.mark.parametrize("rate", ["0.003", "0.04", "0.09", "0.2"])
def test_the_share_kept_is_the_pace_of_the_real_run(options, rate):
    run = refreg.trace("10x^2", start=1, rate=rate, steps=2010, **options)
    (direction,) = Portrait(run).directions
    size = max(step.point["x"].rounded(9).copy_abs() for step in run[2000:])
    assert direction.kept(Fraction(rate)) == pytest.approx(10 ** (size.adjusted() / 2005), rel=0.01)


@pytest.mark.parametrize("standardize", [False, True])
def test_ellipses_are_contours_and_the_path_lies_on_the_same_ground(standardize):
    run = refreg.trace(x=[2, 3, 5, 6, 9], y=[3, 8, 7, 14, 18], standardize=standardize)
    portrait = Portrait(run)
    rings = list(portrait.contours(portrait.scene(None).window))
    assert len(rings) >= 10
    for ring in rings:
        heights = [portrait.height(point) for point in ring[::7]]
        assert heights == pytest.approx([heights[0]] * len(heights), rel=1e-5)
    assert [portrait.height(portrait.points[s.step]) for s in run] == pytest.approx(
        [s.loss for s in run]
    )


def test_marching_squares_finds_circles():
    side = Range(Fraction(-1), Fraction(1))
    lines = list(level_lines(lambda p: p[0] ** 2 + p[1] ** 2, side, side, 30))
    assert len(lines) > 300
    assert all(math.hypot(*a) == pytest.approx(math.hypot(*b), abs=0.005) for a, b in lines)


def test_a_tangent_has_its_slope():
    side = Range(Fraction(0), Fraction(10))
    (x0, y0), (x1, y1) = tangent((Fraction(6), Fraction(363)), Fraction(120), side, side)
    assert ((y1 - y0) / (x1 - x0), (x0 + x1) / 2, (y0 + y1) / 2) == (120, 6, 363)


def test_every_step_of_a_diverging_run_is_in_its_window():
    portrait = Portrait(refreg.trace(start=1, rate=0.13, steps=25))
    for k in range(26):
        (window,) = portrait.scene(k).window
        assert window.low < Fraction(-8, 5) ** k < window.high and window.size < 40 * 1.6**k


def test_the_house_picture_shows_why_descent_crawls(cli):
    picture = "".join(
        ElementTree.fromstring(
            cli("trace", "--example", "houses", "--format", "svg").out
        ).itertext()
    )
    assert (
        "about 5600 times as long" in picture and "about 3.2e7 times" in picture
    )  # 3.168e7, and its root


@pytest.mark.parametrize(
    "arguments",
    [
        "--steps 0",
        "--start 0",
        "--start 1e400",
        "--rate 1e30 --steps 20",
        "--steps 30 --float --plot digits,parameters",
        "--momentum 0.5 --nesterov --rate 0.02,0.07,0.2",
        "x",
        "0x+3",
        "-x^2",
        "x^4 --start 10 --rate 0.1 --steps 100",
        "x^2-y^2 --start 1,0 --steps 1",
        "(x+y)^2 --steps 1",
        "x^2+y^2 --start 0,0",
        "x^2+10y^2 --rate 0.01,0.11 --steps 12",
        "x^2+2y^2+9z^2-xy",
        "x^2-y^2+z^2 --rate 0.001,0.1",
        "x^4+y^4+z^2 --rate 0.001,0.9 --start 2 --steps 8",
        f"{POINTS} --batch 2",
        f"{POINTS} --no-intercept",
        f"{POINTS} --degree 2 --standardize --predict 11",
        "-x 1 -y 2 --steps 1",
    ],
)
def test_any_run_can_be_drawn(cli, arguments):
    picture, page = (cli("trace", *arguments.split(), "--format", f).out for f in ("svg", "html"))
    ElementTree.fromstring(picture)
    assert not re.search(r'd="[^"]*(nan|inf|e\+)', picture + "".join(map("".join, slides(page))))
    assert all("<svg" in slide and "<math" in slide for run in slides(page) for slide in run)


def test_a_trillion_steps_make_a_page_of_ordinary_size(cli):
    page = cli("trace", "--steps", "1e12", "--format", "html").out
    assert len(slides(page)[0]) <= 101 and len(page) < 1_000_000
    assert "At step 1,000,000,000,000" in slides(page)[0][-1]


def test_the_readme_picture_is_what_its_command_writes(cli):
    manual = (ROOT / "docs" / "output.md").read_text(encoding="utf-8")
    (command,) = re.findall(r"^\$ refreg (.*) -o descent.svg$", manual, re.M)
    assert cli(*shlex.split(command)).out == (ROOT / "docs" / "descent.svg").read_text("utf-8")


# The arithmetic, read back from what is printed


def value(side):
    """Arithmetic as a person reads it, or None if it has a name in it."""
    side = re.sub("[⁰¹²³⁴-⁹]+", lambda m: "**" + m[0].translate(POWERS), side)
    side = side.translate(str.maketrans("−·×", "-**"))
    if not re.fullmatch(r"([-+*/() ]|[0-9.]+(e-?[0-9]+)?)+", side):
        return None
    return eval(re.sub(r"[0-9.]+(e-?[0-9]+)?", r'Fraction("\g<0>")', side))


POWERS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def flattened(node):
    parts = [flattened(child) for child in node]
    forms = {"mfrac": "(({})/({}))", "msup": "{}**({})"}
    return (
        forms[node.tag].format(*parts) if node.tag in forms else (node.text or "") + "".join(parts)
    )


def equalities(equations):
    for equation in equations:
        for chain in equation.split("≈"):
            yield from pairwise(v for side in chain.split("=") if (v := value(side)) is not None)


@pytest.mark.parametrize(
    "arguments",
    [
        "--rate 0.08",
        "--start -1/3 --rate 1/30",
        "-x^2+x^4-2x --start -0.5 --rate 0.1",
        "x^2+3y^2-xy --start 1,-2 --rate 0.1 --momentum 0.9",
        "x^2+3y^2-xy --start 1,2 --rate 0.1 --momentum 0.5 --nesterov",
        f"{POINTS} --loss half-mse --rate 0.01",
        f"{POINTS} --loss mse --rate 0.01 --momentum 0.5 --start -1,1",
        f"{POINTS} --batch 2 --rate 0.001",
    ],
)
def test_each_exact_line_is_true(cli, arguments):
    lines = re.findall(r"(?m)^  .*", cli("trace", *arguments.split()).out)
    printed = list(equalities(line.split("    ")[0] for line in map(tightened, lines)))
    boards = [
        s[s.index('<div class="board">') :]
        for s in slides(cli("trace", *arguments.split(), "--format", "html").out)[0]
    ]
    rows = [
        row
        for board in boards
        for row in ElementTree.fromstring(board.replace("<wbr>", "")).iter("tr")
    ]
    on_slides = list(equalities(map(flattened, rows)))
    for pairs in (printed, on_slides):
        assert len(pairs) >= 2 and all(a == b for a, b in pairs)


def tightened(line):
    return re.sub(" +([=≈])", r" \1", line.strip())


# In a browser


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def opened(browser, cli, tmp_path):
    """Open a command's page. Nothing may be logged, and nothing but the page asked for."""
    logged, requests, pages = [], [], []

    def open_page(*arguments, **settings):
        assert cli(*arguments, "-o", tmp_path / "lesson.html").status == 0
        pages.append(page := browser.new_page(**settings))
        page.on("console", logged.append)
        page.on("pageerror", logged.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "lesson.html").as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert logged == [] and set(requests) == {(tmp_path / "lesson.html").as_uri()}


def test_a_long_formula_wraps_on_a_phone(opened):
    page = opened("trace", "(1-x)^2+5(y-x^2)^2", viewport={"width": 390, "height": 844})
    assert all(
        (box := part.bounding_box())["x"] + box["width"] <= 390
        for part in page.locator("h1 math").all()
    )


def test_the_working_stays_aligned_under_jupyters_own_style(browser):
    jupyter = ":not(.jp-RenderedMarkdown).jp-RenderedHTMLCommon td { text-align: right }"
    cell = f'<div class="jp-RenderedHTMLCommon">{refreg.trace()._repr_html_()}</div>'
    page = browser.new_page()
    page.set_content(f"<style>{jupyter}</style>{cell}")
    assert page.eval_on_selector(".working td", "e => getComputedStyle(e).textAlign") == "left"
    page.close()


def state(page):
    """The step, and the last number of the first line of arithmetic."""
    line = page.locator(".board tr").first.text_content()
    return page.inner_text("#counter"), line.split("=")[-1]


def test_buttons_slider_and_switch(opened):
    page = opened("trace", "--rate", "0.02,0.08,0.13")
    assert state(page) == ("Step 0 of 5", "10")
    first_picture = page.inner_html("#slide figure")
    page.click("#next", click_count=2)
    assert (
        state(page) == ("Step 2 of 5", "3.6") and page.inner_html("#slide figure") != first_picture
    )
    page.click("#back")
    page.click("nav >> text=rate 0.08")
    assert state(page) == ("Step 1 of 5", "−6")
    page.fill("#slider", "5")
    assert state(page) == ("Step 5 of 5", "−0.7776")


def test_by_keyboard_alone(opened):
    page = opened("trace", "--rate", "0.02,0.08,0.13")
    for keys, step, x in [
        (["ArrowLeft"], 0, "10"),
        (["ArrowRight", "PageDown"], 2, "3.6"),
        (["3"], 2, "25.6"),
        (["1", "End", "ArrowRight"], 5, "0.7776"),
        (["Home", "Tab", "Tab", "Tab", "Enter", " "], 2, "3.6"),  # the switch, Back, Next
        (["Tab", "Tab", "ArrowRight"], 3, "2.16"),  # on the slider a key counts once
        (["Shift+Tab"] * 4 + ["ArrowDown"], 3, "−2.16"),
    ]:
        for key in keys:
            page.keyboard.press(key)
        assert state(page) == (f"Step {step} of 5", x), keys


def test_play_runs_to_the_end_and_can_be_paused(opened):
    page = opened("trace")
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.click("#play")
    page.clock.run_for(1200)
    page.click("#play")
    page.clock.run_for(9000)
    assert state(page) == ("Step 2 of 5", "3.6")
    page.click("#play")
    page.clock.run_for(9000)
    assert state(page)[0] == "Step 5 of 5" and page.inner_text("#play") == "Play"


@pytest.mark.parametrize(("width", "height"), [(360, 740), (1280, 720), (1920, 1080)])
def test_nothing_sticks_out_and_a_projector_shows_a_whole_slide(opened, width, height):
    page = opened(
        "trace", "--example", "houses", "--steps", 5, viewport={"width": width, "height": height}
    )
    page.keyboard.press("End")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    board = page.locator(".board").bounding_box()
    assert width < 1000 or board["y"] + board["height"] <= height


def test_dark_on_screen_and_light_in_print(opened):
    page = opened("trace", color_scheme="dark")
    ink = "getComputedStyle(document.querySelector('.chart .ink')).color"
    assert page.evaluate(ink) == "rgb(233, 237, 244)"
    page.emulate_media(media="print")
    assert page.evaluate(ink) == "rgb(28, 35, 48)" and not page.is_visible("#next")


def test_without_scripts_the_last_step_shows(opened):
    page = opened("trace", java_script_enabled=False)
    assert "At step 5" in page.inner_text(".board") and not page.is_visible("#next")


def test_a_column_named_as_markup_stays_text(opened, tmp_path):
    (tmp_path / "in.csv").write_text("</script><!--,a_b & 5%\n1,2\n2,4\n3,7\n")
    page = opened("trace", tmp_path / "in.csv")
    page.click("#next")
    picture = page.locator("#slide figure").first.text_content()
    assert "</script><!--" in picture and "a_b & 5%" in picture and state(page)[0] == "Step 1 of 5"
