import numpy as np
import pytest

import nnstudio
from nnstudio import Edge, edits, reshaping, value_of
from nnstudio.cli import main
from nnstudio.document.learning import jobs, running
from nnstudio.network.parameters import flatten
from nnstudio.ui.editor import on_network
from nnstudio.ui.training.controller import FLAT_OUT


def epoch(editor):
    return editor.document.progress.epoch if editor.document.progress else 0


@pytest.fixture
def mid_run(editor, controller, until):
    editor.open(jobs.with_settings(editor.document, epochs=10**6))
    controller.toggle()
    until(lambda: epoch(editor) > 5)


def test_a_run_with_a_pause_equals_python_and_is_one_undo_step(editor, controller, until, qtbot):
    start = editor.document
    controller.one_epoch()
    controller.one_epoch()
    until(lambda: epoch(editor) == 2)
    qtbot.wait(80)
    assert (epoch(editor), controller.active, controller.running) == (2, True, False)
    controller.toggle()
    until(lambda: not controller.active)
    expected = nnstudio.train(start)
    assert np.array_equal(flatten(editor.network), flatten(expected.network))
    assert np.array_equal(editor.document.progress.curve, expected.progress.curve)
    editor.undo()
    assert editor.document is start
    assert not controller.can_reset


@pytest.mark.parametrize("pace", [100, FLAT_OUT])
def test_any_pace_stops_where_the_command_line_does(editor, controller, until, tmp_path, pace):
    start = jobs.with_settings(editor.document, dropout=0.2, l1=0.001, patience=10)
    path = str(tmp_path / "run.json")
    start.save(path)
    main(["train", path, "-o", path])
    expected = nnstudio.load(path)
    editor.open(start)
    controller.set_pace(pace)
    controller.one_epoch()
    until(lambda: epoch(editor) == 1)
    controller.toggle()
    until(lambda: epoch(editor) > 3)
    if controller.active:
        controller.toggle()
        controller.toggle()
    until(lambda: not controller.active)
    assert np.array_equal(flatten(editor.network), flatten(expected.network))
    assert np.array_equal(editor.document.progress.curve, expected.progress.curve)
    assert "has not improved" in controller.outcome
    assert controller.outcome == running.run(start).stopped
    assert (controller.failure, controller.diverged) == ("", False)


def test_a_flat_out_run_pauses_and_resumes(editor, controller, until, mid_run):
    controller.set_pace(FLAT_OUT)
    until(lambda: epoch(editor) > 500)
    controller.toggle()
    until(lambda: not controller._frames.isActive())
    paused = epoch(editor)
    controller.one_epoch()
    until(lambda: not controller._frames.isActive())
    assert epoch(editor) == paused + 1
    controller.stop()
    assert (controller.active, epoch(editor)) == (False, paused + 1)


def test_divergence_is_told_apart_and_goes_with_reset(editor, controller, until):
    editor.open(jobs.with_settings(editor.document, optimizer="sgd", learning_rate=1e200))
    controller.toggle()
    until(lambda: not controller.active)
    assert controller.diverged
    assert controller.outcome == controller.failure != ""
    controller.reset()
    assert (controller.outcome, controller.diverged) == ("", False)


def test_an_edit_in_mid_run_is_kept(editor, controller, until, mid_run):
    edge = Edge(0, 1, 0, 0)
    editor.apply("Delete", on_network(lambda old: edits.remove_edges(old, [edge])))
    editor.apply("Grow", on_network(lambda old: reshaping.resize_layer(old, 1, 7, 0)))
    edited = editor.document
    until(lambda: epoch(editor) > edited.progress.epoch)
    assert controller.running
    assert (editor.network.sizes, value_of(editor.network, edge)) == ((4, 7, 3), None)
    editor.undo()
    assert editor.document is edited
    assert not controller.active


def test_a_setting_applies_in_mid_run(editor, until, mid_run):
    editor.apply("Set", lambda old: jobs.with_settings(old, learning_rate=1e-300))
    before = editor.document
    until(lambda: epoch(editor) > before.progress.epoch)
    np.testing.assert_allclose(flatten(editor.network), flatten(before.network), atol=1e-200)


def test_a_cancelled_preview_leaves_no_mark(editor, until, mid_run):
    edge, now = Edge(0, 1, 0, 0), epoch(editor)
    editor.preview(on_network(lambda old: edits.set_value(old, edge, 500)))
    until(lambda: epoch(editor) > now)
    assert value_of(editor.network, edge) == 500
    editor.preview(None)
    assert abs(value_of(editor.network, edge)) < 100


def test_opening_a_file_ends_the_run(editor, controller, qtbot, mid_run):
    other = nnstudio.load_example("xor")
    editor.open(other)
    qtbot.wait(100)
    assert editor.document is other
    assert not controller.active


def test_breaking_the_network_stops_with_the_reason(editor, controller, until, mid_run):
    editor.apply("Cut", on_network(lambda old: edits.disconnect(old, 1, 2)))
    until(lambda: not controller.active)
    assert "Nothing leaves" in controller.failure
    assert not controller.diverged


def test_a_lost_worker_is_reported_and_replaced(editor, controller, until, mid_run):
    controller._link.worker.process.kill()
    until(lambda: not controller.active)
    assert "ended unexpectedly" in controller.failure
    now = epoch(editor)
    controller.one_epoch()
    until(lambda: epoch(editor) == now + 1)
