from nnstudio.ui.widgets.fields import Choice


def test_a_narrow_choice_tells_apart_names_that_begin_alike(qtbot):
    choice = Choice("Output", enumerate(["temperature at its max", "temperature at its min"]))
    qtbot.addWidget(choice)
    choice.setFixedWidth(100)
    choice.show()
    first = choice.grab().toImage()
    choice.show_value(1)
    assert choice.grab().toImage() != first
    assert choice.currentText() == "temperature at its min"
