"""Models from the real exporters, where those are installed."""

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from nnstudio.errors import StudioError
from nnstudio.exchange.onnx_import import read_onnx

pytestmark = pytest.mark.filterwarnings("ignore")
ROWS = np.random.default_rng(0).normal(5, 3, (60, 4)).astype("f")
TARGETS = {
    "binary": np.where(ROWS[:, 0] > 5, "yes", "no"),
    "multiclass": ROWS[:, :3].argmax(axis=1) + 4,
    "multilabel": (ROWS[:, :3] > 5).astype(int),
    "regression": ROWS[:, 0],
}


@pytest.mark.parametrize("task", TARGETS)
def test_a_scikit_learn_pipeline(tmp_path, task):
    skl2onnx = pytest.importorskip("skl2onnx")
    kind = MLPRegressor if task == "regression" else MLPClassifier
    pipeline = make_pipeline(
        StandardScaler(), kind(hidden_layer_sizes=(5,), max_iter=20, random_state=0)
    )
    pipeline.fit(ROWS, TARGETS[task])
    options = {"zipmap": False} if task == "multilabel" else None
    model = skl2onnx.to_onnx(pipeline, ROWS[:1], options=options)
    (tmp_path / "m.onnx").write_bytes(model.SerializeToString())
    document = read_onnx(tmp_path / "m.onnx")
    ours = document.predict(ROWS)
    theirs = (
        pipeline.predict(ROWS)[:, None] if kind is MLPRegressor else pipeline.predict_proba(ROWS)
    )
    np.testing.assert_allclose(ours, theirs[:, -ours.shape[1] :], atol=1e-5)
    if task in ("binary", "multiclass"):
        assert document.labels_of(ours) == [str(each) for each in pipeline.predict(ROWS)]


@pytest.mark.parametrize("dynamo", [False, True])
def test_a_residual_torch_model(tmp_path, dynamo):
    torch = pytest.importorskip("torch")
    pytest.importorskip("onnxscript")
    nn = torch.nn

    class Residual(nn.Module):
        def __init__(self):
            super().__init__()
            self.first = nn.Sequential(nn.Linear(4, 6), nn.BatchNorm1d(6), nn.LeakyReLU(0.2))
            self.block = nn.Sequential(nn.Linear(6, 6), nn.GELU("tanh"), nn.Linear(6, 6), nn.ELU())
            self.last = nn.Linear(10, 2)

        def forward(self, x):
            hidden = self.first(x.view(x.size(0), -1))
            return self.last(torch.cat([hidden + self.block(hidden), x], 1))

    torch.manual_seed(0)
    model, rows = Residual(), torch.from_numpy(ROWS)
    model(rows)  # gives the normalisation some statistics
    torch.onnx.export(model.eval(), (rows[:2],), tmp_path / "m.onnx", dynamo=dynamo)
    ours = read_onnx(tmp_path / "m.onnx").predict(ROWS)
    np.testing.assert_allclose(ours, model(rows).detach().numpy(), atol=1e-5)


@pytest.mark.parametrize(("opset", "operator"), [(17, "Erf"), (20, "Gelu")])
def test_the_exact_gelu_is_refused_with_a_remedy_that_works(tmp_path, opset, operator):
    torch = pytest.importorskip("torch")
    nn, rows, path = torch.nn, torch.from_numpy(ROWS), tmp_path / "m.onnx"
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(4, 6), nn.GELU(), nn.Linear(6, 2))
    exact = model(rows).detach().numpy()
    torch.onnx.export(model, (rows[:2],), path, opset_version=opset, dynamo=False)
    with pytest.raises(StudioError, match=rf'{operator} .*exact GELU.*nn.GELU\("tanh"\)'):
        read_onnx(path)
    model[1] = nn.GELU("tanh")
    torch.onnx.export(model, (rows[:2],), path, opset_version=opset, dynamo=False)
    np.testing.assert_allclose(read_onnx(path).predict(ROWS), exact, atol=1e-3)
    z = torch.linspace(-10, 10, 20_001)
    assert (nn.GELU()(z) - model[1](z)).abs().max() < 0.0005
