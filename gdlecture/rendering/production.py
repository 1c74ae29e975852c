"""A finished render, as every output format sees it. No format draws the scenes again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from pathlib import Path

from gdlecture.rendering.cache import Take
from gdplan.catalogue import Clip
from gdplan.language.phrases import Phrase, plain
from gdplan.look import Colour, Look, Role
from gdplan.run import Run


class Drawn(IntEnum):
    """How much of a lecture is drawn. Each includes the one before."""

    NOTHING = auto()
    STILLS = auto()
    VIDEO = auto()


@dataclass(frozen=True)
class Cue:
    """One beat. It starts on a keyframe and ends at rest."""

    name: str
    sentence: str
    first: int  # frame of its shot's video
    frames: int
    still: Path  # its last frame, as a lossless PNG
    speech: Path | None  # a mono 16-bit WAV
    asks: bool = False
    phrase: Phrase = ()  # the sentence, with its maths


@dataclass(frozen=True)
class Bridge:
    """What takes the place of a shot's first frames where it follows another."""

    after: str  # that shot's name
    video: Path
    frames: int


@dataclass(frozen=True)
class Shot:
    """A scene, or a run of its beats."""

    name: str  # the clip's: safe in a file name
    choice: str  # what `--scene` takes to draw it again
    title: str
    video: Path  # silent H.264; absent where only stills were drawn
    cues: tuple[Cue, ...]
    bridge: Bridge | None = None

    @property
    def frames(self) -> int:
        return sum(cue.frames for cue in self.cues)

    def beat(self, cue: Cue) -> "Shot":
        return replace(self, choice=f"{self.choice.partition(':')[0]}:{cue.name}", cues=(cue,), bridge=None)


@dataclass(frozen=True)
class Production:
    lesson_name: str
    title: str
    shots: tuple[Shot, ...]  # none where nothing was drawn
    size: tuple[int, int]
    fps: int
    background: Colour
    captions: bool  # whether the sentences are drawn in the picture
    flags: str = "{}"  # as JSON: what was given on top of the lesson's file, private or not
    source: Run | None = None
    loop: bool = False  # whether a deck's clips repeat
    only_recordings: bool = False  # whether a beat without one is silent

    @property
    def run(self) -> Run:
        """The descent that it shows, with its lesson."""
        assert self.source
        return self.source

    @classmethod
    def of(
        cls,
        lesson_name: str,
        title: str,
        run: Run,
        clips: Sequence[Clip],
        takes: Sequence[Take],
        speech: Mapping[tuple[str, str], Path],
        bridges: Mapping[str, Take],
    ) -> "Production":
        """`speech` has the sound files, by the names of the clip and the beat."""

        def shot(clip: Clip, take: Take) -> Shot:
            frame = clip.plan.frame
            sentences = {name: plain(beat.sentence) for name, beat in frame.beats.items()}
            cues = tuple(
                Cue(
                    name,
                    sentences[name],
                    first,
                    count,
                    take.still(name),
                    speech.get((clip.name, name)),
                    frame.beats[name].asks,
                    frame.beats[name].sentence,
                )
                for name, first, count in take.beats
            )
            way_in = bridges.get(clip.name)
            bridge = Bridge(clips[clips.index(clip) - 1].name, way_in.video, take.opening_frames) if way_in else None
            return Shot(clip.name, clip.choice, plain(frame.title), take.video, cues, bridge)

        look = Look.of(run.lesson)
        shots = tuple(shot(clip, take) for clip, take in zip(clips, takes, strict=True))
        return cls(
            lesson_name,
            title,
            shots,
            look.size,
            look.fps,
            look.theme[Role.BACKGROUND],
            look.captions,
            source=run,
            loop=run.lesson.loop,
            only_recordings=bool(run.lesson.recordings) and not run.lesson.narrate,
        )

    def milliseconds(self, shots: Sequence[Shot]) -> int:
        return round(1000 * sum(shot.frames for shot in shots) / self.fps)

    def timeline(self, shots: Sequence[Shot] | None = None) -> list[tuple[Shot, Cue, float, float]]:
        """Each cue with its start and end in seconds, as the shots (by default all) play one after another."""
        entries, frame = [], 0
        for shot in shots or self.shots:
            for cue in shot.cues:
                entries.append((shot, cue, frame / self.fps, (frame + cue.frames) / self.fps))
                frame += cue.frames
        return entries
