"""The way to a new formula feature, from the Edit menu and from the list of features."""

from PySide6.QtWidgets import QLineEdit

from mvlr_gui.window import MainWindow


def install(window: MainWindow) -> None:
    def add_formula() -> None:
        window.enlarger.restore()
        window.lab.document.show(tab="model", model_page="features")
        if field := window.pages["model"].findChild(QLineEdit, "formula"):
            field.setFocus()

    tip = "Make a feature such as width*depth or sqrt(size)"
    menu, keys = window.menus.edit, ["Ctrl+Shift+F"]
    action = window.commands.add(
        "add_formula", "Add a &formula…", add_formula, menu=menu, group=5, keys=keys, tip=tip
    )
    window.controls.formula.clicked.connect(action.trigger)
