"""The formulas of the forward pass in symbols, as each notation writes them."""

from nnstudio.explain.formula import Atom, Fraction, Run, Sum, Term
from nnstudio.explain.symbols import Symbols
from nnstudio.network.naming import Notation

_EVERY_SENDER = Atom("Σ", sub="j")


def sum_rule(symbols: Symbols, layer: int, index: int | None) -> Term:
    network, notation = symbols.names.network, symbols.names.notation
    sources = [connection.source for connection in network.incoming(layer)]
    terms: list[Term]
    if notation is Notation.BY_HAND and index is not None:
        terms = list(dict.fromkeys(Atom("Σ w·a" if each else "Σ w·x") for each in sources))
    elif notation is Notation.BY_HAND:
        terms = [Run.of(symbols.matrix(each, layer), "·", symbols.a(each)) for each in sources]
    elif notation is Notation.ROW_VECTOR and index is None:
        terms = [Run.of(symbols.a(each), " ", symbols.matrix(each, layer)) for each in sources]
    else:
        terms = [_products(symbols, each, layer, index) for each in sources]
    if (kind := network.layers[layer].bias_kind) != "none":
        own = symbols.b(layer) if kind == "shared" else _general(symbols, "b", layer, index)
        terms.append(Atom("bias") if symbols.is_by_hand else own)
    return Run.of(_general(symbols, "z", layer, index), " = ", Sum(tuple(terms) or (Atom("0"),)))


def activation_rule(symbols: Symbols, layer: int, index: int | None) -> Term:
    function = symbols.names.network.layers[layer].function
    z, a = (_general(symbols, letter, layer, index) for letter in "za")
    lead = Run.of(a, " = ")
    if symbols.names.notation is Notation.INDEXED:
        lead = Run.of(lead, "g(", z, ")", " = ")
    if function.name == "softmax":
        if symbols.is_by_hand:
            return Run.of(lead, Fraction(Atom("exp(z)"), Atom("Σ exp(z)")))
        every = Run.of(_EVERY_SENDER, " exp(", symbols.indexed("z", "j", layer), ")")
        return Run.of(lead, Fraction(Run.of("exp(", z, ")"), every))
    first, *others = function.definition.split("z")
    return Run.of(lead, first, *(Run.of(z, text) for text in others))


def _products(symbols: Symbols, source: int, layer: int, index: int | None) -> Term:
    ends = "jk" if index is None else f"j{',' if index >= 9 else ''}{index + 1}"
    weight, value = symbols.indexed("w", ends, layer, source), symbols.indexed("a", "j", source)
    is_row = symbols.names.notation is Notation.ROW_VECTOR
    return Run.of(_EVERY_SENDER, " ", *((value, " ", weight) if is_row else (weight, " ", value)))


def _general(symbols: Symbols, letter: str, layer: int, index: int | None) -> Atom:
    """The letter for one neuron, or for any neuron of the layer."""
    if symbols.is_by_hand:
        return Atom(letter)
    any_neuron = "k" if symbols.names.notation is Notation.INDEXED else ""
    return symbols.indexed(letter, any_neuron if index is None else str(index + 1), layer)
