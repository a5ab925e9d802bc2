"""Bytes to the schema's entries, with msgspec's complaints put in plain words."""

import heapq
import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import TypeVar

import msgspec

from nnstudio.document.file_format.schema import FORMAT, VERSION, FileEntry, Header
from nnstudio.errors import StudioError

T = TypeVar("T")

_NOT_OURS = f'This is not an nnstudio network, which starts with {{"format": "{FORMAT}", …'
_KINDS = {
    "float": "a number",
    "int": "a whole number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
}
_REWORDINGS = (
    (r"Object contains unknown field `(.{0,60}).*`", r"{place} has an unknown key, “\1”."),
    (r"Object missing required field `(.*)`", r"{place} needs the key “\1”."),
    (r"(Number|Integer value) out of range", "{place} is too large a number."),
    (r"Expected `array` of length (\d+).*", r"{place} must be a list of \1 values."),
    (r"Expected `\w+` >= (\S+?)(\.0)?", r"{place} must be at least \1."),
    (r"Expected `\w+` <= (\S+?)(\.0)?", r"{place} must be at most \1."),
    (r"Expected `\w+` > (\S+?)(\.0)?", r"{place} must be above \1."),
    (r"Expected `\w+` < (\S+?)(\.0)?", r"{place} must be below \1."),
    (r"Invalid (?:enum )?value '?(.{0,60}?)'?", r"{place} cannot be “\1”."),
)
_SLIPS = (
    ((b"NaN", b"Infinity"), "numbers must be finite, not NaN or Infinity"),
    ((b"//", b"/*", b"#"), "JSON has no comments"),
    ((b"```",), "remove the ``` lines around the JSON"),
    ((b"'", "“".encode()), 'JSON takes straight double quotes, as in "size"'),
    ((b".",), "a number needs a digit before its point, as in 0.5"),
    (("−".encode(),), "JSON takes a plain hyphen as its minus sign, as in -2"),
    ((b"None", b"True", b"False"), "JSON spells these null, true and false"),
)
_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_TOKEN = re.compile(rb"([{}])|(%b)(\s*+:)?" % _STRING)
_WANTS_WHOLE = re.compile(r"Expected `[^`]*\bint\b[^`]*`, got `float`")
# Strings are matched too, so that no number is found inside one.
_MAYBE_WHOLE = re.compile(
    rb"%b|(?<![\w.+-])(-?\d++(?:\.0++|(?:\.\d++)?[eE][-+]?\d{1,3}+))(?![\deE])" % _STRING
)
_MOST_DIGITS = 19  # of a 64-bit integer


def parse(content: bytes) -> FileEntry:
    text = _as_utf8(content)
    try:
        _check_header(text)
        _check_repeated_keys(text)
        return decode(text, FileEntry)
    except msgspec.DecodeError as error:
        raise StudioError(_syntax_message(text, str(error))) from None
    except RecursionError:
        raise StudioError("The file's brackets are nested too deeply for a network.") from None


def decode(text: bytes | msgspec.Raw, kind: type[T], place: str = "") -> T:
    """Decode the value at `place` in the file."""
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.ValidationError as error:
        # msgspec's lax mode would take 2.0 for 2, but also "nan" for a number and 1 for true.
        if _WANTS_WHOLE.match(str(error)):
            plain = _MAYBE_WHOLE.sub(_as_whole, written := bytes(text))
            if plain != written:
                return decode(plain, kind, place)
        cause, marker, path = str(error).rpartition(" - at `$")
        place += path.rstrip("`") if marker else ""
        raise StudioError(_reword(cause or path, place.lstrip(".") or "The file")) from None


def _as_whole(token: re.Match[bytes]) -> bytes:
    """2.0 or 1e3 as an integer. Any other token stays, and so does −0.0 for its sign."""
    if token[1] is None:
        return token[0]
    value = Decimal(token[1].decode())
    is_whole = value.adjusted() < _MOST_DIGITS and value == int(value)
    return b"%d" % int(value) if is_whole and (value or not value.is_signed()) else token[0]


def _as_utf8(content: bytes) -> bytes:
    encoding = json.detect_encoding(content)
    if encoding == "utf-8" and content.isascii():
        return content  # saves copying a large file twice
    try:
        return content.decode(encoding).encode()
    except UnicodeError:
        raise StudioError("The file is not UTF-8 text. Save networks as UTF-8 JSON.") from None


def _check_header(text: bytes) -> None:
    if not text or text.isspace():
        raise StudioError("The file is empty.")
    try:
        header = msgspec.json.decode(text, type=Header)
    except msgspec.ValidationError:
        raise StudioError(_NOT_OURS) from None
    if header.format != FORMAT:
        raise StudioError(_NOT_OURS)
    if type(header.version) in (int, float) and header.version > VERSION:
        raise StudioError(
            f"The file was made by a newer nnstudio: its version is {header.version}, and this "
            f"one reads up to {VERSION}. Update nnstudio to open it."
        )
    if header.version != VERSION:
        raise StudioError(f'The file needs "version": {VERSION}.')


def _check_repeated_keys(text: bytes) -> None:
    """JSON parsers keep the last of two equal keys, which would hide a typing mistake."""
    open_objects: list[set[bytes]] = []
    for token in _braces_and_strings(text):
        brace, key, colon = token.groups()
        if brace == b"{":
            open_objects.append(set())
        elif brace:
            open_objects.pop()
        elif colon:
            if key in open_objects[-1]:
                position = _position(text, token.start(2))
                raise StudioError(f"{position}: the key {key.decode()[:60]} is given twice.")
            open_objects[-1].add(key)


def _braces_and_strings(text: bytes) -> Iterator[re.Match[bytes]]:
    """`bytes.find` passes over a matrix many times faster than a regular expression does."""
    end = 0
    for start in heapq.merge(*(_offsets_of(mark, text) for mark in b'{}"')):
        if start >= end and (token := _TOKEN.match(text, start)):
            end = token.end()
            yield token


def _offsets_of(byte: int, text: bytes) -> Iterator[int]:
    offset = -1
    while (offset := text.find(byte, offset + 1)) >= 0:
        yield offset


def _position(text: bytes, offset: int) -> str:
    line = text.count(b"\n", 0, offset) + 1
    column = len(text[text.rfind(b"\n", 0, offset) + 1 : offset].decode(errors="ignore")) + 1
    return f"Line {line}, column {column}"


def _syntax_message(text: bytes, complaint: str) -> str:
    found = re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", complaint)
    if not found:
        end = _position(text, len(text.rstrip()))
        return f"{end}: the file ends too soon. Look for an unclosed bracket or quote."
    cause, offset = found[1], int(found[2])
    causes = (slip for starts, slip in _SLIPS if text.startswith(starts, offset))
    return f"{_position(text, offset)}: {next(causes, f'this is not valid JSON ({cause})')}."


def _reword(cause: str, place: str) -> str:
    if found := re.fullmatch(r"Expected `(.*)`, got `(.*)`", cause):
        wanted = " or ".join(_KINDS.get(kind, kind) for kind in found[1].split(" | "))
        given = {"int": "a number", "float": "a decimal number"}.get(found[2])
        return f"{place} must be {wanted}, not {given or _KINDS.get(found[2], found[2])}."
    for pattern, wording in _REWORDINGS:
        if found := re.fullmatch(pattern, cause, re.DOTALL):
            return found.expand(wording).replace("{place}", place, 1)
    return f"{place}: {cause}"
