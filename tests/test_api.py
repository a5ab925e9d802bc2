import pytest

import nnstudio


@pytest.mark.parametrize("name", nnstudio.__all__)
def test_every_public_name_exists(name):
    assert getattr(nnstudio, name) is not None


def test_a_misspelt_name_is_an_attribute_error():
    assert not hasattr(nnstudio, "laod")
