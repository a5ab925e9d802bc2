"""What training has done to a document so far."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from nnstudio.data.encoding import Encoding
from nnstudio.network.arrays import Array, read_only
from nnstudio.network.model import Network
from nnstudio.training.curve import last_epoch
from nnstudio.training.lineage import Tag, next_number, tags_from_curves
from nnstudio.training.runs import MAX_RUNS, Ending, Recipe, Run
from nnstudio.training.settings import TrainingSettings
from nnstudio.training.snapshots import Moment, Snapshots


@dataclass(frozen=True, eq=False)
class Progress:
    """`start` is the network as it was before training, which Reset returns to.

    `curve` is the present run's loss curve, and `runs` are earlier ones, the oldest first.
    """

    start: Network
    curve: Array = field(default_factory=lambda: np.empty((0, 3)))
    recipe: Recipe | None = None
    runs: tuple[Run, ...] = ()
    snapshots: Snapshots = field(default_factory=Snapshots)
    ending: Ending | None = None
    known_tags: tuple[Tag, ...] = ()  # without them, the curves say what the tags are

    @cached_property
    def tags(self) -> tuple[Tag, ...]:
        """One for each earlier run, then one for the present run, even before it has begun."""
        return self.known_tags or tags_from_curves(self.curves)

    @property
    def curves(self) -> list[Array]:
        """One for each of `tags`."""
        return [*(run.curve for run in self.runs), self.curve]

    @property
    def epoch(self) -> int:
        return last_epoch(self.curve)

    @property
    def is_reset(self) -> bool:
        """Whether only earlier runs are left, so that there is no training to take back."""
        return bool(self.runs) and not len(self.curve)

    @property
    def all_runs(self) -> tuple[Run, ...]:
        """The earlier runs, then the present one if it has begun."""
        return (*self.runs, Run(self.curve, self.recipe, self.ending)) if self.epoch else self.runs

    def advanced(
        self,
        curve: Array,
        network: Network,
        *,
        before: Network,
        settings: TrainingSettings,
        encoding: Encoding | None,
    ) -> "Progress":
        """After more epochs, in which `settings` turned the network `before` into `network`."""
        if not len(curve):
            return self
        snapshots = self.snapshots
        if not snapshots.moments:
            epoch, train, test = self.curve[-1] if len(self.curve) else curve[0]
            snapshots = snapshots.adding(Moment.of(epoch, train, test, before))
        epoch, train, test = curve[-1]
        snapshots = snapshots.adding(Moment.of(epoch, train, test, network))
        start = before if self.is_reset else self.start  # edits made after Reset count
        ending = Ending(snapshots.moments[-1], start, encoding)
        if self.recipe and self.epoch:
            recipe = self.recipe.continued(self.epoch, network, settings)
        else:
            recipe = Recipe.of(network, settings)
        return Progress(start, curve, recipe, self.runs, snapshots, ending, self.tags)

    def restarted(self) -> "Progress | None":
        """With the curve put among the earlier runs. None if there is no curve at all to keep."""
        runs, tags = self._set_aside()
        new = Tag(next_number(tags))
        return Progress(self.start, runs=runs, known_tags=(*tags, new)) if runs else None

    def cut_at(self, moment: Moment) -> "Progress":
        """Ready to go on from an earlier moment. The whole curve stays, as an earlier run."""
        earlier = self.curve[self.curve[:, 0] < moment.epoch]
        curve = np.vstack([earlier, (moment.epoch, moment.train_loss, moment.test_loss)])
        snapshots = self.snapshots.until(moment.epoch)
        ending = replace(self.ending, moment=moment) if self.ending else None
        runs, tags = self._set_aside()
        tags += (Tag(next_number(tags), self.tags[-1].number, moment.epoch),)
        recipe = self.recipe.cut_at(moment.epoch) if self.recipe else None
        return Progress(self.start, read_only(curve), recipe, runs, snapshots, ending, tags)

    def resumed(self, at: int) -> "Progress":
        """With one of `all_runs` as the present run, and all the others as earlier ones."""
        runs = list(self.all_runs)
        run = runs.pop(at)
        if run.ending is None or at == len(self.runs):
            return self
        snapshots = Snapshots((run.ending.moment,))
        tags = (*self.tags[:at], *self.tags[at + 1 : len(runs) + 1], self.tags[at])
        start = run.ending.start
        return Progress(start, run.curve, run.recipe, tuple(runs), snapshots, run.ending, tags)

    def alone(self) -> "Progress":
        """Without the earlier runs, so the present one is the first again."""
        return replace(self, runs=(), known_tags=())

    def _set_aside(self) -> tuple[tuple[Run, ...], tuple[Tag, ...]]:
        """The runs that stay when another begins, and their tags."""
        runs = self.all_runs
        return runs[-MAX_RUNS:], self.tags[: len(runs)][-MAX_RUNS:]
