"""Copying layers, neurons and notes out of one document, and pasting them into another."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from nnstudio.document.document import Document
from nnstudio.document.file_format import storage
from nnstudio.document.layout import Layout, Note
from nnstudio.errors import StudioError
from nnstudio.network import edits, reshaping
from nnstudio.network.arrays import Seed
from nnstudio.network.limits import check_size
from nnstudio.network.model import Connection, Layer, Network, new_keys
from nnstudio.network.parts import Annotation, Neuron, Part, WholeLayer

NOTE_SHIFT = 24.0
Pasted = tuple[Document, list[Part]]  # the edited document, and what is new in it


class Marks(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What a network file cannot say about a clip. With the defaults, it is a whole file."""

    before: bool = False  # the first layer only stands for the neighbour that fed the copied ones
    after: bool = False  # the last only stands for the neighbour that they fed
    loose: bool = False  # neurons were copied, not their layer


class _Excerpt(msgspec.Struct, forbid_unknown_fields=True):
    excerpt: Marks
    file: msgspec.Raw


_EXCERPT_START = b'{"excerpt"'


@dataclass(frozen=True)
class Clip:
    """A small document. Stand-ins for the neighbouring layers carry the weights to them."""

    document: Document
    marks: Marks

    @classmethod
    def read(cls, content: bytes) -> "Clip":
        """Checks the content as it would a file: any program can write to the clipboard."""
        if not content.startswith(_EXCERPT_START):
            return cls(storage.loads(content), Marks())
        try:
            excerpt = msgspec.json.decode(content, type=_Excerpt)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise StudioError("The copy is damaged, or from a newer nnstudio.") from None
        clip = cls(storage.loads(bytes(excerpt.file)), excerpt.excerpt)
        if not clip.copied or (clip.marks.loose and len(clip.copied) > 1):
            raise StudioError("The copy is damaged: it does not hold the layers that it names.")
        return clip

    def write(self) -> bytes:
        """A network file, wrapped with its marks if it has any."""
        file = storage.dumps(self.document)
        if self.marks == Marks():
            return file
        return msgspec.json.encode(_Excerpt(self.marks, msgspec.Raw(file)))

    @property
    def copied(self) -> range:
        """The layers that are not stand-ins."""
        return range(self.marks.before, len(self.document.network.layers) - self.marks.after)

    def edges_in(self, senders: int) -> Connection | None:
        """What fed the copied layers, if it fits a layer of this size."""
        network = self.document.network
        fits = self.marks.before and network.sizes[0] == senders
        return network.connection(0, 1) if fits else None

    def edges_out(self, receivers: int) -> Connection | None:
        network, last = self.document.network, self.copied[-1]
        fits = self.marks.after and network.sizes[-1] == receivers
        return network.connection(last, last + 1) if fits else None


def copy(document: Document, parts: Sequence[Part]) -> Clip:
    """Neurons from several layers are copied as layers, with the edges among them."""
    network, picks = document.network, _picks(document.network, parts)
    keys = {part.key for part in parts if isinstance(part, Annotation)}
    notes = tuple(note for note in document.layout.notes if note.key in keys)
    clip = Document(layout=Layout(document.layout.offsets, notes))
    if not picks:
        return Clip(clip, Marks())
    first, last = min(picks), max(picks)
    marks = Marks(
        before=first > 0,
        after=last < len(network.layers) - 1,
        loose=len(picks) == 1 and WholeLayer(first) not in parts,
    )
    order = sorted(picks)
    if marks.before:
        order.insert(0, first - 1)
    if marks.after:
        order.append(last + 1)
    now = {old: at for at, old in enumerate(order)}
    layers = (network.layers[at] if at in picks else Layer(network.sizes[at]) for at in order)
    connections = (
        replace(each, source=now[each.source], target=now[each.target])
        for each in network.connections
        if {*each.ends} <= picks.keys() or each.ends in ((first - 1, first), (last, last + 1))
    )
    excerpt = Network(tuple(layers), tuple(connections))
    for layer, indices in picks.items():
        if len(indices) < network.sizes[layer]:
            excerpt = reshaping.arrange_neurons(excerpt, now[layer], sorted(indices))
    if sum(map(len, picks.values())) == sum(network.sizes):
        clip = replace(clip, case=document.case, encoding=document.encoding)
    return Clip(replace(clip, network=excerpt), marks)


