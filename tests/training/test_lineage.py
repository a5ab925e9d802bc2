import random

import pytest

import nnstudio
from nnstudio import dense
from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.document.learning import running, time_travel
from nnstudio.training.lineage import Tag, name_runs
from nnstudio.training.runs import Recipe
from nnstudio.training.settings import TrainingSettings


def recipe(sizes=(2, 3, 1), activation="relu", **settings):
    return Recipe.of(dense(sizes, activation, "linear", 0), TrainingSettings(**settings))


def names(*recipes):
    return name_runs(recipes, [Tag(at + 1) for at in range(len(recipes))])


@pytest.fixture(scope="module")
def first():
    return running.train(running.train(nnstudio.load_example("iris"), epochs=3))


def test_runs_are_named_by_what_differs():
    assert names(recipe(), recipe(learning_rate=0.5)) == ["rate 0.01", "rate 0.5"]
    assert names(recipe(), recipe((2, 4, 4, 1)), recipe((2, 1))) == ["2-3-1", "2-4-4-1", "2-1"]
    assert names(recipe(), recipe(activation="tanh", optimizer="sgd"))[1] == "Tanh, SGD"
    assert names(recipe(), recipe(epochs=5), None) == ["run 1", "run 2", "run 3"]


def test_a_branch_says_where_it_left_also_after_reopening(first):
    back = time_travel.go_back_to(first, time_travel.moments_of(first)[1])
    branch = running.train(back, learning_rate=0.1)
    expected = ["rate 0.01", "rate 0.1, branched at epoch 3"]
    assert time_travel.run_names(branch) == time_travel.run_names(loads(dumps(branch))) == expected


def test_a_repeated_run_is_no_branch(first):
    again = loads(dumps(running.train(running.reset(first))))
    assert time_travel.run_names(again) == ["run 1", "run 2"]


def test_a_run_keeps_its_tag_and_shares_its_slot_with_no_other(first):
    chance, document, seen = random.Random(0), first, {}
    for _ in range(60):
        runs = time_travel.runs_of(document)
        if chance.random() < 0.5:
            document = time_travel.with_run(document, chance.randrange(len(runs)))
        else:
            moment = chance.choice(time_travel.moments_of(document))
            earlier = running.reset(document), time_travel.go_back_to(document, moment)
            document = running.train(chance.choice(earlier))
        tags = time_travel.tags_of(document)
        assert len({tag.slot for tag in tags}) == len(tags)
        for run, tag in zip(time_travel.runs_of(document), tags, strict=True):
            assert seen.setdefault(run.ending, tag) == tag
