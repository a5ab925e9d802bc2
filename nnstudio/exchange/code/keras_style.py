"""The network as a Keras 3 model, for any backend."""

from nnstudio.exchange.code.literals import indented
from nnstudio.exchange.code.plan import Body, Link, Stage, has_masks, needed, result_of

# Dense takes these by name. Its "gelu" is the exact form, where ours is the tanh form.
_BY_NAME = ("relu", "silu", "softplus", "sigmoid", "tanh", "softmax")
_CALLS = {name: f"keras.ops.{name}({{z}})" for name in _BY_NAME} | {
    "linear": "{z}",
    "leaky_relu": "keras.ops.leaky_relu({z}, {alpha})",
    "elu": "keras.ops.elu({z}, {alpha})",
    "gelu": "keras.ops.gelu({z}, approximate=True)",
    "sine": "keras.ops.sin({z})",
    "step": "step({z})",
}
_DEFINITIONS = {
    "step": (
        "def step(z):\n"
        '    return keras.ops.cast(z >= 0, "float32") + 0 * z  # 0 * z gives it a slope of 0'
    )
}
_DENSE = '''\
def dense(weights, bias=None, **options):
    """A Dense layer that starts from these values."""
    inputs, units = weights.shape
    layer = layers.Dense(units, use_bias=bias is not None, **options)
    layer.build((None, inputs))
    layer.set_weights([weights] if bias is None else [weights, bias])
    return layer'''
_HOLD = '''\
@keras.saving.register_keras_serializable()
class Hold(keras.constraints.Constraint):
    """After each training step, puts back the weights that are not trainable."""

    def __init__(self, start, trainable):
        self.start = np.array(start, "float32")
        self.trainable = np.array(trainable, bool)

    def __call__(self, kernel):
        return keras.ops.where(self.trainable, kernel, self.start)

    def get_config(self):
        return {"start": self.start.tolist(), "trainable": self.trainable.tolist()}'''
_BIAS = '''\
@keras.saving.register_keras_serializable()
class Bias(layers.Layer):
    """Adds a bias. A single number is shared by all of the layer's neurons."""

    def __init__(self, start, **options):
        super().__init__(**options)
        self.bias = self.add_weight(shape=np.shape(start), initializer="zeros")
        self.bias.assign(np.array(start, "float32"))

    def call(self, z):
        return z + self.bias

    def get_config(self):
        return {**super().get_config(), "start": self.get_weights()[0].tolist()}'''


def body(stages: list[Stage], inputs: int) -> Body:
    blocks = [_DENSE]
    if has_masks(stages):
        blocks.append(_HOLD)
    if any(map(_needs_bias_layer, stages)):
        blocks.append(_BIAS)
    lines = [
        f"x = keras.Input(shape=({inputs},))",
        *(line for stage in stages for line in _lines(stage, inputs)),
        f"return keras.Model(x, {result_of(stages)})",
    ]
    build = f"def build():\n{indented(lines)}"
    blocks = [build, *blocks, *needed(_DEFINITIONS, stages)]
    imports = ["import keras", "from keras import layers"]
    return Body(imports, blocks, "model = build()", "model.predict(x, verbose=0)")


def _needs_bias_layer(stage: Stage) -> bool:
    return stage.bias is not None and not stage.has_plain_bias


def _dense(stage: Stage, link: Link, *options: str) -> str:
    hold = [f"kernel_constraint=Hold({link.weights}, {link.mask})"] if link.mask else []
    return f"dense({', '.join([*stage.dense_arguments(link), *options, *hold])})({link.sender})"


def _lines(stage: Stage, inputs: int) -> list[str]:
    activation, z = stage.layer.activation, f"z{stage.at}"
    if len(stage.links) == 1 and not _needs_bias_layer(stage):
        if activation in _BY_NAME:
            whole = _dense(stage, stage.links[0], f'activation="{activation}"')
        else:
            whole = stage.activated(_CALLS, _dense(stage, stage.links[0]))
        return [f"{stage.result} = {whole}{stage.remark}"]
    terms = [_dense(stage, link) for link in stage.links]
    terms = terms or [f"dense(np.zeros(({inputs}, {stage.layer.size})), trainable=False)(x)"]
    lines = [f"{z} = {terms[0]}", *(f"{z} = {z} + {term}" for term in terms[1:])]
    if _needs_bias_layer(stage):
        frozen = ", trainable=False" if stage.layer.freeze_bias else ""
        lines.append(f"{z} = Bias({stage.bias}{frozen})({z})")
    return [*lines, f"{stage.result} = {stage.activated(_CALLS, z)}{stage.remark}"]
