"""Asking who the student is."""

from dataclasses import replace

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from mvlr_gui.study.lessons.coursework.cover import Cover
from mvlr_gui.widgets.text import button, column, described, label, row

LONGEST = 200


def ask_identity(parent: QWidget, title: str, cover: Cover, verb: str) -> Cover | None:
    """An ID that has already picked the rows cannot be changed."""
    dialog = QDialog(parent)
    dialog.setObjectName("identity")
    dialog.setWindowTitle("Your ID and name")
    student_id = described(QLineEdit(cover.student_id, maxLength=LONGEST), "student_id", "Student ID", "")
    name = described(QLineEdit(cover.student_name, maxLength=LONGEST), "student_name", "Name", "")
    name.setPlaceholderText("optional")
    student_id.setEnabled(not (cover.sample_rows and cover.student_id))
    go_on = button(verb, "accept_identity", "", dialog.accept)
    go_on.setDefault(True)
    go_on.setEnabled(bool(cover.student_id))
    student_id.textChanged.connect(lambda text: go_on.setEnabled(bool(text.strip())))
    fields = QFormLayout()
    fields.addRow("Student &ID", student_id)
    fields.addRow("&Name", name)
    words = "They name the file that you hand in."
    if cover.sample_rows:
        words += (
            f" Your ID also picks your {cover.sample_rows:,} rows of the data, and cannot be changed later."
        )
    parts = column(
        label(title, wrap=True, heading=True),
        fields,
        label(words, wrap=True, muted=True),
        row(None, go_on, button("Cancel", "cancel_identity", "", dialog.reject)),
        margin=14,
    )
    parts.setSpacing(12)
    dialog.setLayout(parts)
    dialog.setMinimumWidth(26 * dialog.fontMetrics().height())
    is_accepted = dialog.exec()
    dialog.deleteLater()
    named = replace(cover, student_id=student_id.text().strip(), student_name=name.text().strip())
    return named if is_accepted else None
