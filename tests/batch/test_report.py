import io
import re
from base64 import b64decode
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from PIL import Image

from tests.commands import run
from tests.samples import DEAD_END, SHOT

ODD = "in/<img src=x onerror=alert(1)> #1 & $more?.txt"


def test_the_report_has_plans_first_with_thumbnails_and_links_that_work(put):
    put("in/a.png", data=SHOT.read_bytes())
    put("in/b.txt", data=DEAD_END.encode())
    put("in/c.png", data=b"")
    put(ODD)
    for _ in "first run", "all up to date":
        assert run("solve", "in", "--report", "pages/report.html").exit_code == 1
        page = Path("pages/report.html").read_text("utf-8")
        names = [unescape(name) for name in re.findall("<h2>([^<]*)</h2>", page)]
        assert names == [ODD, "in/a.png", "in/b.txt", "in/c.png"]
        assert re.findall("<b>(.*?)</b>", page) == ["solved", "solved", "unsolvable", "failed"]
        plans = re.findall('href="([^"#?]*)">Plan', page)
        assert [Path("pages", unquote(link)).is_file() for link in plans] == [True] * 3
        thumbnails = re.findall('base64,(.*?)"', page)
        assert [Image.open(io.BytesIO(b64decode(data))).format for data in thumbnails] == ["JPEG"] * 3


def test_a_report_that_cannot_be_written_is_an_error(put):
    put("a.txt")
    result = run("solve", "a.txt", "--no-image", "--report", "a.txt/report.html")
    assert result.exit_code == 1
    assert "cannot write a.txt/report.html" in result.stderr


def test_an_earlier_report_is_not_told_as_left_out(put):
    put("in/a.txt")
    run("solve", "in", "--no-image", "--report", "in/report.html")
    assert "report.html" not in run("solve", "in", "--no-image").stdout