def paste(document: Document, clip: Clip, selection: Sequence[Part], seed: Seed = None) -> Pasted:
    """Layers go after the last selected one, or at the end. Loose neurons join that layer."""
    rng = np.random.default_rng(seed)
    picks = _picks(document.network, selection)
    is_empty = not (document.network.layers or document.layout.notes)
    parts: list[Part] = []
    if clip.marks.loose and picks:
        layer = max(picks)
        document, parts = _paste_neurons(document, clip, layer, max(picks[layer]) + 1, rng)
    elif clip.copied:
        slot = max(picks) + 1 if picks else len(document.network.layers)
        document, parts = _paste_layers(document, clip, slot, rng)
    document, notes = _paste_notes(document, clip.document.layout.notes, in_place=is_empty)
    return document, parts + notes


def duplicate(document: Document, parts: Sequence[Part], seed: Seed = None) -> Pasted:
    """Layers repeat after themselves. A neuron gets a twin beside it, with all of its edges."""
    if any(isinstance(part, WholeLayer) for part in parts):
        return paste(document, copy(document, parts), parts, seed)
    network, picks = document.network, _picks(document.network, parts)
    sizes = [size + len(picks.get(at, ())) for at, size in enumerate(network.sizes)]
    check_size(sizes, (each.ends for each in network.connections))
    twins: list[Part] = []
    originals: dict[int, int] = {}
    for layer, indices in sorted(picks.items()):
        order = sorted([*range(network.sizes[layer]), *indices])
        network = reshaping.arrange_neurons(network, layer, order)
        keys = list(network.layers[layer].neuron_keys)
        repeats = [at for at in range(1, len(order)) if order[at] == order[at - 1]]
        for at, key in zip(repeats, new_keys(len(repeats)), strict=True):
            originals[key] = keys[at]
            keys[at] = key
            twins.append(Neuron(layer, at))
        network = edits.with_layer(
            network, layer, replace(network.layers[layer], neuron_keys=tuple(keys))
        )
    document = _with_offsets(document.with_network(network), originals, document.layout)
    notes = copy(document, [part for part in parts if isinstance(part, Annotation)])
    document, new_notes = paste(document, notes, ())
    return document, twins + new_notes


def _picks(network: Network, parts: Sequence[Part]) -> dict[int, set[int]]:
    """The selected neurons of each layer that has any."""
    picks: defaultdict[int, set[int]] = defaultdict(set)
    for part in parts:
        if isinstance(part, WholeLayer):
            picks[part.layer].update(range(network.sizes[part.layer]))
        elif isinstance(part, Neuron):
            picks[part.layer].add(part.index)
    return dict(picks)


def _paste_layers(document: Document, clip: Clip, slot: int, seed: Seed) -> Pasted:
    old, source = document.network, clip.document.network
    originals: dict[int, int] = {}
    fresh = []
    for layer in (source.layers[at] for at in clip.copied):
        keys = new_keys(layer.size + 1)
        originals.update(zip(keys, (layer.key, *layer.neuron_keys), strict=True))
        fresh.append(replace(layer, key=keys[0], neuron_keys=keys[1:]))
    if not old.layers:
        fresh[0] = replace(fresh[0], activation="linear", alpha=None, bias=None)
    elif not clip.marks.before:  # an input layer now receives values, so it gains a bias
        fresh[0] = replace(fresh[0], bias=np.zeros(fresh[0].size))
    end, shift = slot + len(fresh), slot - clip.copied.start
    layers = (*old.layers[:slot], *fresh, *old.layers[slot:])

    def moved_up(layer: int) -> int:
        return layer if layer < slot else layer + len(fresh)

    wiring: dict[tuple[int, int], Connection | None] = {  # None is yet to be drawn
        (moved_up(each.source), moved_up(each.target)): each
        for each in old.connections
        if each.ends != (slot - 1, slot)
    }
    for each in source.connections:
        if each.source in clip.copied and each.target in clip.copied:
            wiring[each.source + shift, each.target + shift] = each
    if old.layers:
        wiring[slot - 1, slot] = clip.edges_in(layers[slot - 1].size)
        if end < len(layers):
            wiring[end - 1, end] = clip.edges_out(layers[end].size)
        wiring |= dict.fromkeys(_gaps(wiring, range(slot, end)))
    check_size([layer.size for layer in layers], wiring)
    kept = (replace(each, source=a, target=b) for (a, b), each in wiring.items() if each)
    network = Network(layers, tuple(kept))
    for ends, known in wiring.items():
        if known is None:
            network = edits.connect(network, *ends, seed)
    document = _with_offsets(document.with_network(network), originals, clip.document.layout)
    if not old.layers and network.sizes == source.sizes:
        document = replace(document, case=clip.document.case, encoding=clip.document.encoding)
    return document, [WholeLayer(at) for at in range(slot, end)]


