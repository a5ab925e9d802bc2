"""The Export menu."""

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from nnstudio.ui.actions import Command
from nnstudio.ui.commands.conditions import needs_layers
from nnstudio.ui.export.destination import export_to, saved
from nnstudio.ui.export.plots import chart_drawing, view_drawing, with_legend
from nnstudio.ui.figures.drawing import Drawing
from nnstudio.ui.results.choosing import views_for
from nnstudio.ui.training.charts import WeightCharts, loss_chart
from nnstudio.ui.widgets.background import run_in_background
from nnstudio.ui.widgets.dialogs import tell

if TYPE_CHECKING:
    from nnstudio.ui.export.code_dialog import CodeDialog
    from nnstudio.ui.export.figure_dialog import FigureDialog
    from nnstudio.ui.window import MainWindow

_LONGEST_REMARK = 100  # what the status bar can show


def export_commands(window: "MainWindow") -> list[Command]:
    editor = window.editor

    def cannot_run() -> str | None:
        return None if len(editor.network.layers) > 1 else "There is nothing to compute yet."

    has_layers = needs_layers(editor)
    return [
        Command(name, text, partial(run, window), keys, icon, why_not)
        for name, text, run, keys, icon, why_not in (
            ("export_figure", "Figure…", _figure, ("Ctrl+Shift+E",), "image-outline", has_layers),
            ("export_gif", "Animated GIF…", _animation, (), "movie-open-outline", cannot_run),
            ("export_code", "Code…", _code, (), "code-tags", cannot_run),
            ("export_onnx", "ONNX…", _onnx, (), "cube-outline", cannot_run),
        )
    ]


def _onnx(window: "MainWindow") -> None:
    from nnstudio.exchange.onnx_export import export_onnx, usage

    document = window.editor.base

    def write(path: Path) -> str | None:
        # Loading the library takes far longer than writing, and is safe to cancel.
        if not run_in_background(window, "Loading ONNX", lambda _: import_module("onnx")):
            return None
        return export_onnx(document, path)

    if message := export_to(window, window.files.suggest(".onnx"), "ONNX", write):
        whole = usage(document)
        _report(window, message, details="" if whole in message else whole)


def _code(window: "MainWindow") -> None:
    from nnstudio.ui.export.code_dialog import CodeDialog

    _run(window, CodeDialog(window, window.editor.base, window.files.suggest(".py")))


def _figure(window: "MainWindow") -> None:
    from nnstudio.ui.export.figure_dialog import FigureDialog

    _run(window, FigureDialog(window, window.editor.base, _plots(window), window.files.suggest))


def _plots(window: "MainWindow") -> dict[str, Drawing]:
    """Every plot that the document has, whether or not its tab is in front."""
    document, monitor = window.editor.base, window.training_panel.monitor
    charts = {"Loss plot": with_legend(loss_chart(document, monitor.tools.logarithmic))}
    if parts := monitor.tools.parts_plotted:
        charts["Weight plot"] = WeightCharts().of(document, parts)
    plots = {title: chart_drawing(chart) for title, chart in charts.items() if chart.lines}
    output = shown.output if (shown := window.results.plot.view) else 0
    if document.data and document.data.is_loaded:
        plots |= {kind.title: view_drawing(kind(document, output)) for kind in views_for(document)}
    return plots


def _animation(window: "MainWindow") -> None:
    from nnstudio.ui.figures.animation import forward_gif

    document = window.editor.base

    def write(path: Path) -> str | None:
        content = run_in_background(window, "Drawing the frames", partial(forward_gif, document))
        return None if content is None else saved(path, content)

    _report(window, export_to(window, window.files.suggest(".gif"), "GIF", write))


def _run(window: "MainWindow", dialog: "CodeDialog | FigureDialog") -> None:
    dialog.exec()
    dialog.deleteLater()
    _report(window, dialog.message)


def _report(window: "MainWindow", message: str | None, details: str = "") -> None:
    """A long message says how to feed the model, and must not pass by unread."""
    if message and len(message) > _LONGEST_REMARK:
        tell(window, message, "", details)
    elif message:
        window.editor.announced.emit(message)
