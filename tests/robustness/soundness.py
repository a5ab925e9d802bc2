"""What every document that a reader returns must be able to do."""

import numpy as np

from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.document.learning import jobs
from nnstudio.explain.backward import explain_backward
from nnstudio.explain.steps import Room, explain_step
from nnstudio.explain.timeline import Grain, Timeline
from nnstudio.explain.working import Working
from tests.robustness.mutations import FIXTURES, refusable


def read_soundly(reader, *arguments):
    """The reader's document, checked; or None if it refuses."""
    document = None
    with refusable():
        document = reader(*arguments)
    if document is not None:
        assert_sound(document)
    return document


def assert_sound(document):
    saved = dumps(document, FIXTURES)
    assert dumps(loads(saved, FIXTURES), FIXTURES) == saved
    if not document.network.layers:
        return
    explanations(document)
    with refusable():
        assert np.isfinite(document.predict([document.current_case, *document.batch])).all()
    if document.data:
        with refusable():
            document.data.load()
            jobs.job_for(document)


def explanations(document):
    descent, room = document.current_descent, Room(terms=8, equations=8)
    names, case = document.names, document.current_case
    working = Working(document.current_trace, names, document.decimals, document.encoding, case)
    timeline = Timeline(document.network, Grain.suiting(document.network), backward=bool(descent))
    steps = ((timeline[at], timeline.after(at)) for at in range(len(timeline)))
    return [
        str(explain_backward(working, descent, step, following, room))
        if step.is_backward
        else str(explain_step(working, step, following, room))
        for step, following in steps
    ]
