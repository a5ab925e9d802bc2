"""The keys of the JSON format. `resources/docs/file-format.md` says what they mean.

Matrices stay `Raw`, so that sizes are checked against the limits before any is decoded.
"""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Raw, Struct, UnsetType, field

from nnstudio.data.encoding import Encoding, Picture
from nnstudio.data.painting import Point
from nnstudio.data.roles import Role
from nnstudio.data.sheet import ColumnKind, ReadOptions
from nnstudio.data.values import Cell
from nnstudio.document.document import Document
from nnstudio.document.layout import MAX_NOTE_LENGTH
from nnstudio.explain.exercise import Exercise
from nnstudio.network.naming import Notation
from nnstudio.training.lineage import Tag
from nnstudio.training.runs import MAX_RUNS, Recipe
from nnstudio.training.settings import TrainingSettings

FORMAT = "nnstudio"
VERSION = 1
MAX_FILE_BYTES = 300_000_000  # room for `kept_runs.MAX_FILE_WEIGHTS`
MAX_DECIMALS = 15
MAX_BATCH_ROWS = 256
MAX_CARRIED_CELLS = 100_000  # a larger table is referred to, if it has a file

Index = Annotated[int, Meta(ge=0)]
Distance = Annotated[float, Meta(ge=-1e9, le=1e9)]
CurveRow = tuple[Annotated[int, Meta(ge=0, le=2**53)], float | None, float | None]


class Header(Struct):
    """What is read first, whatever else the file holds."""

    format: Any = None
    version: Any = None


class Entry(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class LayerEntry(Entry):
    size: int
    name: str = ""
    activation: str = "linear"
    alpha: float | None = None
    bias: float | list[float] | None = None
    freeze_bias: bool = False
    labels: list[str] = field(default_factory=list)
    offset: tuple[Distance, Distance] | None = None
    neuron_offsets: list[tuple[Distance, Distance]] = field(default_factory=list)


class ConnectionEntry(Entry):
    source: Index = field(name="from")
    target: Index = field(name="to")
    weights: Raw
    frozen: bool | list[tuple[Index, Index]] = False


class NoteEntry(Entry):
    text: Annotated[str, Meta(max_length=MAX_NOTE_LENGTH)]
    at: tuple[Distance, Distance]


class PastNetworkEntry(Entry):
    """A network of an earlier time, and what its parts have become in the main one.

    Parts are counted as `kept_runs.Numbering` does. Without the two lists, each part is the one
    at the same place.
    """

    layers: list[LayerEntry] = field(default_factory=list)
    connections: list[ConnectionEntry] = field(default_factory=list)
    layers_now: list[Index | None] | None = None
    neurons_now: list[Index | None] | None = None


class EndingEntry(Entry):
    """Places in `networks`. What is left out is the file's own network, start or encoding."""

    network: Index | None = None
    start: Index | None = None
    encoding: Encoding | UnsetType | None = UNSET


class RunEntry(Entry, kw_only=True):
    recipe: Recipe | None = None
    ending: EndingEntry | None = None
    curve: Annotated[list[CurveRow], Meta(min_length=1)]


class ProgressEntry(Entry):
    start: PastNetworkEntry
    curve: list[CurveRow] = field(default_factory=list)
    recipe: Recipe | None = None
    runs: Annotated[list[RunEntry], Meta(max_length=MAX_RUNS)] = field(default_factory=list)
    tags: tuple[Tag, ...] = ()
    ending: EndingEntry | UnsetType | None = UNSET  # unset: see `kept_runs.implies_ending`
    networks: Annotated[list[PastNetworkEntry], Meta(max_length=2 * (MAX_RUNS + 1))] = field(
        default_factory=list
    )


class ColumnEntry(Entry):
    name: str
    role: Role
    kind: ColumnKind = ColumnKind.NUMBER
    cells: Raw = Raw()


class TableEntry(Entry, kw_only=True):
    """Either each column has its `cells`, or `path` says where they are."""

    title: str
    path: str | None = None
    checksum: int | None = None
    reading: ReadOptions | None = None
    picture: Picture | None = None
    classify: bool | None = None
    columns: list[ColumnEntry]


class DataEntry(Entry):
    name: str = ""
    test_fraction: float = 0.2
    seed: int = 0
    noise: float | None = None
    size: int | None = None
    features: tuple[str, ...] = ()
    reconstruct: bool = False
    painted: tuple[Point, ...] = ()
    erased: tuple[int, ...] = ()
    test_rows: tuple[Annotated[int, Meta(ge=0, lt=2**31)], ...] | None = None
    table: TableEntry | None = None


class FileEntry(Entry, kw_only=True):
    format: str
    version: int
    title: str = ""
    description: str = ""
    layers: list[LayerEntry]
    connections: list[ConnectionEntry] = field(default_factory=list)
    notes: list[NoteEntry] = field(default_factory=list)
    input: list[Cell] = field(default_factory=list)
    target: list[float] = field(default_factory=list)
    batch: Annotated[list[list[Cell]], Meta(max_length=MAX_BATCH_ROWS)] = field(
        default_factory=list
    )
    notation: Notation = Notation.BY_HAND
    bias_nodes: bool = False
    neuron_maps: bool = True
    exercise: Exercise | None = None
    decimals: Annotated[int, Meta(ge=0, le=MAX_DECIMALS)] = Document.decimals
    data: DataEntry | None = None
    encoding: Encoding | None = None
    training: TrainingSettings | None = None
    progress: ProgressEntry | None = None
