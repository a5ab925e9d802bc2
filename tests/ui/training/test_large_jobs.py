import numpy as np

from nnstudio.data.source import DataSource
from nnstudio.document import learning, results
from nnstudio.ui.training.jobs import Jobs


def test_rows_are_handed_over_once_for_each_data_set():
    jobs, document = Jobs(), learning.network_for("iris")
    jobs.prepare(document)
    assert len(jobs.hand_over(document).train) == 120
    edited = jobs.hand_over(learning.with_settings(document, learning_rate=0.5))
    assert (len(edited.train), edited.settings.learning_rate) == (0, 0.5)
    halved = learning.with_data(document, document.data.changed(test_fraction=0.4))
    assert len(jobs.hand_over(halved).train) == 90


def test_a_large_job_says_that_its_loss_is_sampled_and_ends_fresh(window, until):
    document = learning.network_for(DataSource("digits"), (512, 256))
    window.editor.open(learning.with_settings(document, epochs=2))
    window.side_tabs.setCurrentWidget(window.results)
    window.training.toggle()
    until(lambda: not window.training.active)
    trained, plot = window.editor.document, window.results.plot
    readout, score = window.training_panel.monitor.readout, learning.score(trained)
    until(lambda: readout.score.text() == f"accuracy {100 * score.value:.1f}%")
    assert readout.train_loss.text().startswith("train ≈")
    assert "1,000 of the" in readout.train_loss.toolTip()
    until(lambda: plot.view and plot.view.document.network is trained.network)
    expected = results.confusion(trained.network, results.rows_of(trained))
    assert np.array_equal(plot.view._confusion.counts, expected.counts)
