"""A file as people save it gives the clean file's rows, or a message that names the cause."""

import gc
import io
import json
import os
import pickle
import sys
from fractions import Fraction as F

import pytest
from plain_rows import plain_rows

import refreg

ROWS = [(F(1180), F("2.5")), (F(770), F("-0.25")), (F(2570), F(31))]
CLEAN = "size,price\n1180,2.5\n770,-0.25\n2570,31\n"
BODY = CLEAN.partition("\n")[2]

SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "spaces": "  size  price\n  1180    2.5\n   770\t-0.25 \n  2570     31\n",
    "byte-order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.strip(),
    "padding": CLEAN.replace(",", " ,\t").replace("\n", " \n"),
    "quotes": '"size", "price"\n"1180", "2.5"\n" 770 ","-0.25"\n"2570","31"\n',
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n,\n \n"),
    "title": "Homes sold in 2024\n" + CLEAN,
    "padded title": "Homes,\n,\n" + CLEAN,
    "title with commas": "Homes, flats, and huts\n" + CLEAN,
    "metadata": "Source:,county\nYear,2024\nAuthor,office\n\n" + CLEAN,
    "comments": "# made 2024-01-02\n# 3, 4\n" + CLEAN,
    "numpy's header": "# size price\n" + BODY.replace(",", " "),
    "excel's sep": "sep=;\n" + CLEAN.replace(",", ";"),
    "units": "size,price\nsq ft,USD\n" + BODY,
    "units in brackets": "size,price\n[rods],(1000s)\n" + BODY,
    "rule": "size  price\n----  -----\n" + BODY.replace(",", "  "),
    "markdown": "| size | price |\n|---|--:|\n| 1180 | 2.5 |\n| 770 | -0.25 |\n| 2570 | 31 |\n",
    "index": ",size,price\n0,1180,2.5\n1,770,-0.25\n2,2570,31\n",
    "index saved twice": "Unnamed: 0,size,price\n0,1180,2.5\n1,770,-0.25\n2,2570,31\n",
    "index saved thrice": ",Unnamed: 0,size,price\n0,0,1180,2.5\n1,1,770,-0.25\n2,2,2570,31\n",
    "index of two levels": ",,size,price\n0,0,1180,2.5\n0,1,770,-0.25\n1,0,2570,31\n",
    "readr's index": "...1,size,price\n1,1180,2.5\n2,770,-0.25\n3,2570,31\n",
    "full-width digits": "size,price\n１１８０,２．５\n770,－０．２５\n２５７０,31\n",
    "other digits": "size,price\n١١٨٠,2.5\n७७०,-0.25\n2570,31\n",
    "en dash": CLEAN.replace("-", "–"),
    "seasons": "season,size,price\n2019/20,1180,2.5\n2020/21,770,-0.25\n2021/2022,2570,31\n",
    "write.table": '"size" "price"\n"1" 1180 2.5\n"2" 770 -0.25\n"3" 2570 31\n',
    "printed frame": "   size  price\n0  1180    2.5\n1   770  -0.25\n2  2570     31\n",
    "decimal commas": "size;price\n1180;2,5\n770;-0,25\n2570;31\n",
    "decimal commas, spaces": "size price\n1180 2,5\n770 -0,25\n2570 31\n",
    "decimal commas, quoted": 'size,price\n1180,"2,5"\n770,"-0,25"\n2570,31\n',
    "thousands": 'size,price\n"1,180",2.5\n770.0,-0.25\n"2,570",31\n',
    "thousands points": "size;price\n1.180;2,5\n770,0;-0,25\n2.570;31\n",
    "other thousands": "size;price\n1\u202f180;2.5\n770;-0.25\n2'570;31\n",
    "currency": 'size,price\n"$1,180",£2.50\n770,-$0.25\n"$2,570",31 €\n',
    "accounting": "size,price\n1180,2.5\n770,($0.25)\n2570,+31\n",
    "scales": "size,price\n1.18K,250%\n0.00077M,−25 %\n0.00000257B,3100%\n",
    "exponents and ratios": "size,price\n1.18E+03,5/2\n77e1,-.25\n2570.,31\n",
    "text": 'at,size,note,price\nEly,1180,"a, ""b""\n1,2",2.5\nRye,770,5" nail,-0.25\n,2570,,31\n',
    "months": "month,size,price\n01/2020,1180,2.5\n2/2020,770,-0.25\n12/2020,2570,31\n",
    "compact dates": "Date,size,price\n20200102,1180,2.5\n20200103,770,-0.25\n20200106,2570,31\n",
    "serial dates": "date,size,price\n43832,1180,2.5\n43833,770,-0.25\n43836,2570,31\n",
    "dates": "when;size;price\n3.4.2020;1180;2.5\nFeb 3, 2021;770;-0.25\n03/04/20;2570;31\n",
}

