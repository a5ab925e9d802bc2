"""A sum that overflows is never passed on as a number, whatever squashes it."""

import numpy as np
import pytest

from nnstudio import StudioError, from_arrays, loads
from nnstudio.network.activations import ACTIVATIONS
from tests.robustness.mutations import FIXTURES
from tests.robustness.soundness import explanations

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("weight", [1e308, -1e308])
def test_no_activation_hides_it(activation, weight):
    document = from_arrays([[[weight], [weight]], [[1]]], activation=activation, output="step")
    with pytest.raises(StudioError, match="Overflow"):
        document.predict([1, 1])
    assert np.isnan([each.item() for each in document.current_trace.a[1:]]).all()
    assert "overflow" in explanations(document)[-1]


def test_the_largest_sums_that_fit_are_kept():
    document = from_arrays([[[1e308], [7e307]]], output="tanh")
    assert document.current_trace.z[1].item() == 1.7e308
    assert document.predict([1, 1]).item() == 1


def test_an_output_may_overflow_on_its_way_to_the_datas_units():
    content = (FIXTURES / "carried.json").read_bytes().replace(b'"scale": 0.5', b'"scale": 1e308')
    document = loads(content)
    with pytest.raises(StudioError, match="Overflow: an output"):
        document.predict([document.case])
