import numpy as np
import pytest

import nnstudio
from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.document.learning import fitting, running, time_travel
from nnstudio.training.runs import Run
from nnstudio.ui.training.charts import loss_chart, needs_log_scale, scaling_note
from tests.support.gui import answering, click, texts
from tests.ui.training.test_monitor import accuracy, choose, shows


@pytest.fixture(scope="module")
def runs():
    first = running.train(nnstudio.load_example("iris"), epochs=80)
    return first, running.train(running.reset(first), epochs=70, learning_rate=0.02)


def test_a_run_is_brought_back_in_one_undo_step(window, runs, qtbot):
    first, second = runs
    window.editor.open(second)

    def look_and_pick(dialog):
        qtbot.waitUntil(lambda: "…" not in texts(dialog))
        expected = {"rate 0.01", "80", "70", f"{first.progress.curve[-1, 2]:.4f}".rstrip("0")}
        assert expected | {accuracy(first), accuracy(second)} <= set(texts(dialog))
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


def test_a_reopened_run_says_why_it_cannot_come_back(window, runs, qtbot):
    window.editor.open(loads(dumps(runs[1])))
    with answering("Close") as seen:
        choose(qtbot, window.training_panel.monitor, "Compare runs")
    assert "but not its network" in seen[0]
    assert window.editor.history.undo_label is None


def test_the_scale_is_logarithmic_only_where_runs_would_lie_flat():
    def ending_at(*losses):
        return [Run(np.array([[0, 1, 1], [9, loss, loss]])) for loss in losses]

    assert needs_log_scale(ending_at(0.01, 0.02, 0.9))
    assert not needs_log_scale(ending_at(0.4, 0.6))
    assert not needs_log_scale(ending_at(0, 0))


def test_a_loss_of_scaled_targets_says_so(window, runs, tmp_path):
    path = tmp_path / "parts.csv"
    path.write_text("\n".join(["mass,cost", *(f"{n % 17 / 3},{n * 7.31}" for n in range(60))]))
    document = running.train(fitting.network_for(nnstudio.load_table(path, "cost")), epochs=2)
    window.editor.open(document)
    assert "scaled units" in loss_chart(document, False).title
    assert "in cost" in window.training_panel.monitor.readout.test_loss.toolTip()
    assert not scaling_note(runs[0])