REFUSED = {
    "x,y\n1,oops\n2,3\n": "line 2, column 'y': 'oops' is not a number",
    "x,y\none,two\n2,3\n": "line 2, column 'x': 'one'",
    "x\noops\n1\n2\n": "line 2, column 'x': 'oops'",
    "who,score\nAnn,absent\nBob,3\n": "line 2, column 'score': 'absent'",
    "who,score\nAnn,-\nBob,3\n": "line 2, column 'score': '-'",
    "1,oops\n2,3\n4,5\n": "line 1, column 2: 'oops' is not a number; add --header",
    "#DIV/0!,2\n2,3\n4,5\n": "line 1, column 1",
    "x,y\n1,2\n3,inf\n": "line 3, column 'y': 'inf' is not a finite number",
    'x,n,y\n1,"a\nb",2\n\n3,c,4x\n': "line 5, column 'y'",
    "x,y\n1,2\n3\n": "line 3 has 1 cell where the table has 2 columns",
    "1,2\n3\n4\n": "line 1 has 2 cells",
    "x,y\n1,234,5\n2,345,6\n3,456,7\n": "line 2 has 3 cells",
    "x,y\n1,2\nx,y\n3,4\n": "line 3, column 'x'",
    'x,y\n1,2\n3,"4\n5,6\n': "line 3: a quote is never closed",
    'x,y\n"1,234",2\n5,6\n': "'1,234' could hold .* --decimal",
    "x;y\n1.234;2\n5;6\n": "'1.234' could hold .* --decimal",
    "x\ty\n1.234\t2,5\n5\t6\n": "'1.234' could hold .* --decimal",
    "x;y\n1.5;2\n2,5;6\n": "line 3, column 'x': '2,5' is not a number where the decimal mark",
    'x,y\n1.5,2\n"12,34.5",6\n': "line 3, column 'x'",
    'x,n,y\n1,"Big,5\n2,a,6\n3,"Small",7\n4,b,8\n': "quote",
    'x,n,y\n0,a,1\n1,"Big,5\n2,a,6\n3,"Small",7\n': "line 3: a quote is never closed",
    "Homes\nsize\n1\n2\n": "add --skip 1",
    "#REF!\n1\n2\n": "line 1, column 1",
    "1,50\n2,05\n": "--delimiter none",
    "price\n1,5\n2,7\n": "--delimiter none or --delimiter comma",
    "land,2019,2020\nPeru,1,2\nChad,3,4\n": "--header yes",
    "0,1\n1.5,2.5\n3.5,4.0\n0.5,1.5\n": "--header yes",
    "Date,7203\n2020-01-02,5\n2020-01-03,6\n": "--header yes",
    "town,x,y\nEly,1,2\nRye,3,5\nTotal,4,7\n": "line 4 is a row of totals",
    "n,x,y\na,1,2\nb,2,5\nTotal,3,7\nCount,2,2\n": "line 4 is a row of totals",
    "n,x,y\na,1,2\nb,2,5\n\nMean,1.5,3.5\n": "line 5 is a row of totals or means",
    "x,y\n1,1e999999999\n2,3\n": "exponent beyond",
    "x,y\n1,2\n１2,3\n": "line 3, column 'x'",
    "5K,10K\n21.5,44.2\n25,52\n": "--header yes",
    "10%,90%\n1,3\n2,5\n": "--header yes",
    "x,1,2,3,4\ny,2,5,7,9\n": "transpose",
    "x,y\n1,2\n2,5\n\na,b,c\n5,5,1\n6,6,2\n7,8,4\n": "line 5 starts a second table.*--skip 4",
    "(1,2)\n(2,5)\n(3,7)\n": "packed into one cell",
    '"x,y"\n"1,2"\n"2,5"\n': "packed into one cell",
    "x,y;\n1,2;\n2,5;\n": "packed into one cell",
    "": "is empty",
    "x,y\n": "there are no data",
    "PK\x03\x04": "save it as CSV",
}


