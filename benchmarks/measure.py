"""Every figure in docs/speed.md. Each is one whole process, from an empty render cache unless it says so."""

import os
import shutil
import sys
from collections.abc import Iterator

from course import clips, formats, lessons, pytorch, release
from timing import CACHE, HERE, MANIM, WORK, Row, apart, moving_and_still, ours, playing_time, row, timed

PEERS = {"surface": "Surface3D", "contour": "Contour", "regression": "Regression", "chain-rule": "ChainRule"}


def luma_psnr() -> tuple[float, float]:
    """Over the whole lecture, and in its worst frame."""
    import numpy as np
    from drawn import tally

    errors = [error for clip in WORK.glob("out/*/clips/*.mp4") for error in tally(clip.stem, clip).squared_errors]
    return 10 * np.log10(255**2 / np.mean(errors)), 10 * np.log10(255**2 / max(errors))


def write_rows(name: str, rows: int) -> None:
    import numpy as np

    random = np.random.default_rng(rows)
    x = random.gamma(4, 3, rows)
    y = 40 + 2.5 * x + 8 * random.standard_t(5, rows)
    table = np.column_stack([x, y, y > 70])
    np.savetxt(WORK / name, table, ("%.4f", "%.4f", "%d"), ",", header="x,y,high", comments="")


def write_columns(name: str, sharpness: float | None, rows: int = 100_000, count: int = 50) -> None:
    """With a `sharpness`, y is two classes, which overlap less the higher it is."""
    import numpy as np

    random = np.random.default_rng(50)
    x = random.normal(size=(rows, count))
    score, noise = x @ random.normal(size=count), random.logistic(size=len(x))
    y = score + noise if sharpness is None else sharpness * score + noise > 0
    header = ",".join([*(f"x{column}" for column in range(count)), "y"])
    np.savetxt(
        WORK / name, np.column_stack([x * random.uniform(1, 50, count), y]), "%.5g", ",", header=header, comments=""
    )


def peers() -> Iterator[Row]:
    yield "Scene", "Moving + still", "gdlecture", "Stock Manim", "matplotlib", "Against the faster"
    for scene, stock in (PEERS | {"training": "Training"}).items():
        lesson, file = ("network", "stock_training.py") if scene == "training" else (None, "stock_manim.py")
        moving, still = apart(moving_and_still, scene, lesson)
        times = {"BASELINE_SECONDS": moving, "BASELINE_HOLD": still}
        others = [timed(*MANIM, HERE / file, stock, **times).seconds]
        if scene not in ("chain-rule", "training"):
            others.append(timed(sys.executable, HERE / "stock_matplotlib.py", scene, "peer.mp4", **times).seconds)
        own = ours(f"render {lesson or ''} --scene {scene}").seconds
        cells = [*(f"{each:.1f} s" for each in (own, *others)), ""][:3]
        yield f"`{scene}`", f"{moving:.0f} + {still:.0f} s", *cells, f"{min(others) / own:.1f}x"


def mobject() -> Iterator[Row]:
    """Both in a stock scene under the `manim` command, turning throughout, so that every frame is drawn afresh."""
    yield "Manim draws", "Moving", "`LossSurface`", "Manim's `Surface`", "Against it"
    seconds = float(os.environ.get("BASELINE_SECONDS", 10))

    def render(file: str, scene: str, length: float = seconds) -> float:
        return timed(*MANIM, HERE / file, scene, BASELINE_SECONDS=length, NUMBA_CACHE_DIR=WORK / "numba").seconds

    render("stock_gdmanim.py", "Bowl", 0.1)  # compiles the rasteriser
    own = render("stock_gdmanim.py", "Bowl")
    for name, scene in (("The same bowl, 3,072 faces", "SmoothBowl"), ("A small sheet, 1,024 faces", "Surface3D")):
        stock = render("stock_manim.py", scene)
        yield name, f"{seconds:.0f} s", f"{own:.1f} s", f"{stock:.1f} s", f"{stock / own:.1f}x"


