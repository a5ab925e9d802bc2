from dataclasses import replace

from nnstudio import DataSource
from nnstudio.data.features import Derived
from nnstudio.document.learning import feeding, fitting
from nnstudio.document.lessons import batches


def test_a_sample_brings_its_extra_features_to_a_network_that_has_no_encoding():
    encoded = fitting.network_for(DataSource("moons", features=("xy",)))
    assert isinstance(encoded.encoding.inputs[-1], Derived)
    plain = replace(encoded, encoding=None, case=())
    x, y, product = feeding.with_sample(plain, 0).current_trace.a[0][0]
    assert product == x * y
    assert {len(case) for case in batches.take_from_data(plain, 3).batch} == {3}