@pytest.fixture
def save(tmp_path):
    def write(text, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def numbers(*paths, **options):
    table = refreg.read(*paths, **options)
    rows = table.rows(table.numeric)
    assert rows.moments().n == len(list(rows))
    return rows.names, list(rows)


@pytest.mark.parametrize("way", SAVED)
def test_each_way_of_saving_gives_the_clean_rows(way, save):
    assert numbers(save(SAVED[way])) == (("size", "price"), ROWS)


@pytest.mark.parametrize("text", REFUSED)
def test_a_faulty_or_ambiguous_file_names_the_cause(text, save):
    with pytest.raises(refreg.Error, match=REFUSED[text]):
        numbers(save(text))


@pytest.mark.parametrize(
    ("text", "options", "names", "first"),
    [
        (BODY, {}, ("x", "y"), (1180, 2.5)),
        ("Homes\n" + BODY, {}, ("x", "y"), (1180, 2.5)),
        ("1,5;2,5\n3;4\n", {}, ("x", "y"), (1.5, 2.5)),
        ("1,5 2,5\n3,5 4,5\n", {}, ("x", "y"), (1.5, 2.5)),
        ("1, 5\n3, 4\n", {}, ("x", "y"), (1, 5)),
        ("1 2 3\n", {}, ("x1", "x2", "y"), (1, 2, 3)),
        ("   size\n0    50\n1    60\n", {}, ("size",), (50,)),
        ("My data\n1,5,7\n2,6,9\n", {}, ("x1", "x2", "y"), (1, 5, 7)),
        ("New York,1,2\nEly,5,6\n12 High St,3,4\n", {}, ("x2", "y"), (1, 2)),
        ("inf,Na,y\n1,2,3\n", {}, ("inf", "Na", "y"), (1, 2, 3)),
        ("5\n6\n", {}, ("x",), (5,)),
        ("sale price\n5\n6\n", {}, ("sale price",), (5,)),
        ("our share\n50 %\n6 %\n", {}, ("our share",), (0.5,)),
        ("price\n1,5\n2\n3\n4\n", {}, ("price",), (1.5,)),
        ("1,5\n2\n3\n", {"decimal": ","}, ("x",), (1.5,)),
        ("price\n1,5\n2\n2,7\n", {}, ("price",), (1.5,)),
        ("price\n1,5\n2,7\n", {"delimiter": "none"}, ("price",), (1.5,)),
        ("price\n1,5\n2,7\n", {"decimal": "comma"}, ("price",), (1.5,)),
        ("x,y\n1.125,2.250\n", {}, ("x", "y"), (1.125, 2.25)),
        ("x;y\n1.125;2.5\n", {}, ("x", "y"), (1.125, 2.5)),
        ("x;y\n1,125;2\n", {"decimal": "comma"}, ("x", "y"), (1.125, 2)),
        ("x;y\n1,125;2\n", {"decimal": "point"}, ("x", "y"), (1125, 2)),
        ("x;y\n12,34,567;2\n", {}, ("x", "y"), (1234567, 2)),
        ("land,2019,2020\nPeru,1,2\n", {"header": True}, ("2019", "2020"), (1, 2)),
        ("2019,2020\n1,2\n", {"header": False}, ("x", "y"), (2019, 2020)),
        ("by,me\nx,y\n1,2\n", {"skip": 1}, ("x", "y"), (1, 2)),
        ("x:y\n1:2\n", {"delimiter": ":"}, ("x", "y"), (1, 2)),
        (",0,1\n0,5,6\n", {}, ("0", "1"), (5, 6)),
        ("a,a,,b\n1,2,3,4\n", {}, ("a (1)", "a (2)", "column 3", "b"), (1, 2, 3, 4)),
        (
            "Price,Close,Open\nTicker,7.T,7.T\nDate,,\n2020-01-02,1,2\n",
            {},
            ("Close", "Open"),
            (1, 2),
        ),
        ("10%,20%\n30%,40%\n", {"header": False}, ("x", "y"), (F(1, 10), F(1, 5))),
        ("50%,25%\n30%,40%\n", {}, ("x", "y"), (0.5, 0.25)),
        ('"size, m²"\n"1,5"\n"2,5"\n', {}, ("size, m²",), (1.5,)),
        ('"a,b"\n"1,5"\n"2,5"\n', {"decimal": "comma"}, ("a,b",), (1.5,)),
        ("x,y\n1,2\n2,5\n\na,b,c\n5,5,1\n6,6,2\n", {"skip": 4}, ("a", "b", "c"), (5, 5, 1)),
        ("g,x\nTotal,3\nMen,1\nTotal,5\n", {}, ("x",), (3,)),
    ],
)
def test_names_and_first_row(text, options, names, first, save):
    found, rows = numbers(save(text), **options)
    assert (found, rows[0]) == (names, first)


@pytest.mark.parametrize("encoding", ["shift_jis", "utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(encoding, save):
    path = save(CLEAN.replace("price", "終値"), encoding=encoding)
    with pytest.raises(refreg.Error, match=r"not UTF-8 text.*--encoding"):
        refreg.read(path)
    assert numbers(path, encoding=encoding) == (("size", "終値"), ROWS)


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "klingon"},
        {"encoding": "hex"},
        {"delimiter": "ab"},
        {"decimal": ";"},
        {"header": 0},
        {"skip": -1},
        {"skip": 9},
    ],
)
def test_a_bad_option_is_refused(options, save):
    with pytest.raises(refreg.Error):
        refreg.read(save(CLEAN), **options)


