from nnstudio.document.examples import load_example
from tests.support.at_rest import census, check_views
from tests.support.roaming import RoamingMonkey


def test_random_use_of_every_feature_leaves_no_stale_view_and_nothing_behind(window, tmp_path):
    window.editor.open(load_example("xor"))
    for tabs in (window.tabs, window.side_tabs, window.training_panel):
        for at in reversed(range(tabs.count())):  # a panel is filled when it is first shown
            tabs.setCurrentIndex(at)
    before = census(window)
    with RoamingMonkey(window, 1, tmp_path).at_large() as monkey:
        try:
            for _ in range(3):
                for _ in range(50):
                    monkey.act()
                check_views(window)
        except Exception as fault:
            fault.add_note(f"Gesture {len(monkey.log)}, the last of {monkey.log[-8:]}")
            raise
    assert len({entry.split()[0] for entry in monkey.log}) >= 20
    window.editor.open(load_example("xor"))
    after = census(window)
    # The manual, threads and the worker are made on first use, and then kept.
    allowed = {"widgets": 90, "objects": 200, "timers": 10, "threads": 6, "processes": 1}
    assert not {name for name in allowed if after[name] - before[name] > allowed[name]}
