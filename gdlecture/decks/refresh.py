"""A copy of a lecturer's own deck, with one lesson's clips in it drawn again."""

import json
import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

from lxml.etree import XMLSyntaxError

from gdcore.errors import InputError
from gdlecture.console import notify
from gdlecture.decks.archive import DeckArchive, Placement
from gdlecture.decks.recognition import Recognised, recognise
from gdlecture.media.animated_gif import write_gif
from gdlecture.media.decoding import opening_png
from gdlecture.media.movie import write_movie, write_webm
from gdlecture.media.stamp import Stamp
from gdlecture.rendering import cache
from gdlecture.rendering.folder import OutputFolder
from gdlecture.rendering.naming import default_folder, mark_owner
from gdlecture.rendering.pipeline import Options, produce
from gdlecture.rendering.production import Production
from gdlecture.rendering.protection import Protection, input_files
from gdplan.catalogue import SCENES, plan_clips
from gdplan.language.named_values import own_scenes
from gdplan.lesson.reading import UNPORTABLE, Opened, open_lesson, without_displaced
from gdplan.lesson.settings import Lesson
from gdplan.look import Look
from gdplan.run import Run

Found = Mapping[Recognised, Sequence[Placement]]
Rendition = tuple[tuple[int, int], int, bool]  # resolution, fps and narrate


def refresh_deck(deck: Path, opened: Opened, options: Options) -> list[str]:
    """Returns the lines to print."""
    with _opened_deck(deck, opened.name) as (archive, found), cache.workspace() as scratch:
        copy = _copy_path(deck, opened, options)
        folder = OutputFolder(copy.parent, Protection([deck, *input_files(opened)], options.force))
        folder.claim([copy.name])
        if not options.out:
            mark_owner(folder.path, opened)
        # Variants of one lesson, such as three learning rates, stay the variants that they were.
        lessons = {flags: _variant(opened, flags) for flags in {clip.mark.flags for clip in found}}
        runs = {flags: Run.of(variant.lesson) for flags, variant in lessons.items()}
        possible, lines = {flags: _possible_choices(run, found) for flags, run in runs.items()}, []
        batches: dict[tuple[str, Rendition], dict[Recognised, Sequence[Placement]]] = defaultdict(dict)
        for clip, placements in found.items():
            where, flags = _described(clip, placements), clip.mark.flags
            if gone := [choice for choice in clip.mark.scene if choice not in possible[flags]]:
                lines.append(f"Left {where} as it is: with these settings there is no {', '.join(gone)}.")
            else:
                kept = [
                    f"{name} = {value}"
                    for name, value in lessons[flags].overrides.items()
                    if name not in opened.overrides
                ]
                lines.append(f"Refreshed {where}" + f", keeping its {', '.join(kept)}" * bool(kept))
                batches[flags, _rendition(clip, opened.lesson)][clip] = placements
        for number, ((flags, (size, fps, narrate)), batch) in enumerate(batches.items()):
            choices = [choice for clip in batch for choice in _choices(clip.mark)]
            run = _with(runs[flags], scene=choices, resolution=size, fps=fps, narrate=narrate)
            (work := scratch / str(number)).mkdir()
            production, problems = produce(lessons[flags], run, plan_clips(run), work, options)
            _replace_clips(archive, batch, production, work / "clip")
            for problem in problems:
                notify(f"Layout problem in {problem}")
        archive.save(scratch / "deck")
        folder.publish({copy.name: scratch / "deck"})
    cache.trim()
    return [*lines, "Notes and other text are as they were: check any numbers in them.", "", str(copy)]


@contextmanager
def _opened_deck(deck: Path, lesson_name: str) -> Iterator[tuple[DeckArchive, Found]]:
    """The deck, and where each of the lesson's clips is in it."""
    try:
        file = deck.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {deck}: {error.strerror}.") from None
    with file:
        found: dict[Recognised, list[Placement]] = defaultdict(list)
        try:
            archive = DeckArchive(file)
            for placement in archive.placements():
                with archive.open(placement.content) as content:
                    if clip := recognise(placement.content, content):
                        found[clip].append(placement)
        except (BadZipFile, KeyError, RuntimeError, XMLSyntaxError, zlib.error):
            raise InputError(f"{deck} is not a PowerPoint deck. Save it as .pptx, without a password.") from None
        ours = {clip: placements for clip, placements in found.items() if clip.mark.gdlecture == lesson_name}
        if not ours:
            others = ", ".join(sorted({repr(clip.mark.gdlecture) for clip in found}))
            way_out = f"Its clips are from {others}." if others else "Insert a clip's MP4, rather than a link."
            raise InputError(f"{deck} holds no clips of the lesson {lesson_name!r}. {way_out}")
        yield archive, ours