def test_the_end_of_a_long_column_decides_too(save):
    start = "x\ty\n" + "1.500\t1\n" * 80_000
    assert refreg.moments_of(data=save(start + "0,5\t1\n")).sums[0] == 1500 * 80_000 + F(1, 2)
    assert next(iter(refreg.read(save(start + "0,5\t1\n")).rows("x"))) == (1500,)
    assert refreg.moments_of(data=save(start)).sums[0] == 120_000
    assert refreg.read(save("x,y\n" + "NA,1000\n" * 80_000 + "5,1\n")).numeric == ("x", "y")
    with pytest.raises(refreg.Error, match="line 2, column 'x': 'low'"):
        refreg.stats(data=save("x,y\n" + "low,1000\n" * 80_000 + "5,1\n"))


def test_missing_cells_drop_their_row_where_used(save):
    path = save("a,b,c\n1,2,NA\n2,,1\nn/a,5,2\n3,7,?\n,,\n4,8,null\n5,NaN,9\n")
    model = refreg.fit("a", "b", data=path)
    assert (model.n, model.dropped, model.slope) == (3, 3, F(29, 14))
    summary = refreg.stats(data=path)
    assert [column.n for column in summary.columns.values()] == [5, 4, 3]
    assert summary.columns["b"].mean == F(22, 4)
    assert (summary.pair_n["a"]["c"], summary.covariance["a"]["c"]) == (2, 12)


def test_a_column_of_days_and_months_is_no_predictor(save):
    assert refreg.read(save("Date,x,y\n1/15,1,2\n1/16,2,5\n")).numeric == ("x", "y")


def test_long_numbers_at_a_high_degree_are_refused():
    with pytest.raises(refreg.Error, match="too long"):
        refreg.fit(["1e-5000", "1e5000", 3, 4], [1, 2, 4, 5], degree=100)
    with pytest.raises(refreg.Error, match="too much to solve"):
        refreg.fit([k / 7 for k in range(101)], range(101), degree=100)


def test_choosing_columns(save):
    path = save("Town,B,b,1,w\nEly,1,2,7,1\nRye,2,1,9,2\nAyr,4,4,8,1\nOba,5,9,2,3\n")
    table = refreg.read(path, header=True)

    def used(x, y, **options):
        return refreg.fit(x, y, data=table, **options).design[:2]

    assert used(None, None) == (("B", "b", "1"), "w")
    assert used(None, None, weights="W") == (("B", "b"), "1")
    assert used(["b", 2], "1") == (("b", "B"), "1")
    assert refreg.fit("x", data=save("y,x\n1,2\n3,5\n", "turned.csv")).design.response == "y"
    with pytest.raises(refreg.Error, match="name the column of y"):
        used("w", None)
    with pytest.raises(refreg.Error, match="did you mean 'Town'"):
        used("Twn", "w")


def test_the_command_line_names_a_column_with_a_comma(save, cli):
    path = save('"size, m²",age,price\n1,5,2\n2,3,4\n3,9,7\n5,1,8\n')
    out = cli("fit", path, "-x", "Size, m², age", "--format", "json").out
    assert list(json.loads(out)["coefficients"]) == ["intercept", "size, m²", "age"]


