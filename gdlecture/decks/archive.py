"""A .pptx as its parts. Those not replaced are copied byte for byte, which python-pptx does not do."""

import posixpath
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import IO
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from lxml import etree
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn

PRESENTATION, CONTENT_TYPES = "ppt/presentation.xml", "[Content_Types].xml"
STRICT_NAMESPACE = "http://purl.oclc.org/ooxml/presentationml/main"
NEW_POSTER = "ppt/media/poster{}.png"
ALREADY_COMPRESSED = (".mp4", ".webm", ".gif", ".png")


@dataclass(frozen=True)
class Placement:
    """A picture or a video on a slide."""

    slide_number: int
    slide: str
    index: int  # among the slide's pictures
    content: str  # the part that holds the video, or else the picture

    def picture_in(self, slide: etree._Element) -> etree._Element:
        return list(slide.iter("{*}pic"))[self.index]


class DeckArchive:
    def __init__(self, file: IO[bytes]) -> None:
        self._zip = ZipFile(file)
        self._parts = dict.fromkeys(self._zip.namelist())  # an ordered set
        self._replaced: dict[str, bytes] = {}

    def open(self, part: str) -> IO[bytes]:
        return BytesIO(self._replaced[part]) if part in self._replaced else self._zip.open(part)

    def replace(self, part: str, content: bytes) -> None:
        self._parts[part], self._replaced[part] = None, content

    def xml(self, part: str) -> etree._Element:
        with self.open(part) as file:
            return etree.parse(file, etree.XMLParser(resolve_entities=False)).getroot()

    @contextmanager
    def editing(self, part: str) -> Iterator[etree._Element]:
        """The part keeps its very bytes unless its tree is changed."""
        root = self.xml(part)
        before = etree.tostring(root)
        yield root
        if etree.tostring(root) != before:
            self.replace(part, etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True))

    def related(self, part: str, relationship: str) -> str | None:
        """`part` is "" for the package itself."""
        return next(iter(self._targets(part, relationship).values()), None)

    @property
    def is_strict(self) -> bool:
        return bool(etree.QName(self.xml(PRESENTATION)).namespace == STRICT_NAMESPACE)

    def save(self, path: Path) -> None:
        with ZipFile(path, "w") as copy:
            for part in self._parts:
                entry = ZipInfo(part)
                entry.compress_type = ZIP_STORED if part.endswith(ALREADY_COMPRESSED) else ZIP_DEFLATED
                with self.open(part) as source, copy.open(entry, "w") as target:
                    shutil.copyfileobj(source, target)

    def placements(self) -> list[Placement]:
        """In the order of the slides, within groups too. Files that are only linked are left out."""
        found, slides = [], self._targets(PRESENTATION)
        for number, entry in enumerate(self.xml(PRESENTATION).iterfind("{*}sldIdLst/{*}sldId"), 1):
            slide = slides[entry.get(qn("r:id"))]
            targets = self._targets(slide)
            for index, picture in enumerate(self.xml(slide).iter("{*}pic")):
                holders = list(picture.iter("{*}videoFile", "{*}media")) or picture.iter("{*}blip")
                links = (each.get(qn(kind)) for each in holders for kind in ("r:embed", "r:link"))
                contents = dict.fromkeys(targets[link] for link in links if link in targets)
                found += [Placement(number, slide, index, content) for content in contents]
        return found

    def picture(self, placement: Placement) -> bytes | None:
        """A still, or a video's poster."""
        blip = placement.picture_in(self.xml(placement.slide)).find(".//{*}blip")
        if blip is None or not (part := self._targets(placement.slide).get(blip.get(qn("r:embed")))):
            return None
        with self.open(part) as file:
            return file.read()

    def set_picture(self, placement: Placement, png: bytes) -> None:
        with self.editing(placement.slide) as slide:
            blip = placement.picture_in(slide).find(".//{*}blip")
            if blip is None:
                return
            link = blip.get(qn("r:embed"), "")
            old = self._targets(placement.slide).get(link, "")
            # Equal images are stored once, so this one may be another clip's poster too, or a plain picture.
            own_link = slide.xpath("count(//@*[. = $id])", id=link) == 1
            own_part = own_link and self._uses(old) == 1
            if own_part and old.endswith(".png"):
                self.replace(old, png)
                return
            blip.set(qn("r:embed"), self._add_png(placement.slide, png))
        if own_link:
            self._remove(_rels(placement.slide), "Id", link)
        if own_part:
            del self._parts[old]
            self._remove(CONTENT_TYPES, "PartName", f"/{old}")

    def _add_png(self, slide: str, png: bytes) -> str:
        """Returns the id by which the slide knows it."""
        number = next(each for each in count(1) if NEW_POSTER.format(each) not in self._parts)
        part, link = NEW_POSTER.format(number), f"rIdPoster{number}"
        self.replace(part, png)
        self._append(CONTENT_TYPES, "Override", PartName=f"/{part}", ContentType="image/png")
        target = posixpath.relpath(part, posixpath.dirname(slide))
        self._append(_rels(slide), "Relationship", Id=link, Type=RELATIONSHIP_TYPE.IMAGE, Target=target)
        return link

    def _uses(self, target: str) -> int:
        return sum(list(self._targets(part).values()).count(target) for part in self._parts)

    def _targets(self, part: str, relationship: str | None = None) -> dict[str, str]:
        """The parts that this one refers to, by id."""
        if _rels(part) not in self._parts:
            return {}
        folder = posixpath.dirname(f"/{part}")
        paths = {
            each.get("Id"): posixpath.normpath(posixpath.join(folder, unquote(each.get("Target", ""))))[1:]
            for each in self.xml(_rels(part)).iterfind("{*}Relationship")
            if each.get("TargetMode") != "External" and relationship in (None, each.get("Type"))
        }
        return {link: path for link, path in paths.items() if path in self._parts}

    def _append(self, part: str, tag: str, **attributes: str) -> None:
        with self.editing(part) as root:
            etree.SubElement(root, etree.QName(etree.QName(root).namespace, tag), attributes)

    def _remove(self, part: str, attribute: str, value: str) -> None:
        with self.editing(part) as root:
            root[:] = [entry for entry in root if entry.get(attribute) != value]


def _rels(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")
