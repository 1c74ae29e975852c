"""The bundled fonts, kept apart from any of the same name that the machine has."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

import typst
from fontTools.ttLib import TTFont

from gdplan.assets import ASSETS

FOLDER, FAMILY = ASSETS / "fonts", "Inter"
OWN_FAMILY = "Gdlecture Sans"
FAMILY_RECORDS = (1, 16)  # of a font's name table


def compiler_for(content: str) -> tuple[typst.Compiler, str]:
    """With the family to ask it for. The machine's fonts only fill in what ours lack, such as Chinese."""
    fonts, family = _fonts_for(content)
    return _shared_compiler(fonts), family


def own_compiler_for(content: str) -> tuple[typst.Compiler, str]:
    """The same for a thread, since a compiler sets one document at a time."""
    fonts, family = _fonts_for(content)
    return typst.Compiler(font_paths=fonts), family


def is_bundled(content: str) -> bool:
    return content.isascii() or _characters().issuperset(map(ord, content))


def _fonts_for(content: str) -> tuple[typst.Fonts, str]:
    return (_bundled(), FAMILY) if is_bundled(content) else (_with_installed(), OWN_FAMILY)


@cache
def _shared_compiler(fonts: typst.Fonts) -> typst.Compiler:
    return typst.Compiler(font_paths=fonts)


@cache
def _characters() -> frozenset[int]:
    with TTFont(FOLDER / "Inter-Regular.otf", lazy=True) as font:
        return frozenset(font.getBestCmap())


@cache
def _bundled() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False, font_paths=[str(FOLDER)])


@cache
def _with_installed() -> typst.Fonts:
    """Typst prefers an installed font to ours of the same name, so here ours go by another."""
    folder = Path(tempfile.mkdtemp(prefix="gdlecture-fonts-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for file in FOLDER.glob("*.otf"):
        with TTFont(file, recalcBBoxes=False) as font:
            for record in font["name"].names:
                if record.nameID in FAMILY_RECORDS:
                    record.string = OWN_FAMILY
            font.save(folder / file.name)
    return typst.Fonts(include_system_fonts=True, font_paths=[str(folder)])
