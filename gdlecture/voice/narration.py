"""Each beat's sound: the lecturer's recording where there is one, and else the synthetic voice."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from gdlecture.media.sound import seconds_of, write_sound
from gdlecture.rendering import cache
from gdlecture.rendering.checksums import checksum
from gdlecture.voice.recordings import Recordings, beat_id, speech_in
from gdlecture.voice.speaking import SOUND_FILE, speak
from gdplan.catalogue import Clip
from gdplan.lesson.reading import Opened
from gdplan.run import Run

Sounds = dict[tuple[str, str], Path]  # by the names of the clip and the beat


def narrated(
    opened: Opened, run: Run, clips: Sequence[Clip], scratch: Path, *, cached: bool, variant: str = ""
) -> tuple[list[Clip], Sounds]:
    """The clips with each beat long enough for its sound, and the sounds, which last as `scratch` does."""
    lesson = run.lesson
    files = Recordings(opened, run, clips, variant).play() if lesson.recordings else {}
    sounds: Sounds = {}
    unrecorded = {}
    for clip in clips:
        for name, beat in clip.beats.items():
            if file := files.get(beat_id(clip, name)):
                sounds[clip.name, name] = _prepared(file, scratch, cached=cached)
            elif beat.sentence and lesson.narrate:
                unrecorded[clip.name, name] = beat.sentence
    if unrecorded:
        spoken = speak(list(unrecorded.values()), lesson.voice, lesson.pace, scratch, cached=cached)
        sounds |= {place: spoken[sentence] for place, sentence in unrecorded.items()}
    return [_timed(clip, sounds) for clip in clips], sounds


def _prepared(recording: Path, scratch: Path, *, cached: bool) -> Path:
    key = cache.fingerprint("recording", checksum(recording))
    if not (cached and (folder := cache.find(key))):
        folder = Path(mkdtemp(dir=scratch))
        write_sound(folder / SOUND_FILE, speech_in(recording))
        folder = cache.keep(key, folder) if cached else folder
    return folder / SOUND_FILE


def _timed(clip: Clip, sounds: Sounds) -> Clip:
    beats = {
        name: replace(beat, speech_seconds=seconds_of(sound)) if (sound := sounds.get((clip.name, name))) else beat
        for name, beat in clip.plan.frame.beats.items()
    }
    return replace(clip, plan=clip.plan.with_beats(beats))
