"""Seeded damage to our own files. NNSTUDIO_FUZZ=20 tries twenty times as many."""

import copy
import json
import os
import random
from contextlib import contextmanager
from pathlib import Path

from nnstudio.errors import StudioError

FIXTURES = Path(__file__).parents[1] / "fixtures" / "version-1"
NETWORK_FILES = sorted(FIXTURES.glob("*.json"))

_NUMBERS = (0, 1, -1, 2, 3, 0.5, -0.0, 5e-324, 1e200, 1.7e308, -1.7e308, 2**31, 2**63, 10**400)
_TEXTS = ("", " ", "\0", "\n", "<b>", "{0}", "nan", "inf", "1e999", "0001-01-01", "é" * 300, "..")
_OTHERS = (None, True, False, [], {}, [[]], [None])
_PIECES = (
    *(bytes([each]) for each in b'\0\xff\r\n\t ",;.-/%[]{}:e'),
    *(b"\xef\xbb\xbf", b"\xff\xfe", b"\\ud800", b"1e999", b"1e308", b"9" * 400, b"nan", b"1/0"),
    *(each.encode() for each in ("−", "²", "٣", "€", "\u2028", "31/02/2024", "9999-12-31")),
)


def chances(count):
    """One generator for each example, so that a failure names its seed."""
    for seed in range(count * int(os.environ.get("NNSTUDIO_FUZZ", "1"))):
        yield random.Random(seed)


@contextmanager
def refusable():
    """A refusal is fine, if it is a short message that can be printed."""
    try:
        yield
    except StudioError as error:
        message = str(error)
    else:
        return
    assert 0 < len(message.encode()) < 10_000


@contextmanager
def naming(damaged):
    try:
        yield
    except BaseException as error:
        error.add_note(f"The input was {damaged!r}")
        raise


def damaged_bytes(content, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(content) + 1)
        end = start + chance.choice((0, 0, 1, 1, 2, 8, len(content)))
        pieces = (b"", chance.randbytes(1), content[start:end] * 2, *chance.sample(_PIECES, 4))
        content = content[:start] + chance.choice(pieces) + content[end:]
    return content


def damaged_text(text, chance):
    return damaged_bytes(text.encode(), chance).decode(errors="replace")


def damaged_json(content, chance):
    """Mostly values of the right type, since those get past the schema."""
    tree = json.loads(content)
    for _ in range(chance.choice((1, 1, 2, 3))):
        places = list(_places(tree))
        parent, key = chance.choice(places)
        old, roll = parent[key], chance.random()
        if roll < 0.15:
            del parent[key]
        elif roll < 0.22 and isinstance(parent, list):
            parent.insert(key, copy.deepcopy(old))
        elif roll < 0.3:
            parent[key] = copy.deepcopy(chance.choice(_NUMBERS + _TEXTS + _OTHERS))
        elif roll < 0.7 and type(old) in (int, float, str):
            parent[key] = chance.choice(_TEXTS if isinstance(old, str) else _NUMBERS)
        else:
            alike = [each[at] for each, at in places if type(each[at]) is type(old)]
            parent[key] = copy.deepcopy(chance.choice(alike))
    return json.dumps(tree).encode()


def _places(node):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from _places(node[key])
