"""Random numbers that are the same on every platform and in every release."""

from typing import TypeAlias

import numpy as np

Chance: TypeAlias = "np.random.RandomState"  # quoted, or it would import numpy.random


def chance(seed: int, stream: int = 0) -> Chance:
    """NumPy promises never to change `RandomState`'s numbers; `default_rng` has no such promise."""
    return np.random.RandomState([stream, *divmod(seed, 2**32)])
