"""Where the user has put things. It never affects the mathematics."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from nnstudio.network.model import new_keys

Offset = tuple[float, float]
MAX_NOTE_LENGTH = 5000
LONGEST_COLUMN = 32  # a wider layer is a grid, in which neurons have fixed places


@dataclass(frozen=True)
class Note:
    """Text on the canvas, with its top left corner at (x, y).

    x counts as if the layers were evenly spaced, so the note follows them when they spread.
    """

    text: str
    x: float
    y: float
    key: int = field(default_factory=lambda: new_keys(1)[0])


@dataclass(frozen=True)
class Layout:
    """How far each layer or neuron, by its key, was moved from its automatic place.

    Offsets, unlike positions, stay right when layers are inserted or grow. A neuron's offset
    adds to its layer's.
    """

    offsets: Mapping[int, Offset] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()

    def note(self, key: int) -> Note | None:
        return next((note for note in self.notes if note.key == key), None)

    def with_note(self, note: Note) -> "Layout":
        """Add the note, or replace the one with its key."""
        by_key = {each.key: each for each in (*self.notes, note)}
        return replace(self, notes=tuple(by_key.values()))

    def without_notes(self, keys: Collection[int]) -> "Layout":
        return replace(self, notes=tuple(note for note in self.notes if note.key not in keys))

    def offset(self, key: int) -> Offset:
        return self.offsets.get(key, (0.0, 0.0))

    def moved(self, keys: Iterable[int], dx: float, dy: float) -> "Layout":
        """Shift the layers, neurons and notes with these keys."""
        offsets, notes = dict(self.offsets), {note.key: note for note in self.notes}
        for key in keys:
            if note := notes.get(key):
                notes[key] = replace(note, x=note.x + dx, y=note.y + dy)
            else:
                x, y = self.offset(key)
                offsets[key] = (x + dx, y + dy)
        return Layout({key: by for key, by in offsets.items() if any(by)}, tuple(notes.values()))

    def tidied(self, keys: Collection[int] | None = None) -> "Layout":
        """Send everything, or what has these keys, back to its automatic place."""
        kept = {} if keys is None else {k: by for k, by in self.offsets.items() if k not in keys}
        return replace(self, offsets=kept)
