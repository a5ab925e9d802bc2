import os

import pytest

from nnstudio.exchange.code import STYLES


@pytest.fixture(params=list(STYLES), scope="module")
def style(request):
    """Each style whose library is installed. Keras runs on PyTorch."""
    if request.param != "numpy":
        os.environ.setdefault("KERAS_BACKEND", "torch")
        pytest.importorskip("torch")
        pytest.importorskip(request.param)
    return request.param
