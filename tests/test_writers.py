"""Every format shows the same document, and a user's text stays text in each."""

import csv
import io
import re
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

import refreg
from refreg import Rational, Undefined
from refreg.views.document import Code, Document, Heading, Options, Paragraph, Table, Working
from refreg.views.equations import Constant, Equation, Grid, Sum, Symbol
from refreg.views.layout import width
from refreg.views.spelling import spelled
from refreg.views.writers import csv as csv_writer
from refreg.views.writers import latex, markdown, text

NAMES = ["</script>", "a_b & 5%", r"\x{#}^~$価é", "[*b*](c)|`"]
COLUMNS = [[1, 2, 3, 4, 5, 7], [2, 1, 7, 3, 5, 1], [5, 3, 1, 3, 8, 1], [3, 5, 4, 9, 11, 1]]


def results():
    """Each kind of report, on columns with awkward names."""
    named, y = dict(zip(NAMES, COLUMNS, strict=True)), [1, 4, 2, 8, 5, 7]
    first = {NAMES[0]: COLUMNS[0]}
    return [
        refreg.fit(named, y),
        refreg.explain(named, y),
        refreg.explain(first, y),
        refreg.stats(named),
        refreg.trace(x=named, y=y, momentum=0.5, steps=2),
        refreg.trace(x=first, y=y, predict=[9], steps=2),
    ]


def written(writer, *blocks, **options):
    return writer.write(Document("", blocks), Options(**options))


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.words, self.open = [], set(), "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}
        self.open += [] if tag in ("meta", "link", "input", "wbr") else [tag]

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.words += "" if self.open[-1:] in (["script"], ["style"]) else data


# Text


def test_decimal_points_line_up():
    rows = [["a", Rational(25, 2)], ["価格", Rational(-1, 8)], ["c", 1200]]
    assert written(text, Table(["", "v"], rows)).splitlines() == [
        "                 v",
        "  a         12.5",
        "  価格      −0.125",
        "  c      1,200",
    ]


def test_a_wide_table_is_cut_into_parts_that_repeat_its_first_column():
    header = ["name", *(f"column{k:02}" for k in range(20))]
    shown = written(text, Table(header, [["row", *range(20)]]))
    assert max(map(len, shown.splitlines())) <= 120
    assert re.findall(r"column\d\d", shown) == header[1:]
    assert shown.count("name") == shown.count("row") == 2


def test_a_matrix_takes_several_lines():
    equation = Equation(Symbol("A"), Grid([[1, 20], [300, 4], [5, 6]]))
    assert written(text, Working([[equation]])).splitlines() == [
        "      ⎡   1  20 ⎤",
        "  A = ⎢ 300   4 ⎥",
        "      ⎣   5   6 ⎦",
    ]


def test_a_long_equation_folds_and_loses_nothing():
    terms = list(range(1000, 1040))
    lines = written(text, Working([[Equation(Symbol("s"), Sum(terms), sum(terms))]])).splitlines()
    assert len(lines) > 2 and max(map(width, lines)) <= 100
    assert " ".join(" ".join(lines).split()) == f"s = {' + '.join(map(str, terms))} = 40780"


def test_a_terminal_obeys_nothing_in_a_name():
    name = "a\x1b[2Jb\nc\x00"
    shown = written(
        text, Heading(name), Paragraph([Symbol(name), Code(name)]), Table([name], [[1]])
    )
    assert shown.count(r"a\x1b[2Jb c\x00") == 4 and not set(shown) & {"\x1b", "\x00"}


@pytest.mark.parametrize(
    ("given", "encoding", "expected"),
    [
        ("x₁₀ ≈ 2·x¹⁰ − 1", "ascii", "x_10 ~ 2*x^10 - 1"),
        ("x¹⁰, café", "cp1252", "x^10, café"),
        ("50αβ + βΣx", "ascii", "50*alpha*beta + beta*sum x"),
        ("√(SSE ÷ n), ∂f/∂x, f′", "cp437", "sqrt(SSE / n), df/dx, f'"),
        ("価格₁", "cp932", "価格_1"),
        ("価", "ascii", r"\u4fa1"),
        ("τιμη²", "cp1253", "τιμη^2"),
    ],
)
def test_spelling(given, encoding, expected):
    assert spelled(given, encoding) == expected


def test_every_sign_in_the_reports_has_a_spelling():
    x, y = [2, 3, 5, 6, 9], [3, 8, 7, 14, 18]
    runs = [refreg.trace(), refreg.trace(x=x, y=y, loss="half-mse", momentum=0.5, standardize=True)]
    for result in [refreg.fit(x, y), refreg.explain(x, y), refreg.explain(x, y, degree=2), *runs]:
        shown = result.render(encoding="ascii")
        assert shown.isascii() and not re.search(r"[\\?]", shown), shown


# CSV


def test_csv_numbers_are_plain_and_full():
    row = [21613, Rational(-2, 3), Constant(Rational(1, 7), 3), Undefined("why"), "-1e-323"]
    assert written(csv_writer, Table([], [row], [["total"]])) == (
        "21613,-0.66666666666666667,0.14285714285714286,,-1e-323\n"
    )


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(1)", " =1", "\t=1", "\r=1", "a;=1"])
def test_no_name_becomes_a_formula(name):
    cells = [name, Code(name), Symbol(name), [name, "!"]]
    shown = written(csv_writer, Table(cells, [cells]))
    for separator in ",;":
        read = [cell for row in csv.reader(io.StringIO(shown), delimiter=separator) for cell in row]
        assert read and not any(cell.strip()[0] in "=+-@" for cell in read)


