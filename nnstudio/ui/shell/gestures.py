"""What the pointer and the canvas's own keys do. These have no menu entry to describe them."""

GESTURES = (
    ("Add a neuron or a layer", "Drag it from the palette"),
    ("Move in the picture", "Drag a neuron, or a layer’s frame"),
    ("Move without snapping", "Hold Alt while dragging"),
    ("Move a neuron to another layer", "Drop it on that layer"),
    ("Reorder layers", "Drop a layer on a gap"),
    ("Draw an edge", "Drag from a neuron’s rim"),
    ("Type a number or a name", "Enter, or double-click it"),
    ("Change a weight or a bias live", "Drag its label sideways"),
    ("Change the selected weights or biases by 0.1", "+  or  −"),
    ("Select several", "Drag on the canvas, or Shift + click"),
    ("Select the neighbouring neuron", "Arrow keys"),
    ("Extend the selection", "Shift + arrow keys"),
    ("Go through the selected neuron’s edges", "E  or  Shift+E"),
    ("Select the neuron’s layer", "L"),
    ("Nudge the selection", "Alt + arrow keys"),
    ("Nudge the selection by 10", "Alt + Shift + arrow keys"),
    ("Pan", "Middle-drag, Space + drag, or scroll"),
    ("Zoom at the pointer", "Ctrl + wheel, or pinch"),
    ("Cancel, deselect, leave presenting or stepping", "Esc"),
)
