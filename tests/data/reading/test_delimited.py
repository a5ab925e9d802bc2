import gzip
import subprocess
import sys

import numpy as np
import pytest

from nnstudio.data.reading import ReadingError, limits, parse_cell, read_table, read_text
from nnstudio.data.sheet import ColumnKind, ReadOptions
from nnstudio.errors import StudioError

ROWS = "1.5,10,pear\n2.25,20,plum\n3,30,pear\n4.25,40,plum\n"
CLEAN = "length,mass,kind\n" + ROWS
GERMAN = CLEAN.replace(",", ";").replace(".", ",").replace("length", "Länge")
AWKWARD = {
    "clean": CLEAN.encode(),
    "no header": ROWS.encode(),
    "comma after the header": CLEAN.replace("kind", "kind,").encode(),
    "comma after each line": CLEAN.replace("\n", ",\n").encode(),
    "Windows, German": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r").encode(),
    "UTF-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "aligned": b' 1.50   10.\t"a b"\n 2.25   20.\t"c d"\n 3.00   30.\t"a b"\n 4.25   40.\t"c d"',
    "doubled tabs": ROWS.replace(",", "\t").replace("\t20", "\t\t20").encode(),
    "quoted commas": b'a,b,c\n"1,5",10,pear\n"2,25",20,plum\n3,30,pear\n"4,25",40,plum\n',
    "title and gaps": ("Harvest,,\n,,\n" + CLEAN.replace("m\n3", "M \n\n3")).encode("utf-8-sig"),
    "export details": ("Exported,2024-01-31\nBy,Ann\n\n" + CLEAN).encode(),
    "hint for Excel": ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
    "units": CLEAN.replace("kind\n", "kind\ncm,g,\n").encode(),
    "no units": CLEAN.replace("kind\n", "kind\n-,-,\n").encode(),
    "total and footnote": (CLEAN + "Total,100,\n\nSource: the orchard\n").encode(),
}


@pytest.fixture
def read(tmp_path):
    def reading(content, name="table.csv", report=None, **options):
        (tmp_path / name).write_bytes(content)
        return read_table(tmp_path / name, ReadOptions(**options), report)

    return reading


def values(sheet, at=0):
    return sheet.columns[at].values.tolist()


def problem(text):
    with pytest.raises(ReadingError) as caught:
        read_text(text)
    return caught.value


def column(*texts):
    return "x\tn\n" + "".join(f"{text}\t{7 * at}\n" for at, text in enumerate(texts))


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_files_read_as_the_clean_one(read, name):
    sheet = read(AWKWARD[name])
    assert [each.kind for each in sheet.columns] == ["number", "number", "category"]
    assert values(sheet, 0) == [1.5, 2.25, 3, 4.25]
    assert values(sheet, 1) == [10, 20, 30, 40]
    assert len(set(values(sheet, 2))) == 2
    again = read(AWKWARD[name], **{f: getattr(sheet.options, f) for f in ("header", "separator")})
    assert values(again) == values(sheet)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1 234", "1'000", "1,00,000"], [1234, 1000, 100_000]),
        (["−2", "(3)", "4-", "1e3"], [-2, -3, -4, 1000]),
        (["$5", "-$6", "7"], [5, -6, 7]),
        (["5%", "12.5 %"], [5, 12.5]),
        (["1", "?", "NA", "", "-", "#DIV/0!"], [1, *[np.nan] * 5]),
    ],
)
def test_numbers_as_people_write_them(texts, expected):
    np.testing.assert_array_equal(values(read_text(column(*texts))), expected)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["007", "012"], ["007", "012"]),
        (["02134", "90210"], ["02134", "90210"]),
        (["None", "Some", "NA"], ["None", "Some", ""]),
        (["EU", "NA", "AS"], ["EU", "NA", "AS"]),
        (["TRUE", "false", "TRUE", "true"], ["TRUE", "false", "TRUE", "TRUE"]),
    ],
)
def test_words_stay_words(texts, expected):
    assert values(read_text(column(*texts))) == expected


@pytest.mark.parametrize(
    ("texts", "place", "readings"),
    [
        (["1.234", "2"], "line 2, in column “x”, “1.234”", ["1.234", "1234.0"]),
        (["1,234", "2"], "line 2, in column “x”, “1,234”", ["1234.0", "1.234"]),
        (["01/02/2024", "03/04/2024"], "“01/02/2024”", ["2024-02-01", "2024-01-02"]),
        (["3O", "1", "2"], "line 2, in column “x”, “3O”", ["nan", "3O"]),
        (["inf", "1", "2"], "“inf” is not a finite", ["nan", "inf"]),
        (["5%", "0.5", "0.2"], "“5%”", ["nan", "5%"]),
    ],
)
def test_doubt_stops_with_remedies_that_work(texts, place, readings):
    error = problem(column(*texts))
    assert place in error.problem
    found = [values(read_text(column(*texts), options))[0] for _, options in error.remedies]
    assert [str(value).split()[0] for value in found] == readings


