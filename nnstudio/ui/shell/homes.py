"""Which file each state in the undo history belongs to.

A network made for a table replaces the last one in an undo step, and has no file until it is
saved. Undoing that step brings back the last network with its file.
"""

from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path


@dataclass(eq=False)
class Home:
    path: Path | None = None
    saved_revision: int | None = None
    unsaved_before: str | None = None  # the name of a replaced network that only undo still has


class Homes:
    def __init__(self, revision: int) -> None:
        self.current = Home()
        self._revision = self._newest = revision
        self._starts, self._homes = [revision], [self.current]
        self._next: Home | None = None

    def leave(self, name: str) -> None:
        """The next new revision is another network than this one, which is called `name`."""
        is_saved = self.current.saved_revision == self._revision
        self._next = Home(unsaved_before=self.current.unsaved_before if is_saved else name)

    def follow(self, revision: int) -> None:
        """A new revision lives where the one that it was made from does."""
        if revision > self._newest:
            self._newest = revision
            home, self._next = self._next or self.current, None
            if home is not self._homes[-1]:
                self._starts.append(revision)
                self._homes.append(home)
        self._revision = revision
        self.current = self._homes[bisect_right(self._starts, revision) - 1]
