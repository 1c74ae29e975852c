"""The sentences as short timed cues, in SubRip and WebVTT."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from gdlecture.media.line_breaking import LINE, subtitle_blocks
from gdlecture.media.sound import seconds_of
from gdlecture.rendering.production import Cue, Production
from gdplan.plan import SPEECH_LEAD

LONGEST_SECONDS = 7
WORD_JOINER = "\u2060"
#: Where a player would begin to read a tag, an entity, a line break or a cue's arrow.
SUBRIP_MARKUP = re.compile(r"(?<=[<{\\])|(?<=&)(?=#?\w+;)|(?<=--)(?=>)")


class Subtitle(NamedTuple):
    start: float
    end: float
    text: str  # one or two lines


def srt(production: Production) -> str:
    # SubRip has no escapes, so an invisible character breaks up whatever looks like markup.
    return "".join(
        f"{number}\n{_times(each, ',')}\n{SUBRIP_MARKUP.sub(WORD_JOINER, each.text)}\n\n"
        for number, each in enumerate(subtitles(production), 1)
    )


def vtt(production: Production) -> str:
    cues = (f"{_times(each, '.')}\n{html.escape(each.text, quote=False)}\n\n" for each in subtitles(production))
    return "WEBVTT\n\n" + "".join(cues)


def subtitles(production: Production) -> list[Subtitle]:
    return [each for _, cue, start, end in production.timeline() for each in _of_beat(cue, start, end)]


def _of_beat(cue: Cue, start: float, end: float) -> Iterator[Subtitle]:
    """Each block's share of the time is its share of the characters: of the speech, or else of the beat."""
    spoken = seconds_of(cue.speech) if cue.speech else 0
    most = int(len(cue.sentence) * (LONGEST_SECONDS - SPEECH_LEAD) / spoken) if spoken else 2 * LINE
    blocks = ["\n".join(lines) for lines in subtitle_blocks(cue.sentence, most)]
    if not blocks:
        return
    per_character = min((spoken or end - start) / sum(map(len, blocks)), LONGEST_SECONDS / max(map(len, blocks)))
    reached = start + SPEECH_LEAD if spoken else start
    for number, text in enumerate(blocks, 1):
        reached += per_character * len(text)
        until = min(end if number == len(blocks) else reached, start + LONGEST_SECONDS)
        yield Subtitle(start, until, text)
        start = until


def _times(subtitle: Subtitle, decimal: str) -> str:
    def clock(seconds: float) -> str:
        whole, thousandths = divmod(round(seconds * 1000), 1000)
        return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{decimal}{thousandths:03}"

    return f"{clock(subtitle.start)} --> {clock(subtitle.end)}"
