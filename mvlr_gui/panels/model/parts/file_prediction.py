"""The steps of predicting a whole file: choose it, hear how it went, and save the result."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine import InputError
from mvlr_gui.dialogs.files import DATA_FILES, ask_open_path, ask_save_path
from mvlr_gui.files.predicting import PredictedFile, predict_file
from mvlr_gui.files.reading import Ambiguous, ReadOptions
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.model.prediction import Predictor


class FilePrediction:
    def __init__(self, parent: QWidget, lab: Lab) -> None:
        self._parent, self._lab = parent, lab
        self._reading, self._writing = lab.jobs.lane(), lab.jobs.lane()
        lab.document.replaced.connect(self._reading.cancel)

    def start(self, predictor: Predictor) -> None:
        if path := ask_open_path(self._parent, "Predict a file", "Data", DATA_FILES):
            self._read(predictor, path, ReadOptions())

    def _read(self, predictor: Predictor, path: Path, options: ReadOptions) -> None:
        def refuse(error: InputError) -> None:
            if not isinstance(error, Ambiguous):
                self._lab.notify(str(error))
                return
            read = partial(self._read, predictor, path)
            answers = [
                (text, partial(read, replace(options, **{error.option: value})))  # type: ignore[arg-type]
                for text, value in error.choices
            ]
            self._lab.notify(str(error), "warning", *answers)

        work = partial(predict_file, predictor, path, options)
        self._reading.submit(f"Predicting {path.name}", work, self._offer, refuse)

    def _offer(self, result: PredictedFile, fault: InputError | None = None) -> None:
        save = "Save…", partial(self._save, result)
        if fault:
            self._lab.notify(str(fault), "error", save)
        else:
            self._lab.notify(result.report, "warning" if result.blank_rows else "good", save)

    def _save(self, result: PredictedFile) -> None:
        # Until it is saved the offer stands, unless a refusal has to be shown in its place.
        offer = partial(self._offer, result)
        offer()
        if path := ask_save_path(self._parent, self._lab, "Save predictions", "predictions", {".csv": "CSV"}):
            saved = f"Saved “{path.name}”. {result.report}"
            work = partial(result.save, path)
            self._writing.submit(
                f"Saving {path.name}", work, lambda _: self._lab.notify(saved, "good"), offer
            )
