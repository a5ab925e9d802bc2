"""Peak memory of a whole process that trains on 60,000 float32 rows, beside PyTorch's."""

import subprocess
import sys

from tests.benchmarks.table import Row, show

ROWS = """
import numpy as np

rng = np.random.default_rng(0)
inputs, labels = rng.random((60_000, 784), np.float32), rng.integers(10, size=60_000)
"""
OURS = """
import nnstudio
from nnstudio.data.roles import Role
from nnstudio.data.sheet import Column, ColumnKind, Sheet

columns = {f"x{at}": values for at, values in enumerate(inputs.T)} | {"y": labels.astype(float)}
sheet = Sheet(tuple(Column(name, ColumnKind.NUMBER, values) for name, values in columns.items()))
roles = dict.fromkeys(columns, Role.INPUT) | {"y": Role.TARGET}
data = nnstudio.DataSource.of_sheet(sheet, roles, title="Rows", classify=True)
document = nnstudio.network_for(data.changed(test_fraction=0), hidden=(128, 64))
assert document.network.sizes == (784, 128, 64, 10)
nnstudio.train(document, optimizer="adam", learning_rate=0.001, batch_size=128, epochs=1)
"""
PYTORCH = """
import torch
from torch.nn import Linear, ReLU, Sequential

model = Sequential(Linear(784, 128), ReLU(True), Linear(128, 64), ReLU(True), Linear(64, 10))
optimizer = torch.optim.Adam(model.parameters(), 0.001, fused=True)
x, y = torch.from_numpy(inputs), torch.from_numpy(labels)
torch.set_num_threads(1)
for batch in torch.randperm(len(x)).split(128):
    optimizer.zero_grad()
    torch.nn.functional.cross_entropy(model(x[batch]), y[batch]).backward()
    optimizer.step()
"""
# Not `ru_maxrss`, which starts from the size of the parent process.
PEAK = """
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def peak_megabytes(training):
    """One run is enough: unlike a time, the peak hardly varies."""
    kibibytes = subprocess.check_output([sys.executable, "-c", ROWS + training + PEAK])
    return int(kibibytes) * 1024 / 1e6


def rows():
    if sys.platform != "linux":
        return
    mine, theirs = peak_megabytes(OURS), peak_megabytes(PYTORCH)
    yield Row(
        "Peak memory, training 784-128-64-10 on 60,000 rows",
        f"{mine:.0f} MB",
        f"PyTorch: {theirs:.0f} MB",
        f"{mine / theirs:.2f}× as much",
        "no more",
    )


if __name__ == "__main__":
    show(rows())
