"""Published answers for the worked examples. Each example's description credits its source.

A case has `input` and every later layer's `activations`. The backpropagation case also has one
gradient step: `target`, `loss_name`, `learning_rate`, `loss` and `new_weights`.
"""

import json
from pathlib import Path

TOLERANCE = 1e-8
ANSWERS = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
FORWARD_CASES = [(example, case) for example, cases in ANSWERS.items() for case in cases]
