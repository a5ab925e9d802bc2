"""Opens each file named on the command line with little memory and time, and prints the outcome."""

import json
import resource
import sys
from pathlib import Path

from nnstudio.data.reading import read_table
from nnstudio.errors import StudioError
from nnstudio.exchange.opening import open_network

MEMORY_BYTES, CPU_SECONDS = 1 << 30, 60


def outcome(path):
    try:
        (open_network if path.suffix in (".json", ".onnx") else read_table)(path)
    except StudioError as error:
        return str(error)
    return "opened"


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    print(json.dumps({path.name: outcome(path) for path in map(Path, sys.argv[1:])}))