def targets() -> Iterator[Row]:
    yield "What", "Time", "Peak memory", "Also"
    lecture, length = ours("render"), playing_time()
    size = next(WORK.glob("out/*/lecture.mp4")).stat().st_size / 1e6 / (length / 60)
    quality = "{:.1f} MB a minute; luma PSNR {:.1f} dB, worst frame {:.1f} dB".format(size, *apart(luma_psnr))
    yield row("The default lecture", lecture, f"{length / lecture.seconds:.1f}x its {length:.0f} s; {quality}")
    yield row("The same command again", ours("render", cached=True))
    yield row("Then with another `lr`", ours("render --lr 0.1", cached=True))
    apart(write_columns, "wide.csv", None, 2000, 12)
    for name, arguments in (("`multiple`", "multiple"), ("12 columns, 2,000 rows", "--data wide.csv --x all --y y")):
        other = ours(f"render {arguments}")
        share = other.seconds / playing_time() / (lecture.seconds / length)
        yield row(f"A lecture on {name}", other, f"{share:.2f}x the default's time a minute")
    yield row("`preview`", ours("preview"))
    yield row("`trace`", ours("trace"))
    yield row("`--help`", ours("--help"))
    apart(write_rows, "million.csv", 1_000_000)
    yield row("`trace` of 1,000,000 rows, 1,000 steps", ours("trace --data million.csv --x x --y y --steps 1000"))


def columns() -> Iterator[Row]:
    yield "`trace` of 100,000 rows by 50 columns, 1,000 steps", "Time", "Peak memory", "Target"
    for name, sharpness, flags, target in (
        ("`mse`", None, "", "3 s"),
        ("`mse`, `--json`", None, "--json", "3 s"),
        ("`mse` with `lasso`", None, "--lasso 0.1", ""),
        ("`mse` in batches of 32", None, "--batch-size 32", ""),
        ("`mae`", None, "--loss mae", ""),
        ("`huber`", None, "--loss huber", ""),
        ("`logistic`, `--json`", 0.2, "--loss logistic --json", "10 s"),
        ("`logistic`, classes far apart", 20, "--loss logistic", "10 s"),
    ):
        apart(write_columns, "columns.csv", sharpness)
        yield row(name, ours(f"trace --data columns.csv --x all --y y --steps 1000 {flags}"), target)


def rest() -> Iterator[Row]:
    yield "What", "Time", "Peak memory", "Against playing time"

    def render(name: str, arguments: str) -> Row:
        timing = ours(f"render {arguments}")
        return row(name, timing, f"{playing_time() / timing.seconds:.1f}x")

    for scene in ("title", "model", "loss-curve", "downhill", "one-step", "slices", "learning-rate", "closing"):
        yield render(f"`{scene}`", f"--scene {scene}")
    yield render("`race`", "ravine-race")
    yield render("`scaling`", "penguins --scene scaling")
    yield render("`regularization`", "ridge-lasso --scene regularization")
    yield render("`surface` at 4K", "--scene surface --quality 4k")
    yield render("A typed formula's lecture", "--function 'sin(x)*cos(y) + x^2/9'")
    ours("render --scene title --narrate")  # the voice is downloaded once
    yield render("The default lecture, narrated", "--narrate")
    core = " ".join(f"--scene {scene}" for scene in PEERS)
    for rows, steps in ((1000, 1000), (10_000, 10_000), (1_000_000, 100_000)):
        apart(write_rows, "rows.csv", rows)
        yield render(
            f"Core scenes, {rows:,} rows, {steps:,} steps", f"{core} --data rows.csv --x x --y y --steps {steps}"
        )
    apart(write_rows, "rows.csv", 100_000)
    yield render("Core scenes, `mae`, 100,000 rows", f"{core} --data rows.csv --x x --y y --loss mae")
    yield render("Core scenes, `logistic`, 100,000 rows", f"{core} --data rows.csv --x x --y high --loss logistic")
    yield render("`network`, 100,000 rows", "network --data rows.csv --x x --y high")
    shutil.rmtree(CACHE / "gdlecture-cache/kept")
    yield row(
        "`contour` from Python", timed(sys.executable, "-c", "import gdlecture; gdlecture.render(scene='contour')")
    )
    shutil.rmtree(CACHE / "gdlecture-cache/checked-numba")
    yield render("`surface`, the first run after installing", "--scene surface")


def main() -> None:
    sections = {
        section.__name__: section
        for section in (peers, mobject, targets, formats, clips, lessons, release, pytorch, columns, rest)
    }
    if "peers" in (sys.argv[1:] or sections) and not shutil.which("ffmpeg"):
        raise SystemExit("The matplotlib peer needs ffmpeg on PATH.")
    WORK.mkdir()
    try:
        ours("render --scene surface:rise --quality draft")  # compiles the rasteriser
        for name in sys.argv[1:] or sections:
            for index, cells in enumerate(sections[name]()):
                print(f"| {' | '.join(cells)} |" + f"\n|{'---|' * len(cells)}" * (index == 0), flush=True)
            print()
    finally:
        shutil.rmtree(WORK)


if __name__ == "__main__":
    main()
