import hashlib

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_wine

from nnstudio.data.builtin import DATA_SETS
from nnstudio.data.encoding import Picture
from nnstudio.data.fitting import fit_encoding
from nnstudio.data.source import DataSource
from nnstudio.errors import StudioError


def inputs_of(table):
    return np.transpose([table.columns[name] for name in table.inputs])


@pytest.mark.parametrize(("name", "load"), [("wine", load_wine), ("digits", load_digits)])
def test_real_sets_are_the_published_tables(name, load):
    table, published = DataSource(name).table, load()
    assert np.array_equal(inputs_of(table), published.data)
    classes = np.unique(table.columns[table.class_column], return_inverse=True)[1]
    assert np.array_equal(classes, published.target)


@pytest.mark.parametrize(
    ("name", "rule"),
    [("and", all), ("or", any), ("nand", lambda r: not all(r)), ("xor", lambda r: sum(r) == 1)],
)
def test_gates(name, rule):
    table = DataSource(name).table
    assert (table.columns[name] == "true").tolist() == [rule(row) for row in inputs_of(table)]


def test_the_spiral_has_two_opposite_arms_of_one_and_three_quarter_turns():
    table = DataSource("spiral", noise=0).table
    points = inputs_of(table) @ [1, 1j]
    first, second = (points[table.columns["arm"] == arm] for arm in ("first", "second"))
    assert len(first) == len(second) == 250
    assert np.unwrap(np.angle(first))[-1] == pytest.approx(1.75 * 2 * np.pi, abs=0.01)
    np.testing.assert_allclose(second, -first, atol=0.015)


def test_noise_is_a_standard_deviation():
    columns = DataSource("sine", noise=0.3, size=5000).table.columns
    assert np.std(columns["y"] - np.sin(2 * columns["x"])) == pytest.approx(0.3, rel=0.05)


def test_a_seed_gives_the_same_rows_and_split_everywhere():
    """Saved files name a set and a seed, so a change of this digest changes users' data."""
    digest = hashlib.sha256()
    for name in ("circle", "xor-quadrants", "gaussians", "spiral", "moons", "hills", "weather"):
        data = DataSource(name, seed=2**40 + 7)
        rows = [values.tolist() for values in data.table.columns.values()]
        digest.update(repr((rows, data.split.test.tolist())).encode())
    assert digest.hexdigest()[:16] == "4a52ce579c220f77"


@pytest.mark.parametrize("name", [name for name, each in DATA_SETS.items() if each.recipe])
def test_size_and_seed_vary_a_generated_set(name):
    one, other = (DataSource(name, seed=seed, size=31).table for seed in (1, 2))
    assert len(one) == 31
    assert not np.array_equal(inputs_of(one), inputs_of(other))


def test_pixels_share_one_scale():
    data = DataSource("digits")
    encoding = fit_encoding(data.table, data.split.train)
    assert encoding.picture == Picture(8, 8)
    assert np.array_equal(encoding.encode_inputs(data.table.columns), load_digits().data / 16)


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        ("iris", {"noise": 0.1}, "fixed table"),
        ("moons", {"noise": float("nan")}, "noise must be"),
        ("moons", {"size": 10**9}, "size must be"),
        ("sine", {"features": ("xy",)}, "not a feature of Sine"),
        ("iris", {"painted": ((0, 0, "setosa"),)}, "two inputs"),
        ("moons", {"painted": ((0, float("inf"), "first"),)}, "finite"),
        ("moons", {"erased": (400,)}, "erased row"),
    ],
)
def test_options_that_do_not_apply_are_refused(name, fields, message):
    with pytest.raises(StudioError, match=message):
        DataSource(name, **fields)
