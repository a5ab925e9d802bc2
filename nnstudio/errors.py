"""The one exception whose text is written for users."""


class StudioError(ValueError):
    """A request that cannot be met. The message names the place, the cause and any remedy."""
