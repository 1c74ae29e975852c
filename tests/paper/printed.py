"""Reading a worksheet back from its PDF, as a student would."""

import re
import unicodedata

import numpy as np
import pypdf

from gdlecture.paper.sheets import SheetWriter
from gdplan.language.locales import locale_named
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run
from gdplan.worksheet.versions import worksheets_for

NUMBER = r"-?\d+(?:\.\d+)?"


def planned(source=None, **settings):
    return worksheets_for(Run.of(open_lesson(source, settings).lesson))


def pages_of(path):
    texts = (unicodedata.normalize("NFKC", page.extract_text()) for page in pypdf.PdfReader(path).pages)
    return [" ".join(text.replace("−", "-").split()) for text in texts]


def printed(folder, source=None, **settings):
    """The text of the worksheet and of the key, for each version."""
    worksheets, texts = planned(source, **settings), []
    for is_key in (False, True):
        SheetWriter(locale_named(settings.get("locale")), is_key=is_key).save(worksheets, folder / f"{is_key}.pdf")
        pages = pages_of(folder / f"{is_key}.pdf")
        each = len(pages) // len(worksheets.sheets)
        versions = (pages[first : first + each] for first in range(0, len(pages), each))
        texts.append(
            [" ".join(re.sub(r"(Worksheet|Answers)( · Version \d+)? \d$", "", p) for p in v) for v in versions]
        )
    return list(zip(*texts, strict=True))


def between(text, first, last="$"):
    return re.search(f"{first}(.*?){last}", text)[1]


def numbers(text):
    return np.array(re.findall(rf"(?<![\w.]){NUMBER}", text), dtype=float)


def values(text):
    """What stands after each equals sign."""
    return np.array(re.findall(rf"= ?({NUMBER})", text), dtype=float)


def results(text, left):
    """What each line of working that begins with `left` comes to, as printed."""
    return re.findall(rf"{left}[^=]*?= ?({NUMBER})", text)


def assert_reads(texts, true_values):
    """Each is its true value, rounded to the digits that it shows, which are three or more unless it is exact."""
    assert len(texts) == len(true_values)
    for text, value in zip(texts, true_values, strict=True):
        half_unit = 0.5 * 10.0 ** -len(text.partition(".")[2])
        assert abs(float(text) - value) <= min(half_unit, 5e-3 * abs(value)) + 1e-7, (text, value)
