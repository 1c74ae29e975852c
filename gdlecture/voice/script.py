"""The script that a lecturer reads from, with the name of each beat's sound file."""

from collections.abc import Sequence
from pathlib import Path

from gdcore.errors import InputError
from gdlecture.voice.recordings import Recordings
from gdplan.catalogue import plan_clips
from gdplan.lesson.reading import Opened
from gdplan.run import Run

HEADING = (
    "To narrate it yourself, read each sentence into a sound file of this name, and give their folder as --recordings."
)


def reading_script(opened: Opened, run: Run, confirmed: Sequence[str] = ()) -> str:
    """As TOML comments, so that it can follow a [text] table. `confirmed` are files that say their sentences."""
    clips = plan_clips(run)
    if folder := opened.lesson.recordings:
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder of recordings {folder}: {error.strerror}.") from None
    recordings = Recordings(opened, run, clips)
    for name in confirmed:
        recordings.confirm(name)
    lines = [HEADING]
    for beat, (name, state) in recordings.print_script().items():
        lines += ["", f"{name} ({state})" if state else name, f"  {' '.join(recordings.shown[beat].split())}"]
    return "\n".join(f"# {''.join(filter(_fits_a_comment, line))}".rstrip() for line in lines)


def _fits_a_comment(character: str) -> bool:
    return character >= " " and character != "\x7f"
