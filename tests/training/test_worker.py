import io
import subprocess
import sys
from queue import SimpleQueue

import numpy as np
import pytest

from nnstudio.document.learning import fitting, jobs
from nnstudio.network.parameters import flatten
from nnstudio.training.messages import Request, Snapshot, receive, send
from nnstudio.training.worker import serve


def packed(*messages):
    stream = io.BytesIO()
    for message in messages:
        send(stream, message)
    return stream.getvalue()


def test_messages_arrive_whole_or_not_at_all():
    job = jobs.job_for(fitting.network_for("xor"))
    stream = io.BytesIO(packed(Request(7, job), Request(9)) + packed(Request(7, job))[:-1])
    first, second = receive(stream, Request), receive(stream, Request)
    assert (first.until, second) == (7, Request(9))
    assert np.array_equal(flatten(first.job.network), flatten(job.network))
    assert np.array_equal(first.job.train.inputs, job.train.inputs)
    assert first.job.test.inputs.shape == (0, 2)
    with pytest.raises(EOFError):
        receive(stream, Request)


def test_the_worker_answers_in_the_middle_of_an_epoch():
    document = jobs.with_settings(fitting.network_for("iris"), batch_size=1)
    requests, answers = SimpleQueue(), []
    for request in (Request(9, jobs.job_for(document)), Request(9), Request(9), None):
        requests.put(request)
    serve(requests, answers.append)
    assert [each.epoch for each in answers] == [0, 0, 0]


def test_the_worker_exits_when_its_pipe_closes_in_mid_run():
    request = packed(Request(10**9, jobs.job_for(fitting.network_for("xor"))))
    command = [sys.executable, "-m", "nnstudio.training.worker"]
    result = subprocess.run(command, input=request, capture_output=True, timeout=60, check=True)
    assert receive(io.BytesIO(result.stdout), Snapshot).epoch == 0
    assert result.stderr == b""
