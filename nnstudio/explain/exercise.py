"""Which numbers an exercise hides."""

import msgspec

from nnstudio.explain.quantities import Kind


class Exercise(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    hide: tuple[Kind, ...] = ()
