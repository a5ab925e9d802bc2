"""Saying where bad input was found."""

from collections.abc import Iterator
from contextlib import contextmanager

from nnstudio.errors import StudioError


@contextmanager
def prefixed(place: str) -> Iterator[None]:
    """Start the message of any `StudioError` with the place in the input that it is about."""
    try:
        yield
    except StudioError as error:
        raise StudioError(f"{place}: {error}") from None
