"""The process that trains behind the window: `python -m nnstudio.training.worker`.

It reads requests from standard input, answers each with one snapshot on standard output, and
exits when its input closes.
"""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from queue import SimpleQueue

from threadpoolctl import threadpool_limits

from nnstudio.training.messages import Request, Snapshot, receive, send
from nnstudio.training.trainer import DivergedError, Trainer


def serve(requests: SimpleQueue[Request | None], answer: Callable[[Snapshot], object]) -> None:
    """A request interrupts training between two batches, and leaves no mark on its result."""

    def interrupted() -> bool:
        return not requests.empty()

    trainer: Trainer | None = None
    divergence = ""
    while request := requests.get():
        if job := request.job:
            if trainer and not len(job.train):
                job = replace(job, train=trainer.job.train, test=trainer.job.test)
            earlier = trainer
            trainer, divergence = Trainer(job), ""
            threadpool_limits(job.threads())
            if earlier and request.keep_momentum:
                trainer.take_over_from(earlier)
        assert trainer is not None, "the first request brings a job"
        vector, curve = trainer.vector.copy(), trainer.recorder.curve.copy()
        answer(Snapshot(trainer.epoch, vector, curve, divergence, trainer.stopped))
        try:
            while trainer.epoch < request.until and not (divergence or trainer.stopped):
                trainer.run_epoch(interrupted)
                if interrupted():
                    break
        except DivergedError as error:
            divergence = str(error)


def _listen(requests: SimpleQueue[Request | None]) -> None:
    # A thread, because Windows cannot poll a pipe.
    try:
        # Not sys.stdin, which Python cannot close at exit while this thread waits on it.
        with os.fdopen(os.dup(sys.stdin.fileno()), "rb") as pipe, contextlib.suppress(EOFError):
            while True:
                requests.put(receive(pipe, Request))
    finally:
        requests.put(None)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is meant for the window
    if sys.platform != "win32":
        os.nice(5)  # where cores are short, the window comes first
    requests: SimpleQueue[Request | None] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    # A snapshot can be larger than the pipe, and training must not wait for the window to read it.
    with ThreadPoolExecutor(1) as writer:
        serve(requests, lambda snapshot: writer.submit(send, sys.stdout.buffer, snapshot))


if __name__ == "__main__":
    main()
