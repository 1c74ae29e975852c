"""An empty presentation in a production's shape and colours, made from python-pptx's 4:3 template."""

import math

import pptx
from pptx.dml.color import RGBColor
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.presentation import Presentation
from pptx.util import Emu

from gdlecture.rendering.production import Production
from gdplan.look import BLACK, WHITE, contrast

HEIGHT, TEMPLATE_WIDTH, WIDESCREEN = Emu(6_858_000), Emu(9_144_000), Emu(12_192_000)
PROPERTIES = (
    b'<Properties xmlns="http://schemas.openxmlformats.org/officeDocument/2006/extended-properties">'
    b"<Application>gdlecture</Application></Properties>"
)


def blank_deck(production: Production) -> Presentation:
    deck = pptx.Presentation()
    _forget_template(deck)
    _list_notes_master(deck)
    width = HEIGHT * production.size[0] // production.size[1]
    _widen(deck, WIDESCREEN if math.isclose(width, WIDESCREEN, rel_tol=0.002) else Emu(width))  # as 854x480

    master, ground = deck.slide_master, production.background
    master.background.fill.solid()
    master.background.fill.fore_color.rgb = RGBColor(*(round(255 * channel) for channel in ground))
    if contrast(ground, WHITE) > contrast(ground, BLACK):  # text that the lecturer adds must be light
        master.element.find(qn("p:clrMap")).attrib.update({"bg1": "dk1", "tx1": "lt1", "bg2": "dk2", "tx2": "lt2"})
    return deck


def _forget_template(deck: Presentation) -> None:
    """Its author, thumbnail, printer and statistics would all be wrong here."""
    package, core = deck.part.package, deck.core_properties
    core.last_modified_by, core.comments = "gdlecture", ""
    for owner, relationship in (
        (package, RELATIONSHIP_TYPE.THUMBNAIL),
        (deck.part, RELATIONSHIP_TYPE.PRINTER_SETTINGS),
    ):
        owner.drop_rel(owner.relate_to(owner.part_related_by(relationship), relationship))
    package.part_related_by(RELATIONSHIP_TYPE.EXTENDED_PROPERTIES).blob = PROPERTIES


def _list_notes_master(deck: Presentation) -> None:
    """python-pptx leaves this out, and Keynote then refuses a deck with notes."""
    link = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    listing = f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{link}"/></p:notesMasterIdLst>'
    deck.element.find(qn("p:sldMasterIdLst")).addnext(parse_xml(listing))


def _widen(deck: Presentation, width: Emu) -> None:
    deck.slide_width = width
    del deck.element.find(qn("p:sldSz")).attrib["type"]
    for page in (deck.slide_master, *deck.slide_layouts):
        for box in page.element.xpath(".//p:spPr/a:xfrm"):
            box.x, box.cx = box.x * width // TEMPLATE_WIDTH, box.cx * width // TEMPLATE_WIDTH
    (miniature,) = deck.notes_master.element.xpath(".//p:sp[.//p:ph/@type='sldImg']//a:xfrm")
    miniature.cy = miniature.cx * HEIGHT // width
