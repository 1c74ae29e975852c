"""From an opened lesson to the files in its output folder."""

import json
from dataclasses import dataclass
from pathlib import Path

from gdlecture import cache, report
from gdlecture.cache import Take
from gdlecture.console import notify, progress_bars
from gdlecture.folder import OutputFolder
from gdlecture.pool import draw_clips
from gdplan.catalogue import Clip, chosen_scenes, plan_clips
from gdplan.lesson_files import Opened, lesson_toml
from gdplan.phrases import plain
from gdplan.run import Run, data_file

STORYBOARD = "storyboard.png"
RESOLVED_HEADING = (
    "Every setting of this render, the chosen ones too. Rendering this file gives the same video."
)


@dataclass(frozen=True)
class Options:
    """How to render, as against what."""

    out: Path | None = None
    jobs: int | None = None
    cached: bool = True
    force: bool = False


@dataclass(frozen=True)
class Result:
    run: Run
    folder: Path
    files: list[str]
    problems: list[str]
    left_over: list[str]


def render_lesson(opened: Opened, options: Options) -> Result:
    run, clips, folder = _prepare(opened, options)
    names = [
        *(f"clips/{clip.name}.mp4" for clip in clips),
        "trajectory.csv",
        "resolved.toml",
        "manifest.json",
    ]
    folder.claim(names)
    with cache.workspace() as scratch:
        takes = _draw(run, clips, scratch, options, motion=True)
        files = {f"clips/{clip.name}.mp4": take.video for clip, take in zip(clips, takes, strict=True)}
        with (scratch / "trajectory.csv").open("w", encoding="utf-8") as file:
            report.write_csv(run, file)
        resolved = run.resolved.model_copy(update={"scene": chosen_scenes(run)})
        (scratch / "resolved.toml").write_text(
            lesson_toml(resolved, RESOLVED_HEADING, complete=True), "utf-8"
        )
        (scratch / "manifest.json").write_text(_manifest(clips, takes, names), "utf-8")
        folder.publish(files | {name: scratch / name for name in names if name not in files})
        return Result(run, folder.path, names, _problems(clips, takes), folder.left_over(names))


def preview_lesson(opened: Opened, options: Options) -> Result:
    from gdlecture.storyboard import save_storyboard

    run, clips, folder = _prepare(opened, options)
    folder.claim([STORYBOARD])
    with cache.workspace() as scratch:
        takes = _draw(run, clips, scratch, options, motion=False)
        save_storyboard(
            {clip.name: take for clip, take in zip(clips, takes, strict=True)}, scratch / STORYBOARD
        )
        folder.publish({STORYBOARD: scratch / STORYBOARD})
        return Result(run, folder.path, [STORYBOARD], _problems(clips, takes), [])


def _prepare(opened: Opened, options: Options) -> tuple[Run, list[Clip], OutputFolder]:
    run = Run.of(opened.lesson)
    path = options.out or Path("out") / opened.name
    return run, plan_clips(run), OutputFolder(path, [opened.file, data_file(opened.lesson)], options.force)


def _draw(run: Run, clips: list[Clip], scratch: Path, options: Options, *, motion: bool) -> list[Take]:
    for notice in report.notices(run):
        notify(notice)
    with progress_bars([clip.name for clip in clips]) as progress:
        return draw_clips(clips, scratch, progress, motion=motion, jobs=options.jobs, cached=options.cached)


def _problems(clips: list[Clip], takes: list[Take]) -> list[str]:
    return [
        f"{clip.name}:{problem}" for clip, take in zip(clips, takes, strict=True) for problem in take.problems
    ]


def _manifest(clips: list[Clip], takes: list[Take], files: list[str]) -> str:
    scenes = []
    for clip, take in zip(clips, takes, strict=True):
        frame = clip.plan.frame
        beats = [
            {
                "name": beat.name,
                "start": beat.first / frame.look.fps,
                "end": (beat.first + beat.count) / frame.look.fps,
                "text": plain(frame.beats[beat.name].sentence),
            }
            for beat in take.beats
        ]
        scenes.append(
            {
                "name": clip.name,
                "title": plain(frame.title),
                "duration": take.frames / frame.look.fps,
                "beats": beats,
            }
        )
    return json.dumps({"files": files, "scenes": scenes}, indent=1, ensure_ascii=False) + "\n"
