"""The one exception whose text is written for users."""

from collections.abc import Iterator
from contextlib import contextmanager


class StudioError(ValueError):
    """A request that cannot be met. The message names the place, the cause and any remedy."""


@contextmanager
def prefixed(place: str) -> Iterator[None]:
    """Start the message of any `StudioError` with the place in the input that it is about."""
    try:
        yield
    except StudioError as error:
        raise StudioError(f"{place}: {error}") from None
