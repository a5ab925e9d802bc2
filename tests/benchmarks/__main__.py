"""The speed table, ours and the peers' in one run: `python -m tests.benchmarks`."""

import os
import subprocess
import sys

from tests.benchmarks.table import HEADING

PARTS = ("training", "live_training", "startup", "files", "memory")

# These hold OpenBLAS to older kernels, which would slow the sides unequally.
environment = {
    name: value
    for name, value in os.environ.items()
    if name not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
}
print(HEADING, flush=True)
for part in PARTS:  # each in a process of its own, so that none inherits another's threads
    command = [sys.executable, "-m", f"tests.benchmarks.{part}"]
    printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
    print(printed.decode().removeprefix(HEADING).strip(), flush=True)
