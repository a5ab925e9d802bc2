import threading

import numpy as np

from nnstudio.data.source import DataSource
from nnstudio.document.evaluation import results
from nnstudio.document.learning import checkup, fitting, running
from nnstudio.document.learning import jobs as learning_jobs
from nnstudio.document.learning.jobs import with_settings
from nnstudio.ui.diagnosis import bar
from nnstudio.ui.training.jobs import Jobs
from nnstudio.ui.training.readout import Readout, score_text


def test_rows_are_handed_over_once_for_each_data_set():
    jobs, document = Jobs(), fitting.network_for("iris")
    jobs.prepare(document)
    assert len(jobs.hand_over(document).train) == 120
    edited = jobs.hand_over(with_settings(document, learning_rate=0.5))
    assert (len(edited.train), edited.settings.learning_rate) == (0, 0.5)
    halved = fitting.with_data(document, document.data.changed(test_fraction=0.4))
    assert len(jobs.hand_over(halved).train) == 90


def test_a_large_job_says_that_its_loss_is_sampled_and_ends_fresh(window, until):
    document = fitting.network_for(DataSource("digits"), (512, 256))
    window.editor.open(with_settings(document, epochs=2))
    window.side_tabs.setCurrentWidget(window.results)
    window.training.toggle()
    until(lambda: not window.training.active)
    trained, plot = window.editor.document, window.results.plot
    readout, score = window.training_panel.monitor.readout, learning_jobs.score(trained)
    until(lambda: readout.score.text() == f"accuracy {100 * score.value:.1f}%")
    assert readout.train_loss.text().startswith("train ≈")
    assert "1,000 of the" in readout.train_loss.toolTip()
    until(lambda: plot.view and plot.view.document.network is trained.network)
    expected = results.confusion(trained.network, results.rows_of(trained))
    assert np.array_equal(plot.view._confusion.counts, expected.counts)


def test_a_score_is_grey_while_it_lags(qtbot, until):
    first = fitting.network_for(DataSource("digits"), (512, 256))
    second = running.train(first, epochs=1)
    qtbot.addWidget(readout := Readout())
    readout.show_epoch(first, (2, 2), may_lag=True)
    until(lambda: readout.score.text() == score_text(first)[0])
    readout.show_epoch(second, (1, 1), may_lag=True)
    assert readout.score.property("role") == "muted"
    assert "earlier epoch" in readout.score.toolTip()
    until(lambda: readout.score.text() == score_text(second)[0])
    assert not readout.score.property("role")


def test_a_large_run_is_diagnosed_off_the_windows_thread(window, until, monkeypatch):
    threads = []

    def examine(*arguments, **options):
        threads.append(threading.current_thread())
        return checkup.examine(*arguments, **options)

    window.editor.open(fitting.network_for(DataSource("digits"), (512, 256)))
    monkeypatch.setattr(bar, "examine", examine)
    window.training.toggle()
    until(lambda: len(threads) > 1)
    window.training.stop()
    assert threading.main_thread() not in threads
