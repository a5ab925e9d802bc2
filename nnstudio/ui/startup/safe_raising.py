"""Keeps an exception in a Qt override from ending the process under Python 3.11."""

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


class _NoFaultError(Exception):
    """Never a fault: it is only ever in hand."""


def with_safe_raising(work: Callable[[], Result]) -> Result:
    """Run `work`, such as the event loop.

    Python 3.11 makes the object for an error like `[][0]` only when it is needed, and PySide 6.12
    crashes on one that leaves an override without it. While another exception is being handled,
    Python makes the object at once, as 3.12 always does.
    """
    try:
        raise _NoFaultError("not a fault: the fault is the next one")
    except _NoFaultError:
        return work()
