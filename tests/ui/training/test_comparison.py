import json

import numpy as np
import pytest
from PySide6.QtWidgets import QGraphicsTextItem

import nnstudio
from nnstudio.document.file_format import kept_runs
from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.document.learning import fitting, jobs, running, time_travel
from nnstudio.network.reshaping import resize_layer
from nnstudio.training.runs import Run
from nnstudio.ui.training.charts import loss_chart, needs_log_scale, scaling_note
from nnstudio.ui.training.comparison import Comparison
from nnstudio.ui.training.readout import loss_column, score_text
from tests.support.gui import answering, click, texts
from tests.ui.training.test_monitor import choose, shows


@pytest.fixture(scope="module")
def runs():
    first = running.train(nnstudio.load_example("iris"), epochs=80)
    return first, running.train(running.reset(first), epochs=70, learning_rate=0.02)


def test_a_run_is_brought_back_in_one_undo_step(window, runs, qtbot):
    first, second = runs
    window.editor.open(second)

    def look_and_pick(dialog):
        qtbot.waitUntil(lambda: "…" not in texts(dialog))
        expected = {"rate 0.01", "80", "70", f"{first.progress.curve[-1, 2]:.4f}"}
        scores = {f"accuracy {jobs.score(each).value:.1%}" for each in runs}
        assert expected | scores <= set(texts(dialog))
        assert dialog.plot.height() > 300
        assert dialog.plot.chart.logarithmic
        click(dialog, "Logarithmic loss")
        assert not dialog.plot.chart.logarithmic
        assert not dialog.buttons[1].isEnabled()
        click(dialog, "Use this network: rate 0.01")

    with answering(look_and_pick):
        choose(qtbot, window.training_panel.monitor, "Compare runs")
    assert shows(window, first)
    assert len(time_travel.runs_of(window.editor.document)) == 2
    window.editor.undo()
    assert shows(window, second)


def test_a_reopened_run_is_scored_and_comes_back(window, runs, qtbot):
    window.editor.open(loads(dumps(runs[1])))

    def look_and_pick(dialog):
        qtbot.waitUntil(lambda: "…" not in texts(dialog))
        scores = {f"accuracy {jobs.score(each).value:.1%}" for each in runs}
        assert scores <= set(texts(dialog))
        assert dialog.buttons[1].text() == "In use"
        click(dialog, "Use this network: rate 0.01")

    with answering(look_and_pick):
        choose(qtbot, window.training_panel.monitor, "Compare runs")
    assert shows(window, runs[0])


def test_a_run_without_a_network_says_so_and_does_not_stretch_the_buttons(window, runs, qtbot):
    tree = json.loads(dumps(runs[1]))
    del tree["progress"]["runs"][0]["ending"]
    qtbot.addWidget(dialog := Comparison(loads(json.dumps(tree).encode()), window))
    dialog.show()
    assert any("but not its network" in text for text in texts(dialog))
    assert dialog.buttons[1].width() == dialog.buttons[1].sizeHint().width()
    dialog.reject()


def test_a_run_that_a_file_has_no_room_for_is_named(window, runs, qtbot, monkeypatch):
    monkeypatch.setattr(kept_runs, "MAX_FILE_WEIGHTS", 2 * runs[0].network.weight_count)
    warning = "saving leaves out the network of “rate 0.01”"
    window.editor.open(jobs.with_settings(runs[1], epochs=1))
    with answering("Close") as seen:
        choose(qtbot, window.training_panel.monitor, "Compare runs")
    assert warning in seen[0]
    with qtbot.waitSignal(window.editor.announced, timeout=30_000) as announced:
        window.training.toggle()
    assert warning in announced.args[0]


def test_the_scale_is_logarithmic_only_where_runs_would_lie_flat():
    def ending_at(*losses):
        return [Run(np.array([[0, 1, 1], [9, loss, loss]])) for loss in losses]

    assert needs_log_scale(ending_at(0.01, 0.02, 0.9))
    assert not needs_log_scale(ending_at(0.4, 0.6))
    assert not needs_log_scale(ending_at(0, 0))


def test_a_run_keeps_its_colour_and_its_row_when_it_is_brought_back(window, runs, qtbot):
    def look(document):
        window.editor.open(document)
        chart = window.training_panel.monitor.plot.chart
        colours = {line.epochs[-1]: line.colour for line in chart.earlier + chart.lines}
        qtbot.addWidget(dialog := Comparison(document, window))
        dialog.show()
        rows = [text for text in texts(dialog) if text.startswith("rate")]
        dialog.reject()
        return colours, chart.legend, rows

    before = look(runs[1])
    assert before[0] == {80: "accent", 70: "negative"}
    assert before[2] == ["rate 0.01", "rate 0.02"]
    assert look(time_travel.with_run(runs[1], 0)) == before


def test_the_small_plot_is_logarithmic_for_flat_runs_until_the_user_chooses(window, runs, qtbot):
    monitor = window.training_panel.monitor
    for document, logarithmic in zip(runs, (False, True), strict=True):
        window.editor.open(document)
        assert monitor.plot.chart.logarithmic is logarithmic
    choose(qtbot, monitor, "Logarithmic")
    assert not monitor.plot.chart.logarithmic


def test_a_column_of_losses_has_one_form():
    assert loss_column([0.051, 0.0468, np.nan, 12]) == ["0.0510", "0.0468", "", "12.0000"]
    assert loss_column([0.051, 0.00002]) == ["5.10e−2", "2.00e−5"]
    assert loss_column([120, 35.25e2]) == ["120.0", "3525.0"]


@pytest.fixture
def regression(tmp_path):
    path = tmp_path / "parts.csv"
    path.write_text("\n".join(["mass,cost", *(f"{n % 17 / 3},{n * 7310.3}" for n in range(60))]))
    return running.train(fitting.network_for(nnstudio.load_table(path, "cost")), epochs=2)


def test_a_loss_of_scaled_targets_says_so(window, runs, regression):
    window.editor.open(regression)
    assert "scaled units" in loss_chart(regression, False).title
    factor = round(regression.encoding.outputs[0].scale, -3)
    tip = window.training_panel.monitor.readout.test_loss.toolTip()
    assert f"about {factor:,.0f} in cost" in tip
    assert not scaling_note(runs[0])


def test_the_small_plot_has_room_for_its_longest_title(window, regression):
    window.editor.open(running.train(running.reset(regression)))
    items = window.training_panel.monitor.plot.scene().items()
    captions = [each.toPlainText() for each in items if isinstance(each, QGraphicsTextItem)]
    assert "Mean squared error · scaled units · test dashed" in captions


def test_a_regression_has_three_decimals_and_never_speaks_of_accuracy(regression, monkeypatch):
    misfit = regression.with_network(resize_layer(regression.network, 0, 3))
    assert score_text(misfit)[0] == "no score"
    monkeypatch.setattr(jobs.Assessment, "score", lambda _: jobs.Score(0.95, False, True, 12))
    assert score_text(regression)[0] == "R² 0.950"
