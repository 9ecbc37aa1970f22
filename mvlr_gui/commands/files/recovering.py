"""Offering the work that a crash left behind."""

from functools import partial

from PySide6.QtCore import Qt

from engine import InputError
from mvlr_gui.commands.files.opening import Opener
from mvlr_gui.state.recovery import Orphan, Recovery
from mvlr_gui.state.workspace import Work
from mvlr_gui.study.text.numbers import counted
from mvlr_gui.window import MainWindow


def install(window: MainWindow, opener: Opener) -> None:
    lab, recovery = window.lab, Recovery(window.lab)

    def offer() -> None:
        if not recovery.orphans:
            return
        orphan, *others = recovery.orphans
        text = (
            f"MVLR Lab did not close properly. Your unsaved work on “{orphan.name}” was kept, "
            f"as it stood on {orphan.when}."
        )
        buttons = [("Recover", partial(recover, orphan)), ("Discard", partial(discard, orphan))]
        if others:
            text += f" So was {counted(len(others), 'other piece')} of work."
            buttons.append(("Next", partial(put_last, orphan)))
        lab.notify(text, "warning", *buttons)

    def put_last(orphan: Orphan) -> None:
        recovery.orphans.sort(key=lambda each: each is orphan)
        offer()

    def recover(orphan: Orphan) -> None:
        def take(work: Work) -> None:
            if orphan in recovery.orphans and opener.start(work):
                recovery.adopt(orphan, work)
            window.commands.refresh()
            offer()

        def refuse(error: InputError) -> None:
            lab.notify(str(error), "error", ("Discard", partial(discard, orphan)))

        title = f"Recovering {orphan.name}"
        lab.opening.submit(
            title, orphan.read, lambda work: opener.when_free(partial(take, work)), refuse, offer
        )

    def discard(orphan: Orphan) -> None:
        recovery.discard(orphan)
        window.commands.refresh()
        offer()

    tip = "Bring back work that was kept when MVLR Lab did not close properly"
    window.commands.add(
        "recover",
        "Reco&ver unsaved work…",
        offer,
        menu=window.menus.file,
        group=2,
        tip=tip,
        enabled=lambda: recovery.orphans,
    )
    window.closing.connect(recovery.close)
    # A file named on the command line would close the banner before anyone had read it.
    opener.opened.connect(offer, Qt.ConnectionType.SingleShotConnection)
    offer()
