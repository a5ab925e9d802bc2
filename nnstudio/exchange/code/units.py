"""The part of a script that takes and gives the data's own units. It is NumPy in every style."""

from dataclasses import dataclass, field

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Dated, Derived, Feature, OneHot, Scaled
from nnstudio.data.values import OTHER
from nnstudio.document.document import Document
from nnstudio.document.learning.feeding import plain_names
from nnstudio.exchange.code.literals import INDENT, bracketed, indented, quoted
from nnstudio.exchange.code.plan import Arrays
from nnstudio.exchange.portable import scaling

_NUMBER = """\
def number(cell):
    return np.nan if cell in ("", None) else float(cell)"""
_DAYS = '''\
def days(cell):
    """From an ISO date to the days since the start of 1970."""
    if cell == "":
        return np.nan
    moment = datetime.fromisoformat(cell).replace(tzinfo=None, microsecond=0)
    return (moment - datetime(1970, 1, 1)).total_seconds() / 86400'''
_CHECK = [
    "for column, known in CATEGORIES.items():",
    f'    if case[column] not in (*known, "", {quoted(OTHER)}):',
    '        raise ValueError(f"{column} is one of {known}, not {case[column]!r}")',
]
_ROWS = "rows = np.atleast_2d(np.array(rows, dtype=object))"
_GAPS = "x[np.isnan(x)] = 0  # a gap enters as 0, which for a number is its mean"


@dataclass
class Units:
    imports: list[str] = field(default_factory=list)
    constants: list[str] = field(default_factory=list)
    arrays: Arrays = field(default_factory=dict)
    blocks: list[str] = field(default_factory=list)
    encode: list[str] = field(default_factory=list)  # the lines that make `x` from `rows`
    decode: str = ""  # follows the network's outputs


def units_of(document: Document) -> Units:
    if (encoding := document.encoding) is None:
        inputs, outputs = plain_names(document)
        return Units(
            constants=[_names("INPUTS", inputs), _names("OUTPUTS", outputs)],
            encode=["x = np.atleast_2d(np.array(rows, dtype=float))"],
        )
    units = Units(constants=[_names("INPUTS", list(encoding.input_columns))])
    units.constants.append(_names("OUTPUTS", [each.label for each in encoding.outputs]))
    if encoding.classes:
        units.constants.append(_names("CLASSES", list(encoding.classes)))
    all_numbers = all(isinstance(each, Scaled) for each in encoding.inputs)
    if all_numbers and len(encoding.inputs) == len(encoding.input_columns):
        units.arrays["input_mean"], units.arrays["input_scale"] = scaling(encoding.inputs)
        units.blocks = [_NUMBER]
        units.encode = [
            _ROWS,
            "x = np.array([[number(cell) for cell in row] for row in rows])",
            "x = (x.reshape(len(rows), len(INPUTS)) - input_mean) / input_scale",
            _GAPS,
        ]
    else:
        _encode_by_feature(units, encoding)
    means, scales = scaling(encoding.outputs)
    if means.any() or (scales != 1).any():
        units.arrays |= {"output_mean": means, "output_scale": scales}
        units.decode = " * output_scale + output_mean"
    return units


def classify(encoding: Encoding | None) -> str:
    """The function that names each row's class, if the network is a classifier."""
    if encoding is None or not encoding.classes:
        return ""
    pick = "scores.argmax()" if len(encoding.outputs) > 1 else "int(scores[0] >= 0.5)"
    return f"def classify(rows):\n    return [CLASSES[{pick}] for scores in predict(rows)]"


def _names(name: str, texts: list[str]) -> str:
    return bracketed(f"{name} = ", map(quoted, texts))


def _encode_by_feature(units: Units, encoding: Encoding) -> None:
    kinds = {type(each) for each in encoding.inputs}
    lines = ["case = dict(zip(INPUTS, row, strict=True))"]
    if kinds & {Scaled, Derived}:
        units.blocks.append(_NUMBER)
    if Dated in kinds:
        units.imports.append("from datetime import datetime")
        units.blocks.append(_DAYS)
    if OneHot in kinds:
        entries = (
            bracketed(f"{INDENT}{quoted(column)}: ", map(quoted, known), ",")
            for column, known in encoding.categories.items()
            if column in encoding.positions
        )
        units.constants.append("\n".join(["CATEGORIES = {", *entries, "}"]))
        lines += _CHECK
    lines += ["return [", *(f"{INDENT}{_expression(each)}," for each in encoding.inputs), "]"]
    docstring = '"""One number for each input neuron."""'
    units.blocks.append(f"def encode(row):\n{indented([docstring, *lines])}")
    units.encode = [_ROWS, "x = np.array([encode(row) for row in rows], dtype=float)", _GAPS]


def _expression(feature: Feature) -> str:
    cell = f"case[{quoted(feature.column)}]"
    match feature:
        case OneHot():
            return f"{cell} == {quoted(feature.category)}"
        case Derived(function="sine"):
            return f"np.sin(number({cell}))"
        case Derived(function="square"):
            return f"number({cell}) ** 2"
        case Derived():
            return f"number({cell}) * number(case[{quoted(feature.other)}])"
        case Dated() if feature.period:
            return f"np.{feature.wave}(2 * np.pi * days({cell}) / {feature.period})"
    value = f"days({cell})" if isinstance(feature, Dated) else f"number({cell})"
    if (feature.mean, feature.scale) == (0, 1):
        return value
    sign = "-" if feature.mean >= 0 else "+"
    return f"({value} {sign} {abs(feature.mean)}) / {feature.scale}"
