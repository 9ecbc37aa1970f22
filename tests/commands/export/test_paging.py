import shutil
import subprocess

import pytest

from engine.progress import no_progress
from mvlr_gui.commands.export.paging import pdf_of


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
@pytest.mark.parametrize(("above", "page"), [(20, 0), (700, 1)])
def test_a_heading_goes_to_the_next_page_only_with_its_picture(qapp, above, page):
    html = f'<p><img width="9" height="{above}"></p><h2>Plots</h2><p><img width="9" height="500"></p>'
    pdf = pdf_of(html, no_progress)
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout
    assert [b"Plots" in each for each in text.split(b"\f")].index(True) == page