@pytest.mark.parametrize(
    "text", ["2024-01-31", "31/01/2024", "1/31/24", "31 Jan 2024", "January 31, 2024", "2024/1/31"]
)
def test_dates(text):
    assert read_text(column(text)).columns[0].values[0] == np.datetime64("2024-01-31")
    assert parse_cell(ColumnKind.DATE, text) == np.datetime64("2024-01-31")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,a,\n1,2,3\n", ["a", "a 2", "column 3"]),
        ("land,2019,2020\nChad,5,9\nPeru,3,1\n", ["land", "2019", "2020"]),
        ("# x y\n1 2\n3 4\n", ["x", "y"]),
        ("Fruit of the year\nmass kind\n1 a\n2 b\n", ["mass", "kind"]),
        ("0,0,0\n0,1,1\n", ["column 1", "column 2", "column 3"]),
        ("city\nNew York\nSan Jose\nRome\n", ["city"]),
        ("x,s\ny,s\nx,t\n", ["column 1", "column 2"]),
    ],
)
def test_names(text, names):
    assert [each.name for each in read_text(text).columns] == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,b\n1,"two\nlines"\n\n2,x\n3\n4,y\n', "Line 6, from “3”, has 1 cell"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "Line 3"),
        ('a,b\n1,x\n2,"y\n3,z\n', "Line 3 opens a quote"),
        ("x\n1,5\n2,25\n", "one number or two"),
        ("a,b\n", "no rows"),
        ("", "empty"),
    ],
)
def test_broken_tables_are_named(text, message):
    assert message in str(problem(text))


def long_lines():
    return ["a,b,c", *(f"{at},{at / 4},{('None', 'Some')[at % 2]}" for at in range(150_000))]


@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_a_long_table_keeps_every_row_in_order(separator):
    lines = long_lines()
    lines[9000] = "8999,NA,Some"
    lines.insert(70_000, "")
    sheet = read_text("\n".join([*lines, "Total,1,x"]).replace(",", separator))
    assert values(sheet) == list(range(150_000))
    assert np.flatnonzero(sheet.columns[1].missing).tolist() == [8999]
    assert values(sheet, 2) == ["None", "Some"] * 75_000


@pytest.mark.parametrize("line", ["1,2", "1,2,x,y", "1,3O,x", "1,inf,x"])
def test_a_fault_deep_in_a_long_table_has_its_line(line):
    lines = long_lines()
    lines[79_999] = line
    assert "ine 80000," in str(problem("\n".join(lines)))


def test_progress_rises_and_can_cancel(read):
    content, shares = gzip.compress("\n".join(long_lines()).encode()), []
    assert len(read(content, "t.csv.gz", shares.append)) == 150_000
    assert shares == sorted(shares)
    assert shares[0] < 0.5 < shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        read(content, "t.csv.gz", lambda share: share > 0.5 and 1 / 0)


def test_limits(read, monkeypatch):
    with pytest.raises(StudioError, match="characters in a line"):
        read(gzip.compress(b"1" * 3_000_000), "t.gz")
    with pytest.raises(StudioError, match="from each byte"):
        read(gzip.compress((b"1" + b" " * 999 + b"\n") * 20_000), "t.gz")
    with pytest.raises(StudioError, match="10,000 columns"):
        read(b"1," * 10_001)
    with pytest.raises(StudioError, match="cut short"):
        read(gzip.compress(CLEAN.encode())[:-12], "t.gz")
    monkeypatch.setattr(limits, "CELLS", 11)
    with pytest.raises(StudioError, match="11 cells"):
        read(CLEAN.encode())


def test_a_typed_cell():
    assert parse_cell(ColumnKind.NUMBER, " 1,5 ") == 1.5
    assert np.isnan(parse_cell(ColumnKind.NUMBER, ""))
    for kind, text in (ColumnKind.NUMBER, "1,234"), (ColumnKind.DATE, "1/2/2024"):
        with pytest.raises(StudioError, match="two ways"):
            parse_cell(kind, text)


def test_importing_leaves_pandas_unloaded():
    code = "import sys, nnstudio.data.reading; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
