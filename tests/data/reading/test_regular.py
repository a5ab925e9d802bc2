"""The fast path against the cell-by-cell one, which is its oracle."""

import random

import numpy as np
import pytest

from nnstudio.data.reading import ReadingError, dates, lines, read_text, regular

ODD_LINES = ["", "", " ", ",,", '"","",""', "1,x", "1,x,2,3", "n,word,m", '1,"two\n\nlines",2']
ODD_CELLS = ["", "NA", " 7 ", "1e3", "TRUE", '"4"', '5" nail', '"a,b"', " pear  tree", "-", "inf"]


def outcome(text):
    try:
        sheet = read_text(text)
    except ReadingError as error:
        return str(error)
    return sheet.notes, [(each.kind, each.values.tolist()) for each in sheet.columns]


@pytest.mark.parametrize("seed", range(150))
def test_both_paths_read_alike(seed, monkeypatch):
    chance = random.Random(seed)
    rows = [[str(at), chance.choice(["pear", "plum"]), repr(chance.random())] for at in range(200)]
    for _ in range(chance.randrange(3)):
        rows[chance.randrange(90, 150)][chance.randrange(3)] = chance.choice(ODD_CELLS)
    body = [",".join(row) for row in rows]
    for _ in range(chance.randrange(3)):
        body.insert(chance.randrange(90, 150), chance.choice(ODD_LINES))
    text = "\n".join(["n,word,m", *body]).replace(",", chance.choice(",;\t "))
    monkeypatch.setattr(lines, "_SMALL", 0)
    fast = outcome(text)
    monkeypatch.setattr(regular, "parse", lambda *_: None)
    np.testing.assert_equal(fast, outcome(text))


def test_empty_lines_stay_on_the_fast_path_and_keep_their_numbers(monkeypatch):
    results, parse = [], regular.parse

    def watched(*arguments):
        results.append(parse(*arguments))
        return results[-1]

    monkeypatch.setattr(regular, "parse", watched)
    rows = ["n,day", *(f"{at},2024-01-31" for at in range(9000))]
    rows[5000] = "1,2024-13-01"
    assert "line 10001," in outcome("\n\n".join(rows))
    assert results
    assert None not in results


def test_plain_dates_read_at_once_as_they_do_one_by_one():
    texts = ["2024-02-29", "1969-12-31 23:59", "2024-01-31T09:05:07", ""]
    assert dates.parse_plain(texts).tolist() == [dates.parse(text, True) for text in texts]
    for odd in ("2023-02-29", "2024", "today", "2024-01-31 09:05+02:00"):
        assert dates.parse_plain([*texts, odd]) is None
