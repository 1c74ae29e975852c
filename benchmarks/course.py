"""The ready lessons, the formats, drafts beside the first release's, and a network's training beside PyTorch's."""

import io
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator

from timing import HERE, WORK, Row, Timing, ours, playing_time, row, timed

RELEASE = "5867a02"
LESSONS = HERE.parent / "assets/lessons"


def lessons() -> Iterator[Row]:
    yield "Ready lesson", "Time", "Peak memory", "Against playing time"
    for name in sorted({file.stem for file in LESSONS.glob("*.toml")} - {"advertising"}):  # that one has no data
        timing = ours(f"render {name}")
        yield row(f"`{name}`", timing, f"{playing_time() / timing.seconds:.1f}x its {playing_time():.0f} s")


def formats() -> Iterator[Row]:
    yield "After the lecture's MP4", "Time", "Peak memory", "Against the MP4's render"

    def after(video: float, name: str, timing: Timing) -> Row:
        return row(name, timing, f"{timing.seconds / video:.2f}")

    video = ours("render").seconds
    for name in ("pptx", "html", "png", "pdf", "worksheet", "worksheet --variants 30", "playground"):
        yield after(video, f"`--format {name}`", ours(f"render --format {name}", cached=True))
    yield after(video, "`refresh` of that deck", ours("refresh out/salary/lecture.pptx", cached=True))
    notebook = "import gdlecture; gdlecture.render()._repr_html_()"
    yield after(video, "A notebook's smaller copy", timed(sys.executable, "-c", notebook))


def clips() -> Iterator[Row]:
    """Three times over, since the machine's own speed drifts between a render and the next."""
    yield "Lesson", "Format", "Time", "Peak memory", "Against the MP4's render"
    for lesson in ("salary", "network", "saddle"):
        trials: dict[str, list[tuple[float, Timing]]] = {"webm": [], "gif": []}
        for _ in range(3):
            video = ours(f"render {lesson}").seconds
            for name, results in trials.items():
                timing = ours(f"render {lesson} --format {name}", cached=True)
                results.append((timing.seconds / video, timing))
        for name, results in trials.items():
            (least, _), (middle, timing), (most, _) = sorted(results)
            yield f"`{lesson}`", *row(f"`{name}`", timing, f"{middle:.2f} ({least:.2f} to {most:.2f})")


def release() -> Iterator[Row]:
    """The best of three, once the rasteriser is compiled. It needs the project's git history."""
    yield "A draft scene", "Now", "Release 0.1.0", "Against it"
    old = WORK / "release"
    with tarfile.open(
        fileobj=io.BytesIO(subprocess.check_output(["git", "archive", RELEASE], cwd=HERE.parent))
    ) as files:
        files.extractall(old)
    (old / "assets").rename(old / "gdlecture_assets")

    def best(arguments: list[str], **environment: object) -> float:
        return min(timed(sys.executable, "-P", "-m", "gdlecture", *arguments, **environment).seconds for _ in range(3))

    for scene in ("surface", "contour"):
        arguments = f"render --scene {scene} --quality draft --lr 0.05 --no-cache --force".split()
        now, then = best(arguments), best(arguments, PYTHONPATH=old, GDLECTURE_CACHE=WORK / "old-cache")
        yield f"`{scene}`", f"{now:.1f} s", f"{then:.1f} s", f"{now / then:.2f}"


def pytorch() -> Iterator[Row]:
    yield (
        "A step of a 2-16-16-1 network on 500 rows",
        "gdcore",
        "PyTorch, float64",
        "PyTorch, float32",
        "Against the faster",
    )
    if not (peer := os.environ.get("TORCH_PYTHON")):
        return

    def microseconds(python: str, *arguments: str) -> float:
        return float(subprocess.check_output([python, HERE / "network_steps.py", *arguments]))

    for activation, optimiser in (("tanh", "gd"), ("relu", "gd"), ("sigmoid", "gd"), ("tanh", "adam")):
        own = microseconds(sys.executable, "gdcore", activation, optimiser)
        others = [microseconds(peer, precision, activation, optimiser) for precision in ("float64", "float32")]
        yield (
            f"`{activation}`, `{optimiser}`",
            *(f"{each:.0f} µs" for each in (own, *others)),
            f"{min(others) / own:.1f}x",
        )
