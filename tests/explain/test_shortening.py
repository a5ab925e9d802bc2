import re

import pytest

from nnstudio.explain.shortening import short_name, shortened

NUMBER = r"−?\d+(?:[.,]\d+)*(?:e−\d+)?"


@pytest.mark.parametrize("keeps_end", [False, True])
def test_no_part_of_a_number_is_left(keeps_end):
    text = "After 28 days at −12.5 °C, 1,000 of 3e−12"
    for most in range(len(text)):
        shown = shortened(text, lambda each, most=most: len(each) <= most, keeps_end=keeps_end)
        assert most - len("1,000") < len(shown) <= most
        assert set(re.findall(NUMBER, shown)) <= set(re.findall(NUMBER, text))


def test_a_short_name_keeps_the_end_that_tells_it_apart():
    assert short_name("Date of casting (site log) year sin") == "Date of…year sin"
    assert short_name("petal length") == "petal length"