def test_mappings_and_frames_are_chosen_from_as_files_are():
    columns = {"town": ["Ely", "Rye", "Ayr"], "x": [1, 2, 3], "y": [2, 4, 7]}
    assert refreg.fit(data=columns).slope == refreg.fit(2, "Y", data=columns).slope == F(5, 2)
    with pytest.raises(refreg.Error, match=r"x\[1\]: 'two'"):
        refreg.fit(data=columns | {"x": [1, "two", 3]})
    with pytest.raises(refreg.Error, match=r"z\[0\]: nan"):
        refreg.stats(columns | {"z": [float("nan")] * 3})
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"day": pandas.date_range("2020-01-01", periods=3)} | columns)
    assert refreg.fit(data=frame).slope == F(5, 2)
    assert refreg.stats(frame).names == refreg.moments_of(frame[:0]).names == ("x", "y")


def test_several_files_are_one_data_set(save):
    parts = ["size,price\n1180,2.5\n", "", "size,price\n", "price;size\n-0.25;770\n31;2570\n"]
    paths = [save(text, f"{k}.csv") for k, text in enumerate(parts)]
    assert numbers(*paths) == (("size", "price"), ROWS)
    assert refreg.fit(data=iter(paths)).slope == refreg.fit(*zip(*ROWS, strict=True)).slope
    with pytest.raises(refreg.Error, match="has a column 'cost'"):
        refreg.read(paths[0], save("size,cost\n1,2\n"))
    with pytest.raises(refreg.Error, match="--decimal"):
        numbers(save("x,y\n1.234,1\n", "us.csv"), save("x;y\n1,5;2\n", "de.csv"))


@pytest.mark.parametrize("later", [CLEAN.replace("31", "32"), CLEAN + "1,2\n", ""])
def test_a_second_pass_over_a_changed_file_is_an_error(later, save):
    rows = refreg.read(save(CLEAN)).rows(["size", "price"])
    assert list(rows) == list(pickle.loads(pickle.dumps(rows))) == ROWS
    save(later)
    with pytest.raises(refreg.Error, match="has changed"):
        list(rows)


def test_a_table_outlives_a_change_of_folder(save, monkeypatch):
    monkeypatch.chdir(save(CLEAN).parent)
    table = refreg.read("data.csv")
    monkeypatch.chdir("..")
    assert list(table.rows([1, 2])) == ROWS


@pytest.mark.filterwarnings("error")
def test_standard_input_and_pipes_can_be_passed_over_twice(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert numbers("-")[1] == ROWS
    out, into = os.pipe()
    os.write(into, CLEAN.encode())
    os.close(into)
    assert numbers(f"/dev/fd/{out}")[1] == ROWS
    os.close(out)
    gc.collect()


def test_the_public_files_read_as_they_are(data):
    rows = {"Longley": 16, "NoInt2": 3, "Norris": 36, "NumAcc1": 3, "Wampler3": 21, "Lew": 200}
    for name, count in rows.items():
        assert refreg.moments_of(data=data / "nist" / f"{name}.dat").n == count
    longley = refreg.fit(y="y", data=data / "nist" / "Longley.dat")
    assert f"{longley.intercept:.8f}" == "-3482258.63459582"
    houses = refreg.moments_of(["sqft_living", "price"], data=data / "houses" / "home_data.csv")
    assert (houses.n, houses.products[0][1]) == (21613, 29394407530248)
    counts = []
    for path in sorted((data / "prices").iterdir()):
        table = refreg.read(path, encoding="shift_jis" if "kabuoji" in path.name else None)
        assert table.numeric == table.names[1:]
        counts.append(len(plain_rows(table, table.numeric)))
    assert counts == [1855, 241, 1257, 1000, 256, 1242, 2951, 76]


def test_dropped_rows_are_never_passed_over_in_silence(cli, save):
    status, _, err = cli("fit", save("x,y\n1,2\n2,\n3,7\n"), "--format", "csv")
    assert (status, err) == (0, "Dropped 1 row for a missing value\n")
    status, _, err = cli("fit", save("x,y\n1,NA\n2,NA\n"), "-x", "x", "-y", "y")
    assert (status, "'y' has none" in err) == (2, True)