def _copy_path(deck: Path, opened: Opened, options: Options) -> Path:
    out = options.out or default_folder(opened)
    suffix = deck.suffix or ".pptx"
    names_the_copy = options.out and out.suffix.lower() in (".pptx", suffix.lower()) and not out.is_dir()
    return out if names_the_copy else out / f"{deck.stem}-refreshed{suffix}"


def _variant(opened: Opened, flags: str) -> Opened:
    """The lesson, with the flags that a clip was rendered with, and those given now on top."""
    try:
        own = {name: value for name, value in json.loads(flags).items() if name not in UNPORTABLE}
    except (ValueError, AttributeError):
        own = {}
    # A deck never chooses which file is read.
    if (data := own.pop("data", None)) and "data" not in opened.overrides:
        raise InputError(f"These clips were rendered with --data {data}. Give that again.")
    return open_lesson(opened.file, without_displaced(own, opened.overrides) | dict(opened.overrides))


def _with(run: Run, **settings: object) -> Run:
    return replace(run, lesson=run.lesson.model_copy(update=settings))


def _choices(mark: Stamp) -> Sequence[str]:
    """What to draw. A cut beat is cut again, so that it still meets its neighbours."""
    return [mark.scene[0].partition(":")[0]] if mark.cut else mark.scene


def _possible_choices(run: Run, found: Found) -> set[str]:
    """The deck's scenes and their beats, as they are now: a run that diverges has no zoom, for one."""
    scenes = {choice.partition(":")[0] for clip in found for choice in clip.mark.scene} & {*SCENES, *own_scenes(run)}
    clips = plan_clips(_with(run, scene=sorted(scenes)))
    return scenes | {f"{clip.choice}:{beat}" for clip in clips for beat in clip.beats}


def _rendition(clip: Recognised, lesson: Lesson) -> Rendition:
    """The clip's own, except where the lesson says otherwise. Its shape stays, since its frame does."""
    look, said = Look.of(lesson), lesson.model_fields_set
    fits = math.isclose(look.size[0] / look.size[1], clip.size[0] / clip.size[1], rel_tol=0.005)
    return (
        look.size if fits and said & {"quality", "resolution"} else clip.size,
        look.fps if said & {"quality", "fps"} else clip.fps,
        lesson.narrate if "narrate" in said else clip.has_sound,
    )


def _replace_clips(archive: DeckArchive, found: Found, production: Production, draft: Path) -> None:
    drawn = {shot.choice: shot for shot in production.shots}
    for clip, placements in found.items():
        shots = [drawn[choice] for choice in _choices(clip.mark)]
        if clip.mark.cut:
            (cue,) = (cue for cue in shots[0].cues if (shots[0].beat(cue).choice,) == clip.mark.scene)
            poster, shots = opening_png(shots[0], cue), [shots[0].beat(cue)]
        else:
            poster = shots[0].cues[-1].still.read_bytes()
        if clip.kind == "mp4":
            write_movie(draft, production, shots, whole_lecture=clip.whole_lecture)
        else:
            (write_gif if clip.kind == "gif" else write_webm)(draft, production, shots[0])
        for placement in placements:
            archive.replace(placement.content, draft.read_bytes())
            if clip.kind != "gif":
                archive.set_poster(placement, poster)


def _described(clip: Recognised, placements: Sequence[Placement]) -> str:
    slides = list(dict.fromkeys(str(each.slide_number) for each in placements))
    name = "the whole lecture" if len(clip.mark.scene) > 1 else clip.mark.scene[0]
    return f"{name} on slide{'s' * (len(slides) > 1)} {', '.join(slides)}"
