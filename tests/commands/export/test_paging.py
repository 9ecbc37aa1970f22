import shutil
import subprocess
from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image

from engine.progress import no_progress
from mvlr_gui.commands.export.paging import pdf_of


def picture(height):
    Image.new("RGB", (9, height)).save(png := BytesIO(), "PNG")
    return f'<p><img src="data:image/png;base64,{b64encode(png.getvalue()).decode()}"></p>'


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
@pytest.mark.parametrize(("above", "page"), [(20, 0), (700, 1)])
def test_a_heading_goes_to_the_next_page_only_with_its_picture(qapp, above, page):
    pdf = pdf_of(f"{picture(above)}<h2>Plots</h2>{picture(500)}", no_progress)
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout
    assert [b"Plots" in each for each in text.split(b"\f")].index(True) == page
