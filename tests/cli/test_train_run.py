import signal

import numpy as np
import pytest
from tqdm import tqdm

import nnstudio
from nnstudio.cli import main
from nnstudio.locations import resource
from nnstudio.network.parameters import flatten

IRIS = str(resource("examples", "iris.json"))


def test_ctrl_c_saves_the_epochs_that_were_finished(tmp_path, capsys, monkeypatch):
    epochs = []

    def press_after_five(bar):
        epochs.append(bar)
        if len(epochs) == 5:
            signal.raise_signal(signal.SIGINT)
            signal.raise_signal(signal.SIGINT)  # an impatient second press loses nothing

    monkeypatch.setattr(tqdm, "update", press_after_five)
    handler, out = signal.getsignal(signal.SIGINT), tmp_path / "out.json"
    with pytest.raises(SystemExit) as stopped:
        main(["train", IRIS, "--epochs", "1000", "-o", str(out)])
    assert stopped.value.code == 130
    assert f"Interrupted. Saved the weights after 5 epochs to {out}." in capsys.readouterr().err
    expected = nnstudio.train(nnstudio.load(IRIS), epochs=5)
    assert np.array_equal(flatten(nnstudio.load(out).network), flatten(expected.network))
    assert signal.getsignal(signal.SIGINT) is handler


def test_a_run_that_diverges_keeps_its_last_good_weights_and_replaces_no_file(tmp_path, capsys):
    out, taken, kept = (tmp_path / f"a{end}.json" for end in ("", "-last-good", "-last-good-2"))
    old = '{"format": "nnstudio"}'
    for path in (out, taken):
        path.write_text(old)
    options = "--hidden 4 --data iris --optimizer sgd --learning-rate 10 --l2 1"
    with pytest.raises(SystemExit) as stopped:
        main(["train", *options.split(), "-o", str(out)])
    saved = nnstudio.load(kept)
    assert stopped.value.code == 1
    assert f"after {saved.progress.epoch} epochs to {kept}" in capsys.readouterr().err
    assert out.read_text() == taken.read_text() == old
