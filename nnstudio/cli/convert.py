"""`nnstudio convert`"""

from pathlib import Path

import click
from click.core import ParameterSource

from nnstudio.cli.common import PATH
from nnstudio.cli.printing import print_lines, progress_bar
from nnstudio.document.document import Document
from nnstudio.document.overwriting import check_not_over
from nnstudio.exchange.code import STYLES, export_script
from nnstudio.exchange.opening import open_network
from nnstudio.files import write_atomically

_FIGURES = (".svg", ".png", ".pdf", ".tex")
_SUFFIXES = (".json", ".onnx", ".py", *_FIGURES, ".gif")
_OPTION_APPLIES_TO = {
    "style": (".py",),
    "scale": (".png",),
    "transparent": (".png",),
    "no_values": _FIGURES,
}


@click.command()
@click.argument("source", type=PATH)
@click.argument("destination", type=PATH)
@click.option(
    "--style", type=click.Choice(list(STYLES)), default="numpy", help=".py: the library to use."
)
@click.option(
    "--scale",
    type=click.FloatRange(0.1, 16),
    default=2,
    help=".png: pixels for each pixel of the canvas. The default is 2.",
)
@click.option("--transparent", is_flag=True, help=".png: no background.")
@click.option("--no-values", is_flag=True, help="Figures: leave the numbers out.")
def convert(
    source: Path, destination: Path, style: str, scale: float, transparent: bool, no_values: bool
) -> None:
    """Write a .json or .onnx network in the format that DESTINATION's extension names.

    \b
    .json .onnx           the network
    .py                   a script that defines predict(rows)
    .svg .png .pdf .tex   the diagram
    .gif                  the forward pass, animated
    """
    suffix = destination.suffix.lower()
    _check_options(suffix)
    check_not_over(destination, source, "the file being converted")
    document = open_network(source)
    message = f"Saved {destination}"
    if suffix == ".json":
        document.save(destination)
    elif suffix == ".onnx":
        from nnstudio.exchange.onnx_export import export_onnx

        message = export_onnx(document, destination)
    elif suffix == ".py":
        message = export_script(document, destination, style)
    else:
        write_atomically(destination, _draw(document, suffix, scale, transparent, not no_values))
    print_lines(*message.splitlines())


def _check_options(suffix: str) -> None:
    if suffix not in _SUFFIXES:
        raise click.UsageError(f"End DESTINATION with one of {', '.join(_SUFFIXES)}.")
    context = click.get_current_context()
    for name, suffixes in _OPTION_APPLIES_TO.items():
        if context.get_parameter_source(name) != ParameterSource.DEFAULT and suffix not in suffixes:
            option = name.replace("_", "-")
            raise click.UsageError(f"--{option} goes with {', '.join(suffixes)}, not {suffix}.")


def _draw(document: Document, suffix: str, scale: float, transparent: bool, values: bool) -> bytes:
    # Imported here, so that the other formats need no Qt.
    from nnstudio.ui.figures.animation import forward_gif
    from nnstudio.ui.figures.diagram import diagram_drawing
    from nnstudio.ui.figures.formats import figure_file
    from nnstudio.ui.figures.headless import ensure_application

    ensure_application()
    if suffix != ".gif":
        return figure_file(diagram_drawing(document, values=values), suffix, scale, transparent)
    with progress_bar() as report:
        return forward_gif(document, report)
