"""A copy of a lecturer's own deck, with one lesson's clips in it drawn again."""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from zipfile import BadZipFile

from lxml.etree import XMLSyntaxError

from gdcore.errors import InputError
from gdlecture.cli.flags import flag_words
from gdlecture.console import notify
from gdlecture.decks.archive import DeckArchive, Placement
from gdlecture.decks.recognition import Recognised, may_be_still, recognise
from gdlecture.decks.renewal import Renewal
from gdlecture.decks.variants import as_flags, variants
from gdlecture.media.stamp import Stamp, text_digest
from gdlecture.rendering import cache
from gdlecture.rendering.clip_flags import DATA
from gdlecture.rendering.folder import OutputFolder
from gdlecture.rendering.naming import default_folder, mark_owner
from gdlecture.rendering.pipeline import Options, produce
from gdlecture.rendering.protection import Protection, input_files
from gdplan.catalogue import SCENES, plan_clips
from gdplan.language.named_values import own_scenes
from gdplan.lesson.reading import Opened
from gdplan.lesson.settings import Lesson
from gdplan.lesson.video_limits import check_h264
from gdplan.look import Look
from gdplan.run import Run

Found = Mapping[Recognised, Sequence[Placement]]
Rendition = tuple[tuple[int, int], int, bool]  # resolution, fps and narrate


@dataclass(frozen=True)
class Batch:
    """Clips that one render can draw."""

    variant: Opened
    run: Run
    clips: Sequence[Recognised]


def refresh_deck(deck: Path, opened: Opened, options: Options) -> list[str]:
    """Returns the lines to print."""
    with _opened_deck(deck, opened.name) as (archive, found), cache.workspace() as scratch:
        copy = _copy_path(deck, opened, options)
        folder = OutputFolder(copy.parent, Protection([deck, *input_files(opened)], options.force))
        folder.claim([copy.name])
        if not options.out:
            mark_owner(folder.path, opened)
        lessons = variants(opened, {clip.mark for clip in found})
        renewal = Renewal(archive, scratch / "clip")
        batches, lines = _batches(found, lessons, opened)
        for number, batch in enumerate(batches):
            (work := scratch / str(number)).mkdir()
            joined = any(len(clip.mark.scene) > 1 for clip in batch.clips)
            variant = repr(sorted(batch.variant.overrides.items())) if len(batches) > 1 else ""
            production, problems = produce(
                batch.variant, batch.run, plan_clips(batch.run), work, options, joined=joined, variant=variant
            )
            for clip in batch.clips:
                renewal.renew(clip, found[clip], production, batch.run.lesson.text or {})
            for problem in problems:
                notify(f"Layout problem in {problem}")
        lines += [*renewal.kept(), *_doubtful_pictures(archive, found)]
        archive.save(scratch / "deck")
        folder.publish({copy.name: scratch / "deck"})
    cache.trim()
    return [*lines, "", str(copy)]


