"""One HTML file that holds its styles, fonts, modules and data, and so works offline and from a file."""

import base64
import html
import json
import posixpath
import re
import string
from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path

from gdlecture.pictures.palette import palette_css
from gdplan.assets import ASSETS
from gdplan.look import Theme

WEB = ASSETS / "web"
FONTS = {400: "Inter-Regular.otf", 600: "Inter-SemiBold.otf"}
#: What a page's modules may write by themselves, numbers in any locale among it.
OWN_CHARACTERS = string.printable + "\u00a0\u202f’×−→←·…⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
IMPORT = re.compile(r'(?<= from ")\.[^"]+(?=";)')


def write_page(
    file: Path,
    name: str,
    *,
    theme: Theme,
    styles: Sequence[str],
    data: object,
    slots: Mapping[str, str],
    characters: str = "",
) -> None:
    """The page in that folder of assets/web, whose main.js reads `data` from the element of that id.

    `slots` are texts for {{title}} and the like. The fonts are cut down to what these show, and to `characters`.
    """
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    fonts = _font_faces(OWN_CHARACTERS + characters + "".join({*text, *"".join(slots.values())}))
    sheets = "".join((WEB / sheet).read_text("utf-8") for sheet in styles)
    escaped = text.replace("<", r"\u003c")  # no text can end the script element
    head = (
        f"<style>\n{fonts}:root {{ {palette_css(theme)} }}\n{sheets}</style>\n"
        f'<script type="application/json" id="data">{escaped}</script>\n'
        f'<script type="importmap">{json.dumps({"imports": _modules(f"{name}/main.js")})}</script>\n'
        f'<script type="module">import "{name}/main.js";</script>'
    )
    values = {slot: html.escape(value) for slot, value in slots.items()} | {"head": head}
    body = (WEB / name / "body.html").read_text("utf-8")
    template = (WEB / "page.html").read_text("utf-8").replace("{{body}}", body)
    file.write_text(re.sub(r"\{\{(\w+)\}\}", lambda slot: values[slot[1]], template), "utf-8", errors="replace")


def _modules(entry: str) -> dict[str, str]:
    """An import map of it and all that it imports: a page opened from a file may not load modules from files."""
    addresses, waiting = {}, [entry]
    while waiting:
        if (name := waiting.pop()) not in addresses:
            source, imported = _with_mapped_imports(name)
            addresses[name] = _data_address("text/javascript", source.encode())
            waiting += imported
    return addresses


def _with_mapped_imports(name: str) -> tuple[str, list[str]]:
    source = (WEB / name).read_text("utf-8")
    mapped = {path: posixpath.normpath(f"{name}/../{path}") for path in IMPORT.findall(source)}
    return IMPORT.sub(lambda path: mapped[path[0]], source), list(mapped.values())


def _font_faces(characters: str) -> str:
    return "".join(
        f'@font-face {{ font-family: Inter; font-weight: {weight}; src: url("{_font(file, characters)}"); }}\n'
        for weight, file in FONTS.items()
    )


def _font(file: str, characters: str) -> str:
    from fontTools import subset, ttLib

    cutter = subset.Subsetter(subset.Options(layout_features=["kern", "tnum"], name_IDs=["*"]))
    cutter.populate(text=characters)
    with ttLib.TTFont(ASSETS / "fonts" / file, recalcBBoxes=False, recalcTimestamp=False) as font:
        cutter.subset(font)
        font.flavor = "woff"
        font.save(packed := BytesIO())
    return _data_address("font/woff", packed.getvalue())


def _data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
