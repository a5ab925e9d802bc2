"""Where the user has put things. It never affects the mathematics."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

Offset = tuple[float, float]


@dataclass(frozen=True)
class Layout:
    """How far each layer or neuron, by its key, was moved from its automatic place.

    Offsets, unlike positions, stay right when layers are inserted or grow. A neuron's offset
    adds to its layer's.
    """

    offsets: Mapping[int, Offset] = field(default_factory=dict)

    def offset(self, key: int) -> Offset:
        return self.offsets.get(key, (0.0, 0.0))

    def moved(self, keys: Iterable[int], dx: float, dy: float) -> "Layout":
        offsets = dict(self.offsets)
        for key in keys:
            x, y = self.offset(key)
            offsets[key] = (x + dx, y + dy)
        return replace(self, offsets={key: by for key, by in offsets.items() if any(by)})

    def tidied(self) -> "Layout":
        return replace(self, offsets={})
