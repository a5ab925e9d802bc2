"""The diagram: its geometry, its drawing and the gestures that edit it."""
