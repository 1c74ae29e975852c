"""The studio's three delays, on the default lesson. Run from the repository's root: python -m benchmarks.studio

Frames and clips are timed through the server, until their last byte. A drag is timed there, and in real browsers from
the pointer's event to the frame after the one that shows its path. Every request has settings of its own, so none is
answered from the cache. The exit status is 1 if a median misses its target.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.pages.browsers import LAUNCHERS
from tests.pages.page import Page
from tests.studio.served import started

TARGETS = {"drag": 0.05, "still": 0.5, "clip": 2.0}  # seconds
WATCH_DRAGS = """(() => {
  const plot = document.querySelector(".landscape");
  const path = () => plot.querySelector(".current .line").getAttribute("d");
  let moved = null, before = path();
  window.delays = [];
  addEventListener("pointermove", (event) => event.buttons && (moved = event.timeStamp), true);
  new MutationObserver(() => {
    if (path() === before) return;
    const since = moved;
    [before, moved] = [path(), null];
    if (since) requestAnimationFrame(() => setTimeout(() => delays.push((performance.now() - since) / 1000)));
  }).observe(plot, { childList: true, subtree: true });
})()"""


def timed(work, *arguments, **keywords):
    began = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - began


def drags(studio, settings):
    backdrop = studio.ask("run", settings=settings)["backdrop"]["name"]
    places = ([-500 + 33 * move, 1700 - 25 * move] for move in range(40))
    return [timed(studio.ask, "run", settings=settings, backdrop=backdrop, place=at, passing=True) for at in places]


def drags_in(browser, studio, scratch):
    (profile := scratch / browser).mkdir()
    with LAUNCHERS[browser](profile) as session:
        page = Page(session, profile, (1440, 900))
        page.goto(studio.address)
        page.text(".verdict strong")
        x, y = page.point(".start")
        page.drag((x, y), (x + 4, y), steps=1, release=False)
        time.sleep(1)
        page.js(WATCH_DRAGS)
        for move in range(1, 41):
            page.hover((x + 9 * move, y + 5 * move))
            time.sleep(0.1)  # asking the browser meanwhile would slow it
            page.wait(f"delays.length >= {move}")
        return page.js("delays")


def drawn(studio, settings, *, motion):
    """Of the first, the middle and the last beat of every scene, each after a change of the rate."""

    def fetch(changes, scene, beat):
        changed = studio.ask("run", settings=settings, changes=changes, backdrop=backdrop)["settings"]
        take = studio.ask("frames", settings=changed, choice=f"{scene}:{beat}", motion=motion, in_view=True)["take"]
        studio.http.get(f"takes/{take}/{'video.mp4' if motion else f'{beat}.png'}").raise_for_status()

    backdrop, seconds = studio.ask("run", settings=settings)["backdrop"]["name"], {}
    for scene in studio.ask("story", settings=settings)["scenes"]:
        beats = [beat["name"] for beat in scene["beats"]]
        for beat in dict.fromkeys([beats[0], beats[len(beats) // 2], beats[-1]]):
            changes = {"lr": round(0.06 + 0.0001 * len(seconds), 4), "pace": 1 + 0.001 * len(seconds)}
            seconds[f"{scene['choice']}:{beat}"] = timed(fetch, changes, scene["choice"], beat)
    return seconds


def report(name, kind, seconds):
    values = list(seconds.values() if isinstance(seconds, dict) else seconds)
    median, target = statistics.median(values), TARGETS[kind]
    slowest = f" ({max(seconds, key=seconds.get)})" if isinstance(seconds, dict) else ""
    within = sum(each <= target for each in values)
    print(
        f"{name:<20} median {1000 * median:5.0f} ms, slowest {1000 * max(values):5.0f} ms{slowest}; "
        f"{within} of {len(values)} within {1000 * target:.0f} ms",
        flush=True,
    )
    return median <= target


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browsers", nargs="*", choices=LAUNCHERS, default=list(LAUNCHERS))
    browsers = parser.parse_args().browsers
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        os.environ["GDLECTURE_CACHE"] = str(scratch / "cache")
        with started(scratch) as studio:
            settings = studio.ask("opening")["lesson"]["settings"]
            print(f"Warming up, with nothing compiled yet: {timed(studio.ask, 'warm'):.1f} s")
            met = [
                report("drag, server", "drag", drags(studio, settings)),
                *(report(f"drag, {each}", "drag", drags_in(each, studio, scratch)) for each in browsers),
                report("still in view", "still", drawn(studio, settings, motion=False)),
                report("draft clip", "clip", drawn(studio, settings, motion=True)),
            ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
