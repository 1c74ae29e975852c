"""The sentences with their times, as SubRip and WebVTT."""

import html
from collections.abc import Iterator

from gdlecture.rendering.production import Production

WORD_JOINER = "\u2060"


def srt(production: Production) -> str:
    # SubRip has no escapes. An invisible character keeps players from reading a tag or an arrow.
    def literal(text: str) -> str:
        for sign, harmless in (("<", f"<{WORD_JOINER}"), ("{\\", f"{{{WORD_JOINER}\\"), ("-->", f"--{WORD_JOINER}>")):
            text = text.replace(sign, harmless)
        return text

    entries = enumerate(_entries(production, ","), 1)
    return "".join(f"{number}\n{times}\n{literal(text)}\n\n" for number, (times, text) in entries)


def vtt(production: Production) -> str:
    cues = (f"{times}\n{html.escape(text, quote=False)}\n\n" for times, text in _entries(production, "."))
    return "WEBVTT\n\n" + "".join(cues)


def _entries(production: Production, decimal: str) -> Iterator[tuple[str, str]]:
    def clock(seconds: float) -> str:
        whole, thousandths = divmod(round(seconds * 1000), 1000)
        return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{decimal}{thousandths:03}"

    for _, cue, start, end in production.timeline():
        if cue.sentence:
            yield f"{clock(start)} --> {clock(end)}", cue.sentence
