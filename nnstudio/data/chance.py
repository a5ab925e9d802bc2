"""Random numbers that are the same on every platform and in every release."""

import numpy as np

Chance = np.random.RandomState


def chance(seed: int, stream: int = 0) -> Chance:
    """NumPy promises never to change `RandomState`'s numbers; `default_rng` has no such promise."""
    return Chance([stream, *divmod(seed, 2**32)])
