"""The forward pass in plain NumPy."""

from nnstudio.exchange.code.literals import indented
from nnstudio.exchange.code.plan import Body, Link, Stage, needed, result_of
from nnstudio.network.activations import GELU_CUBIC

_DEFINITIONS = {
    "relu": "def relu(z):\n    return np.maximum(z, 0)",
    "leaky_relu": "def leaky_relu(z, alpha):\n    return np.where(z > 0, z, alpha * z)",
    "elu": "def elu(z, alpha):\n    return np.where(z > 0, z, alpha * np.expm1(np.minimum(z, 0)))",
    "gelu": (
        "def gelu(z):\n"
        f"    return 0.5 * z * (1 + np.tanh(np.sqrt(2 / np.pi) * (z + {GELU_CUBIC} * z**3)))"
    ),
    "silu": "def silu(z):\n    return z * np.exp(-np.logaddexp(0, -z))  # z * sigmoid(z)",
    "softplus": "def softplus(z):\n    return np.logaddexp(0, z)  # log(1 + exp(z))",
    "sigmoid": (
        "def sigmoid(z):\n"
        "    return np.exp(-np.logaddexp(0, -z))  # 1 / (1 + exp(-z)), without overflow"
    ),
    "step": "def step(z):\n    return np.where(z >= 0, 1.0, 0.0)",
    "softmax": (
        "def softmax(z):\n"
        "    e = np.exp(z - z.max(axis=1, keepdims=True))  # the shift prevents overflow\n"
        "    return e / e.sum(axis=1, keepdims=True)"
    ),
}
_CALLS = {name: name + "({z})" for name in _DEFINITIONS} | {
    "linear": "{z}",
    "leaky_relu": "leaky_relu({z}, {alpha})",
    "elu": "elu({z}, {alpha})",
    "tanh": "np.tanh({z})",
    "sine": "np.sin({z})",
}


def body(stages: list[Stage], inputs: int) -> Body:
    links = [link for stage in stages for link in stage.links]
    starts = [
        f"{link.weights}_start = {link.weights}.copy()" for link in links if _has_frozen_edges(link)
    ]
    starts += [
        f"{stage.bias}.flags.writeable = False  # frozen"
        for stage in stages
        if stage.bias and stage.layer.freeze_bias
    ]
    lines = [
        f'"""From inputs shaped (rows, {inputs}) to the last layer\'s activations."""',
        *map(_line, stages),
        f"return {result_of(stages)}",
    ]
    forward = f"def forward(x):\n{indented(lines)}"
    return Body([], [forward, *needed(_DEFINITIONS, stages)], "\n".join(starts), "forward(x)")


def _has_frozen_edges(link: Link) -> bool:
    return link.connection.frozen_count > 0


def _line(stage: Stage) -> str:
    terms = [f"{link.sender} @ {_matrix(link)}" for link in stage.links]
    terms = terms or [f"np.zeros((len(x), {stage.layer.size}))"]
    z = " + ".join([*terms, stage.bias] if stage.bias else terms)
    return f"{stage.result} = {stage.activated(_CALLS, z)}{stage.remark}"


def _matrix(link: Link) -> str:
    if _has_frozen_edges(link):
        return f"np.where({link.mask}, {link.weights}, {link.weights}_start)"
    return f"({link.weights} * {link.mask})" if link.mask else link.weights