def _batches(found: Found, lessons: Mapping[Stamp, Opened], opened: Opened) -> tuple[list[Batch], list[str]]:
    """What to draw, and a line on each clip."""
    runs: dict[str, tuple[Run, set[str]]] = {}
    groups: dict[tuple[str, Rendition], list[Recognised]] = defaultdict(list)
    lines = []
    for clip, placements in found.items():
        where = _described(clip, placements)
        if not (variant := lessons.get(clip.mark)):
            flags = as_flags(name for mark in (clip.mark, *lessons) for name in mark.withheld if name != DATA)
            lines.append(f"Left {where} as it is: it differs in {flags}. Refresh the copy with its own values.")
            continue
        if (settings := repr(sorted(variant.overrides.items()))) not in runs:
            run = Run.of(variant.lesson)
            runs[settings] = run, _possible_choices(run, found)
        if gone := [choice for choice in _needed(clip.mark) if choice not in runs[settings][1]]:
            lines.append(f"Left {where} as it is: with these settings there is no {', '.join(gone)}.")
            continue
        kept = {name: value for name, value in variant.overrides.items() if name not in opened.overrides}
        flags = " ".join(word for name, value in kept.items() for word in flag_words(name, value))
        lines.append(f"Refreshed {where}, keeping its {flags}" if flags else f"Refreshed {where}")
        groups[settings, _rendition(clip, opened.lesson)].append(clip)
    batches = []
    for (settings, (size, fps, narrate)), clips in groups.items():
        choices = [choice for clip in clips for choice in clip.mark.drawn]
        run = _with(runs[settings][0], scene=choices, resolution=size, fps=fps, narrate=narrate)
        batches.append(Batch(lessons[clips[0].mark], run, clips))
    return batches, lines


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
            if archive.is_strict:
                raise InputError(
                    f"{deck} is a Strict Open XML deck, which refresh does not read. "
                    'In PowerPoint, save it as a "PowerPoint Presentation (.pptx)".'
                )
            for placement in archive.placements():
                with archive.open(placement.content) as content:
                    if clip := recognise(placement.content, content):
                        found[clip].append(placement)
        except (BadZipFile, KeyError, RuntimeError, XMLSyntaxError, zlib.error):
            raise InputError(f"{deck} is not a PowerPoint deck. Save it as .pptx, without a password.") from None
        ours = {clip: placements for clip, placements in found.items() if clip.mark.lesson == text_digest(lesson_name)}
        if not ours:
            way_out = "Insert a clip's MP4, rather than a link."
            if found:
                way_out = "Its clips are from another: give the lesson or --data that they came from, by the same name."
            raise InputError(f"{deck} holds no clips of the lesson {lesson_name!r}. {way_out}")
        yield archive, ours


def _doubtful_pictures(archive: DeckArchive, found: Found) -> Iterator[str]:
    for placement in archive.placements():
        with archive.open(placement.content) as content:
            if may_be_still(content, found):
                yield f"Left a picture on slide {placement.slide_number}. If it is a still, insert it again."


def _copy_path(deck: Path, opened: Opened, options: Options) -> Path:
    out = options.out or default_folder(opened)
    suffix = deck.suffix or ".pptx"
    names_the_copy = options.out and out.suffix.lower() in (".pptx", suffix.lower()) and not out.is_dir()
    return out if names_the_copy else out / f"{deck.stem}-refreshed{suffix}"


def _with(run: Run, **settings: object) -> Run:
    return replace(run, lesson=run.lesson.model_copy(update=settings))


def _needed(mark: Stamp) -> Sequence[str]:
    return [f"{mark.scene[0].partition(':')[0]}:{mark.still}"] if mark.still else mark.scene


def _possible_choices(run: Run, found: Found) -> set[str]:
    """The deck's scenes and their beats, as they are now: a run that diverges has no zoom, for one."""
    scenes = {choice.partition(":")[0] for clip in found for choice in clip.mark.scene} & {*SCENES, *own_scenes(run)}
    clips = plan_clips(_with(run, scene=sorted(scenes)))
    return scenes | {f"{clip.choice}:{beat}" for clip in clips for beat in clip.beats}


def _rendition(clip: Recognised, lesson: Lesson) -> Rendition:
    """The clip's own, except where the lesson says otherwise. Its shape stays, since its frame does."""
    look, said = Look.of(lesson), lesson.model_fields_set
    fits = math.isclose(look.size[0] / look.size[1], clip.size[0] / clip.size[1], rel_tol=0.005)
    size = look.size if fits and said & {"quality", "resolution"} else clip.size
    fps = look.fps if said & {"quality", "fps"} else clip.fps
    if clip.kind == "mp4" and (size, fps) != (clip.size, clip.fps):
        check_h264(size, fps)
    return size, fps, lesson.narrate if "narrate" in said else clip.has_sound and not clip.mark.only_recordings


def _described(clip: Recognised, placements: Sequence[Placement]) -> str:
    slides = list(dict.fromkeys(str(each.slide_number) for each in placements))
    name = "the whole lecture" if len(clip.mark.scene) > 1 else _needed(clip.mark)[0]
    if clip.kind == "png":
        name = f"the still of {name}"
    return f"{name} on {'slides' if len(slides) > 1 else 'slide'} {', '.join(slides)}"
