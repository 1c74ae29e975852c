"""The sequences of a slide's timing tree that play and pause its clip, in the form that PowerPoint writes."""

from lxml.etree import _Element as Element
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn

AT_ONCE = '<p:stCondLst><p:cond delay="0"/></p:stCondLst>'
SEQUENCE = f'<p:seq {nsdecls("p")} concurrent="1" nextAc="seek">'
MAIN_ID, CLICK_ID = 3, 8  # python-pptx uses 1 and 2, and a sequence takes five


def play_on_entry(shape: int, milliseconds: int) -> Element:
    """PowerPoint's "Start: Automatically": a play command that the slide's main sequence begins with."""
    play = _command(MAIN_ID + 2, shape, "playFrom(0.0)", preset=1, trigger="afterEffect", milliseconds=milliseconds)
    return parse_xml(f"""{SEQUENCE}
 <p:cTn id="{MAIN_ID}" dur="indefinite" nodeType="mainSeq"><p:childTnLst><p:par><p:cTn id="{MAIN_ID + 1}" fill="hold">
  <p:stCondLst>
   <p:cond delay="indefinite"/><p:cond evt="onBegin" delay="0"><p:tn val="{MAIN_ID}"/></p:cond>
  </p:stCondLst>
  {play}
 </p:cTn></p:par></p:childTnLst></p:cTn>
 <p:prevCondLst><p:cond evt="onPrev" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:prevCondLst>
 <p:nextCondLst><p:cond evt="onNext" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond></p:nextCondLst>
</p:seq>""")


def repeat(video: Element) -> None:
    """PowerPoint's "Loop until Stopped": the media's own time node repeats."""
    video.find(f"{qn('p:cMediaNode')}/{qn('p:cTn')}").set("repeatCount", "indefinite")


def pause_on_click(shape: int) -> Element:
    click = f'<p:cond evt="onClick" delay="0"><p:tgtEl><p:spTgt spid="{shape}"/></p:tgtEl></p:cond>'
    pause = _command(CLICK_ID + 2, shape, "togglePause", preset=2, trigger="clickEffect", milliseconds=1)
    return parse_xml(f"""{SEQUENCE}
 <p:cTn id="{CLICK_ID}" restart="whenNotActive" fill="hold" evtFilter="cancelBubble" nodeType="interactiveSeq">
  <p:stCondLst>{click}</p:stCondLst>
  <p:endSync evt="end" delay="0"><p:rtn val="all"/></p:endSync>
  <p:childTnLst><p:par><p:cTn id="{CLICK_ID + 1}" fill="hold">{AT_ONCE}{pause}</p:cTn></p:par></p:childTnLst>
 </p:cTn>
 <p:nextCondLst>{click}</p:nextCondLst>
</p:seq>""")


def _command(first_id: int, shape: int, command: str, *, preset: int, trigger: str, milliseconds: int) -> str:
    return f"""
<p:childTnLst><p:par><p:cTn id="{first_id}" fill="hold">{AT_ONCE}<p:childTnLst><p:par>
 <p:cTn id="{first_id + 1}" presetID="{preset}" presetClass="mediacall" presetSubtype="0" fill="hold"
  nodeType="{trigger}">{AT_ONCE}
  <p:childTnLst><p:cmd type="call" cmd="{command}"><p:cBhvr>
   <p:cTn id="{first_id + 2}" dur="{milliseconds}" fill="hold"/><p:tgtEl><p:spTgt spid="{shape}"/></p:tgtEl>
  </p:cBhvr></p:cmd></p:childTnLst>
 </p:cTn>
</p:par></p:childTnLst></p:cTn></p:par></p:childTnLst>"""
