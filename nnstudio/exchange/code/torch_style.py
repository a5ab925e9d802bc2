"""The network as a PyTorch module."""

from nnstudio.exchange.code.literals import indented
from nnstudio.exchange.code.plan import Body, Stage, has_masks, needed, result_of

_CALLS = {
    "linear": "{z}",
    "relu": "torch.relu({z})",
    "leaky_relu": "nn.functional.leaky_relu({z}, {alpha})",
    "elu": "nn.functional.elu({z}, {alpha})",
    "gelu": 'nn.functional.gelu({z}, approximate="tanh")',
    "silu": "nn.functional.silu({z})",
    "softplus": "nn.functional.softplus({z})",
    "sigmoid": "torch.sigmoid({z})",
    "tanh": "torch.tanh({z})",
    "sine": "torch.sin({z})",
    "step": "step({z})",
    "softmax": "torch.softmax({z}, dim=1)",
}
_DEFINITIONS = {
    "step": "def step(z):\n    return (z >= 0).float() + 0 * z  # 0 * z gives it a slope of 0"
}
_TENSOR = "def tensor(values):\n    return torch.tensor(values, dtype=torch.float32)"
_LINEAR = '''\
def linear(weights, bias=None):
    """An nn.Linear that starts from these values. PyTorch keeps its weights transposed."""
    layer = nn.Linear(*weights.shape, bias=bias is not None)
    layer.weight = nn.Parameter(tensor(weights.T.copy()))
    if bias is not None:
        layer.bias = nn.Parameter(tensor(bias))
    return layer'''
_HOLD = '''\
class Hold(nn.Module):
    """Keeps each weight that is not trainable as it starts, whatever the optimizer does."""

    def __init__(self, weights, trainable):
        super().__init__()
        self.register_buffer("start", tensor(weights.T))
        self.register_buffer("trainable", torch.tensor(trainable.T))

    def forward(self, weight):
        return torch.where(self.trainable, weight, self.start)'''


def body(stages: list[Stage], inputs: int) -> Body:
    parts = ["super().__init__()", *(line for stage in stages for line in _parts(stage))]
    steps = [*map(_step, stages), f"return {result_of(stages)}"]
    network = (
        f'class Network(nn.Module):\n    """Takes tensors shaped (rows, {inputs})."""\n\n'
        f"    def __init__(self):\n{indented(parts, 2)}\n\n"
        f"    def forward(self, x):\n{indented(steps, 2)}"
    )
    imports, blocks = ["import torch", "from torch import nn"], [network, _TENSOR, _LINEAR]
    if has_masks(stages):
        imports.append("from torch.nn.utils.parametrize import register_parametrization")
        blocks.append(_HOLD)
    blocks += needed(_DEFINITIONS, stages)
    return Body(imports, blocks, "model = Network()", "model(tensor(x)).detach().numpy()")


def _parts(stage: Stage) -> list[str]:
    lines = []
    for link in stage.links:
        name = f"self.linear{link.suffix}"
        lines.append(f"{name} = linear({', '.join(stage.dense_arguments(link))})")
        if link.mask:
            hold = f"Hold({link.weights}, {link.mask})"
            lines.append(f'register_parametrization({name}, "weight", {hold})')
    if stage.bias and not stage.has_plain_bias:
        frozen = ", requires_grad=False" if stage.layer.freeze_bias else ""
        lines.append(f"self.bias{stage.at} = nn.Parameter(tensor({stage.bias}){frozen})")
    return lines


def _step(stage: Stage) -> str:
    terms = [f"self.linear{link.suffix}({link.sender})" for link in stage.links]
    terms = terms or [f"x.new_zeros(len(x), {stage.layer.size})"]
    if stage.bias and not stage.has_plain_bias:
        terms.append(f"self.bias{stage.at}")
    return f"{stage.result} = {stage.activated(_CALLS, ' + '.join(terms))}{stage.remark}"