def _gaps(joined: Collection[tuple[int, int]], layers: range) -> list[tuple[int, int]]:
    """The neighbours among `layers` to join, so that none is a dead end or left unfed."""
    sending, fed = {source for source, _ in joined}, {target for _, target in joined}
    return [(at, at + 1) for at in layers[:-1] if at not in sending or at + 1 not in fed]


def _paste_neurons(document: Document, clip: Clip, layer: int, index: int, seed: Seed) -> Pasted:
    copied, network = clip.document.network.layers[clip.copied[0]], document.network
    order = list(range(network.sizes[layer]))
    order[index:index] = [reshaping.NEW] * copied.size
    network = reshaping.arrange_neurons(network, layer, order, seed)
    span = slice(index, index + copied.size)
    grown = network.layers[layer]
    labels, bias = list(grown.labels), grown.bias
    labels[span] = copied.labels
    if bias is not None and bias.ndim and copied.bias is not None:
        bias = bias.copy()
        bias[span] = copied.bias
    network = edits.with_layer(network, layer, replace(grown, bias=bias, labels=tuple(labels)))
    if into := network.connection(layer - 1, layer):
        known = clip.edges_in(network.sizes[layer - 1])
        network = _overwritten(network, into, (slice(None), span), known)
    if out := network.connection(layer, layer + 1):
        known = clip.edges_out(network.sizes[layer + 1])
        network = _overwritten(network, out, (span, slice(None)), known)
    parts: list[Part] = [Neuron(layer, at) for at in range(span.start, span.stop)]
    return document.with_network(network), parts


def _overwritten(
    network: Network, old: Connection, cells: tuple[slice, slice], new: Connection | None
) -> Network:
    if new is None:
        return network
    weights, present, frozen = old.weights.copy(), old.present.copy(), old.frozen.copy()
    weights[cells], present[cells], frozen[cells] = new.weights, new.present, new.frozen
    return edits.with_connection(network, Connection.of(*old.ends, weights, present, frozen))


def _with_offsets(document: Document, originals: Mapping[int, int], source: Layout) -> Document:
    """Give each new key the offset that its original has in `source`."""
    offsets = {key: source.offsets[old] for key, old in originals.items() if old in source.offsets}
    if not offsets:
        return document
    layout = replace(document.layout, offsets={**document.layout.offsets, **offsets})
    return replace(document, layout=layout)


def _paste_notes(document: Document, notes: Sequence[Note], *, in_place: bool) -> Pasted:
    if not notes:
        return document, []
    taken = {(note.x, note.y) for note in document.layout.notes}
    shift = 0.0 if in_place else NOTE_SHIFT
    while (notes[0].x + shift, notes[0].y + shift) in taken:  # repeated pastes fan out
        shift += NOTE_SHIFT
    fresh = [Note(note.text, note.x + shift, note.y + shift) for note in notes]
    layout = replace(document.layout, notes=(*document.layout.notes, *fresh))
    return replace(document, layout=layout), [Annotation(note.key) for note in fresh]
