"""Small playgrounds, and a reader for what one holds."""

import base64
import json
import re
import zlib
from unittest import mock

import gdlecture
from gdlecture.formats.playground import contents

ROWS = [(3, 7.5), (1, 2), (4, 8), (2, 5.5), (0, 1)]


def playground(folder, lesson=None, *, starts=3, **settings):
    """With few starts, since a whole one takes seconds."""
    with mock.patch.multiple(contents, USUAL_WORK=0, FEWEST_STARTS=starts):
        gdlecture.render(lesson, **settings, format="playground", out=folder / "out")
    return folder / "out" / "playground.html"


def table(file, header="x,y", rows=ROWS):
    file.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]), "utf-8")
    return file


def held_in(page):
    """Its data, with `runs` by start, optimiser and rate."""
    data = json.loads(re.search('id="data">(.*?)</script>', page.read_text("utf-8"))[1])
    choices = [(menu["name"], rate) for menu in data["menus"] for rate in menu["rates"]]
    starts = [json.loads(zlib.decompress(base64.b64decode(packed))) for packed in data["starts"]]
    return data | {"runs": [dict(zip(choices, runs, strict=True)) for runs in starts]}
