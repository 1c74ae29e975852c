"""From an opened lesson to the files in its output folder."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path

from gdlecture import records, report
from gdlecture.console import notify, progress_bars
from gdlecture.formats import format_named, mp4, needs_of
from gdlecture.rendering import cache, clip_flags
from gdlecture.rendering.cache import Take
from gdlecture.rendering.folder import OutputFolder
from gdlecture.rendering.manifest import MANIFEST, write_manifest
from gdlecture.rendering.naming import default_folder, mark_owner
from gdlecture.rendering.pool import Crew, Pool, Progress, usable_cores
from gdlecture.rendering.production import Drawn, Production
from gdlecture.rendering.protection import Protection, input_files
from gdplan.catalogue import Clip, plan_clips
from gdplan.language.named_values import script_for
from gdplan.language.phrases import plain
from gdplan.lesson.reading import Opened
from gdplan.lesson.video_limits import check_playable
from gdplan.lesson.writing import lesson_toml
from gdplan.run import Run

STORYBOARD = "storyboard.png"
RECORDS = ("trajectory.csv", "resolved.toml", MANIFEST)
RESOLVED_HEADING = "Every setting of this render, the chosen ones too. Rendering this file gives the same video."


@dataclass(frozen=True)
class Options:
    """How to render, as against what."""

    out: Path | None = None
    jobs: int | None = None
    cached: bool = True
    force: bool = False
    #: Is given the names of the clips, and gives what to tell of their progress.
    watch: Callable[[Sequence[str]], AbstractContextManager[Progress]] = progress_bars
    #: Workers that were started early. They are stopped once the clips are drawn.
    crew: Crew | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Result:
    run: Run
    summary: list[str]
    folder: Path
    files: list[str]  # within the folder
    problems: list[str]  # of layout
    left_over: list[str]  # from earlier runs


def render_lesson(opened: Opened, options: Options) -> Result:
    check_playable(opened.lesson)
    run, clips, folder = _prepare(opened, options)
    lesson = opened.lesson
    outputs: dict[str, list[str]] = {name: format_named(name).files(clips, lesson.split) for name in lesson.format}
    names = list(dict.fromkeys([*(name for each in outputs.values() for name in each), *_records(clips)]))
    folder.claim(names)
    mark_owner(folder.path, opened)
    drawn = max(map(needs_of, lesson.format))
    with cache.workspace() as scratch:
        production, problems = produce(opened, run, clips, scratch, options, joined=mp4.VIDEO in names, drawn=drawn)

        def written(name: str) -> Path:
            cached = options.cached and needs_of(name) == Drawn.VIDEO  # the others are quick to write
            key = _key(name, production) if cached else ""
            if cached and (found := cache.find(key)):
                return found
            for file in outputs[name]:
                (scratch / name / file).parent.mkdir(parents=True, exist_ok=True)
            format_named(name).write(production, lesson.split, scratch / name)
            return cache.keep(key, scratch / name) if cached else scratch / name

        with ThreadPoolExecutor(options.jobs or usable_cores()) as threads:
            sources = dict(zip(outputs, threads.map(written, outputs), strict=True))
        files = {file: sources[name] / file for name, each in outputs.items() for file in each}
        _write_run(run, clips, scratch)
        write_manifest(
            scratch / MANIFEST, production, names, timed=drawn == Drawn.VIDEO, earlier=folder.path / MANIFEST
        )
        doubled = mp4.SUBTITLES if production.captions and mp4.VIDEO in files else ()
        folder.publish(files | {name: scratch / name for name in _records(clips)}, withdrawn=doubled)
    for name in doubled:
        if (folder.path / name).exists():
            notify(f"{folder.path / name} is your own, and stays. Players will show it over the drawn captions.")
    cache.trim()
    return Result(run, report.summary_of_clips(run, clips), folder.path, names, problems, folder.left_over(names))


def preview_lesson(opened: Opened, options: Options) -> Result:
    from gdlecture.rendering.storyboard import save_storyboard

    run, clips, folder = _prepare(opened, options)
    folder.claim([STORYBOARD])
    mark_owner(folder.path, opened)
    _give_notices(run, clips)
    with cache.workspace() as scratch:
        takes, _ = _draw(clips, scratch, options, motion=False)
        save_storyboard({clip.name: take for clip, take in zip(clips, takes, strict=True)}, scratch / STORYBOARD)
        folder.publish({STORYBOARD: scratch / STORYBOARD})
        problems = _problems(clips, takes)
    cache.trim()
    return Result(run, report.summary_of_clips(run, clips), folder.path, [STORYBOARD], problems, [])


def produce(
    opened: Opened,
    run: Run,
    clips: Sequence[Clip],
    scratch: Path,
    options: Options,
    *,
    joined: bool,
    drawn: Drawn = Drawn.VIDEO,
    variant: str = "",
) -> tuple[Production, list[str]]:
    """Speaks and draws the clips and, if they are to be `joined`, the bridges between them.

    Returns them with their layout problems. Their files last as `scratch` does. `variant` names this run, where one
    command produces several.
    """
    from gdlecture.voice.recordings import remember_shown

    speech: dict[tuple[str, str], Path] = {}
    if (run.lesson.narrate or run.lesson.recordings) and drawn == Drawn.VIDEO:
        from gdlecture.voice.narration import narrated

        clips, speech = narrated(opened, run, clips, scratch, cached=options.cached, variant=variant)
    _give_notices(run, clips)
    if drawn == Drawn.NOTHING:
        clips = []
    takes, bridges = _draw(clips, scratch, options, motion=drawn == Drawn.VIDEO, joined=joined)
    remember_shown(opened, clips)
    title = plain(script_for(run)("title.heading"))
    production = Production.of(opened.name, title, run, clips, takes, speech, bridges)
    clip_flags.remember(flags := clip_flags.flags_of(opened))
    return replace(production, flags=json.dumps(flags, sort_keys=True)), _problems(clips, takes)


def _prepare(opened: Opened, options: Options) -> tuple[Run, list[Clip], OutputFolder]:
    run = Run.to_publish(opened)
    path = options.out or default_folder(opened)
    return run, plan_clips(run), OutputFolder(path, Protection(input_files(opened), options.force))


def _key(name: str, production: Production) -> str:
    """Of a written format. The run counts by its settings and its path, and not by what it has worked out so far."""
    run = production.run
    settings = run.lesson.model_dump(exclude={"format"})
    return cache.fingerprint(name, replace(production, source=None), repr(settings), run.trajectory.params.tobytes())


def _give_notices(run: Run, clips: Sequence[Clip]) -> None:
    for notice in report.notices(run, clips):
        notify(notice)


def _draw(
    clips: Sequence[Clip], scratch: Path, options: Options, *, motion: bool, joined: bool = False
) -> tuple[list[Take], dict[str, Take]]:
    with Pool(scratch, options.jobs, cached=options.cached, crew=options.crew) as pool:
        if not clips:
            return [], {}
        with options.watch([clip.name for clip in clips]) as progress:
            return pool.takes(clips, progress, motion=motion, joined=joined)


def _problems(clips: Sequence[Clip], takes: Sequence[Take]) -> list[str]:
    return [f"{clip.name}:{problem}" for clip, take in zip(clips, takes, strict=True) for problem in take.problems]


def _records(clips: Sequence[Clip]) -> tuple[str, ...]:
    return (*RECORDS, "race.csv") if report.race_in(clips) else RECORDS


def _write_run(run: Run, clips: Sequence[Clip], folder: Path) -> None:
    trajectory, resolved, _ = (folder / name for name in RECORDS)
    with trajectory.open("w", encoding="utf-8") as file:
        records.write_csv(run, file, brief=True)
    if race := report.race_in(clips):
        with (folder / "race.csv").open("w", encoding="utf-8") as file:
            records.write_race_csv(run, race, file)
    lesson = run.resolved.model_copy(update={"scene": [clip.choice for clip in clips]})
    resolved.write_text(lesson_toml(lesson, RESOLVED_HEADING, complete=True), "utf-8")