def test_names_come_back_from_csv():
    rows = list(csv.reader(io.StringIO(results()[0].render("csv"))))
    assert [row[0] for row in rows[2:]] == NAMES


def test_the_steps_as_csv():
    assert refreg.trace(rate=0.08, steps=2).render("csv").splitlines() == [
        "step,x,loss,gradient x",
        "0,10,1003,200",
        "1,-6,363,-120",
        "2,3.6,132.6,72",
    ]


# Markdown


def test_markdown_escapes_what_would_be_markup():
    assert written(markdown, Paragraph(["1. ", " ".join(NAMES), " _x_ http://a.b"])) == (
        r"1\. &lt;/script&gt; a_b &amp; 5% \\x{\#}^\~\$価é \[\*b\*\](c)\|\` \_x\_ http\://a.b"
        + "\n"
    )


def test_markdown_has_no_raw_name_outside_a_fence():
    for result in results():
        outside = re.sub(r"(?ms)^(`{3,})text$.*?^\1$", "", result.render("markdown"))
        assert "<" not in outside and "a_b & 5" not in outside
        for table in re.findall(r"(?m)(?:^\|.*\n)+", outside):
            assert len({len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}) == 1


def test_markdown_sets_working_as_mathematics():
    shown = " ".join(refreg.trace().render("markdown").replace("&", "").split())
    assert r"x_{1} = 10 - 0.02\cdot 20\cdot 10 = 6" in shown and "$$" in shown


# HTML and SVG


def test_names_stay_text_in_a_page_and_a_picture():
    for result in results():
        page = Parsed(result.render("html"))
        assert NAMES[0] in page.words and not page.open
        assert page.tags.count("script") == (2 if result.presenter == "trace" else 0)
        assert "src" not in page.attributes
        ElementTree.fromstring(result.render("svg"))
    assert NAMES[0] in "".join(ElementTree.fromstring(results()[-1].render("svg")).itertext())


def test_a_notebook_gets_tables_formulas_and_plots_that_keep_to_themselves():
    for result in results():
        html = result._repr_html_()
        shown = Parsed(html)
        assert {"table", "svg"} <= set(shown.tags) and NAMES[0] in shown.words
        assert "script" not in shown.tags and "id" not in shown.attributes
        (style,) = re.findall(r"(?s)<style>(.*?)</style>", html)
        selectors = [s for rule in re.findall(r"([^{}]+)\{", style) for s in rule.split(",")]
        assert selectors and all(s.strip().startswith(".refreg") for s in selectors)
    assert (
        "<mfrac><mn>61</mn><mn>30</mn></mfrac>"
        in refreg.explain([2, 3, 5, 6, 9], [3, 8, 7, 14, 18])._repr_html_()
    )


def test_a_notebook_draws_very_many_rows_only_on_request():
    html = refreg.fit(range(200_001), [0, 1, 1] * 66_667)._repr_html_()
    assert "<svg" not in html and "on request" in html


# LaTeX


def compiled(source, folder, engine="pdflatex"):
    """The words in the PDF."""
    if not (shutil.which(engine) and shutil.which("pdftotext")):
        pytest.skip(f"needs {engine} and pdftotext")
    (folder / "a.tex").write_text(source, encoding="utf-8")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "a.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stdout[-1500:].decode(errors="replace")
    return subprocess.check_output(["pdftotext", "a.pdf", "-"], cwd=folder, encoding="utf-8")


def test_the_latex_of_every_report_compiles(tmp_path):
    runs = [refreg.trace("x^2+3y^2-xy", momentum=0.9, steps=1e9), refreg.trace(replay=True)]
    sources = [result.render("latex") for result in [*results(), *runs]]
    bodies = [
        source.removeprefix(latex.PREAMBLE).removesuffix("\\end{document}\n") for source in sources
    ]
    words = compiled(latex.PREAMBLE + "".join(bodies) + r"\end{document}", tmp_path)
    assert "</script>" in words and "a_b & 5%" in words and r"\x{#}^~$[U+4FA1]é" in words


@pytest.mark.parametrize("engine", ["pdflatex", pytest.param("lualatex", marks=pytest.mark.slow)])
def test_latex_compiles_whatever_the_name(engine, tmp_path):
    codes = [*range(0x460), *range(0x2000, 0x2300), 0x1F600, 0xDC80, 0xFEFF]
    alone = [*map(chr, range(128)), "", "x′²", "²²", "₁₂a₁", "a\u0304", "-", "[1]", "^^M", "ᵀ"]
    names = ["".join(map(chr, codes[i : i + 12])) for i in range(0, len(codes), 12)] + alone
    blocks = [Table(["a", "b"], [[name, Code(name)] for name in names])]
    for name in names:
        symbol = Symbol(name, name, "bar")
        blocks += [Heading([name, symbol]), Working([[Equation(symbol**2, Symbol(name)), name]])]
    assert "[U+1F600]" in compiled(written(latex, *blocks), tmp_path, engine)


@pytest.mark.parametrize(("x", "mean"), [([1, 2, 4], "7/3 ≈"), ([1, 2, 4] * 2, "14/6 = 7/3 ≈")])
def test_a_fraction_is_not_said_twice(x, mean):
    assert f"Σx/n = {mean}" in " ".join(str(refreg.explain(x, x)).split())
