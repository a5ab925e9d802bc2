"""The process that trains behind the window: `python -m nnstudio.training.worker`.

It reads requests from standard input, answers each with one snapshot on standard output, and
exits when its input closes.
"""

import contextlib
import os
import signal
import sys
import threading
from queue import SimpleQueue
from typing import BinaryIO

from threadpoolctl import threadpool_limits

from nnstudio.training.messages import Request, Snapshot, Unpacker, pack
from nnstudio.training.trainer import DivergedError, Trainer


def serve(requests: SimpleQueue[Request | None], answers: BinaryIO) -> None:
    trainer: Trainer | None = None
    failure = ""
    while request := requests.get():
        if request.job:
            earlier, trainer, failure = trainer, Trainer(request.job), ""
            if earlier and request.keep_momentum:
                trainer.take_over_from(earlier)
        assert trainer is not None, "the first request brings a job"
        answers.write(
            pack(Snapshot(trainer.epoch, trainer.vector, trainer.recorder.curve, failure))
        )
        answers.flush()
        try:
            while trainer.epoch < request.until and not failure:
                trainer.run_epoch()
                if not requests.empty():
                    break
        except DivergedError as error:
            failure = str(error)


def _listen(requests: SimpleQueue[Request | None]) -> None:
    # A thread, because Windows cannot poll a pipe.
    unpacker = Unpacker(Request)
    try:
        while data := os.read(sys.stdin.fileno(), 1 << 20):
            for request in unpacker.feed(data):
                requests.put(request)
    finally:
        requests.put(None)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is meant for the window
    requests: SimpleQueue[Request | None] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    with threadpool_limits(1), contextlib.suppress(BrokenPipeError):
        serve(requests, sys.stdout.buffer)


if __name__ == "__main__":
    main()
