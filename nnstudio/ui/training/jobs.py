"""Jobs for one worker. Encoding a large table takes seconds, so edits reuse the rows."""

import threading
from dataclasses import replace

from nnstudio.document.document import Document
from nnstudio.document.learning import jobs
from nnstudio.errors import StudioError
from nnstudio.training.job import Job, Samples
from nnstudio.training.trainer import precision_for


class Jobs:
    """Any thread may call it."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._job: Job | None = None
        self._origin: object = None  # all that its rows depend on

    def prepare(self, document: Document) -> Job:
        """Raises `StudioError` with whatever is in the way of training."""
        network = document.network
        ends = network.sizes[:1], network.sizes[-1:]
        origin = document.data, document.encoding, ends, precision_for(network)
        with self._lock:
            if self._job is None or origin != self._origin:
                self._job, self._origin = jobs.job_for(document), origin
                return self._job
            if missing := document.names.what_is_missing():
                raise StudioError(missing)
            curve = jobs.progress_of(document).curve
            job = replace(self._job, network=network, settings=document.training, curve=curve)
            job.check()
            return job

    def hand_over(self, document: Document) -> Job:
        """The job to send. It has no rows if the worker has them already."""
        with self._lock:
            job = self.prepare(document)
            none = Samples(job.train.inputs[:0].copy(), job.train.targets[:0].copy())
            self._job = replace(job, train=none, test=none)
            return job
