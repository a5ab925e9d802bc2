import json
import random

import pytest

import nnstudio
from nnstudio import dense
from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.document.learning import running, time_travel
from nnstudio.errors import StudioError
from nnstudio.network.edits import set_activation
from nnstudio.network.reshaping import resize_layer
from nnstudio.training.lineage import Tag, name_runs
from nnstudio.training.runs import Recipe
from nnstudio.training.settings import TrainingSettings
from tests.robustness.mutations import FIXTURES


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
        assert time_travel.tags_of(loads(dumps(document))) == tags
        for run, tag in zip(time_travel.runs_of(document), tags, strict=True):
            assert seen.setdefault(run.ending, tag) == tag


def test_numbers_outlast_a_file_also_between_two_runs(first):
    swapped = running.reset(time_travel.with_run(running.train(running.reset(first)), 0))
    opened = loads(dumps(swapped))
    assert dumps(opened) == dumps(swapped)
    assert time_travel.run_names(running.train(opened)) == ["run 2", "run 1", "run 3"]


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        ([{"number": 1}], "tags must have 2 entries"),
        ([{"number": 1}, {"number": 7}], r"tags\[1\].number .* colour of run 1"),
        ([{"number": 0}, {"number": 2}], r"tags\[0\].number"),
        ([{"number": 1}, {"number": 2, "branch_epoch": 99}], "past the end"),
    ],
)
def test_tags_that_cannot_be_are_refused(first, tags, message):
    tree = json.loads(dumps(running.train(running.reset(first))))
    assert "tags" not in tree["progress"]
    tree["progress"]["tags"] = tags
    with pytest.raises(StudioError, match=message):
        loads(json.dumps(tree).encode())


def grown(document, *sizes):
    for size in sizes:
        document = running.train(document.with_network(resize_layer(document.network, 1, size, 0)))
    return document


@pytest.mark.parametrize(
    ("sizes", "name"),
    [
        ([8, 8], "4-5-3 → 4-8-3"),
        ([6, 8], "4-5-3 → 4-6-3 → 4-8-3"),
        ([6, 7, 8], "4-5-3 → … → 4-8-3"),
    ],
)
def test_a_run_is_named_by_the_shapes_that_it_went_through(first, sizes, name):
    both = running.train(running.reset(grown(first, *sizes)))
    assert time_travel.run_names(both) == [name, "4-8-3"]
    assert time_travel.run_names(loads(dumps(both))) == [name, "4-8-3"]


def test_a_changed_activation_is_named_too_and_the_run_can_come_back_from_a_file(first):
    changed = running.train(first.with_network(set_activation(first.network, 1, "tanh")))
    both = running.train(running.reset(loads(dumps(changed))))
    assert time_travel.run_names(time_travel.with_run(both, 0)) == ["Tanh", "ReLU → Tanh"]


def test_a_branch_forgets_the_shapes_that_came_after_it(first):
    document = grown(first, 6, 8)
    moment = next(each for each in time_travel.moments_of(document) if each.epoch == 9)
    back = time_travel.go_back_to(document, moment)
    for branch in (back, running.train(back)):
        assert time_travel.run_names(branch)[1] == "4-5-3 → 4-6-3, branched at epoch 9"


def test_a_version_1_file_gives_its_runs_their_numbers_and_shapes():
    document = nnstudio.load(FIXTURES / "compared.json")
    assert time_travel.tags_of(document) == (Tag(9, 4, 5), Tag(4))
    assert document.progress.recipe.traits()["sizes"] == "2-3-1 → 2-1"
