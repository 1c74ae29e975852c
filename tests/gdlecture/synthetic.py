"""Productions made without Manim, and readers for what the formats write.

In each beat a patch takes the beat's own colour, and a white square crosses the top and comes to rest.
"""

import wave
from io import BytesIO
from itertools import count
from types import SimpleNamespace

import av
import numpy as np
from PIL import Image

from gdlecture.formats import format_named
from gdlecture.media.decoding import TRUE_COLOUR
from gdlecture.media.encoder import Encoder
from gdlecture.rendering.production import Cue, Production, Shot

MARKUP = '$ per m² <b> #1 @home *_x_* &amp; "</script><!--{{title}}'
BACKGROUND = (0x1B, 0x3A, 0x5C)
SPEECH_RATE = 22_050


def beat_colour(number):
    return 240 - number * 45 % 200, 60 + number * 70 % 190, 40 + number * 25 % 200


def production(folder, beats=(2, 3), size=(320, 180), fps=10, seconds=1, spoken=False, words=MARKUP):
    """`beats` counts each shot's beats."""
    folder.mkdir(exist_ok=True)
    shots, numbers, frames = [], count(), round(fps * seconds)
    speech = _tone(folder / "speech.wav") if spoken else None
    for scene, length in enumerate(beats):
        video, cues = folder / f"{scene}.mp4", []
        encoder = Encoder(video, size, fps, fine_motion=False)
        for beat in range(length):
            number = next(numbers)
            for frame in range(frames):
                pixels = _picture(size, number, min(1, 2 * frame / frames))
                has_moved = 2 * (frame - 1) < frames
                encoder.write(pixels, [(0, 0, *size)] if has_moved else [], key=frame == 0)
            Image.fromarray(pixels[..., :3]).save(still := folder / f"{number}.png")
            cues.append(Cue(f"beat{beat}", f"Sentence {number} {words}", beat * frames, frames, still, speech))
        encoder.close()
        shots.append(Shot(f"scene{scene}", f"scene{scene}", f"Scene {scene} {words}", video, tuple(cues)))
    background = tuple(level / 255 for level in BACKGROUND)
    return Production("synthetic", f"Lecture {words}", tuple(shots), size, fps, background, captions=False)


def _picture(size, number, progress):
    width, height = size
    pixels = np.full((height, width, 4), (*BACKGROUND, 255), np.uint8)
    pixels[height // 3 : 2 * height // 3, width // 3 : 2 * width // 3, :3] = beat_colour(number)
    left = round(progress * (width - 16))
    pixels[:16, left : left + 16] = 255
    return pixels


def _tone(path):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SPEECH_RATE, 0, "NONE", ""))
        file.writeframes((12_000 * np.sin(np.arange(SPEECH_RATE * 3 // 10) / 8)).astype(np.int16).tobytes())
    return path


def written(name, made, folder, split="scene"):
    """Writes a format as a render does, and checks that it wrote exactly the files that it named."""
    plan = SimpleNamespace(frame=SimpleNamespace(look=made))
    clips = [SimpleNamespace(name=shot.name, plan=plan, beats=[cue.name for cue in shot.cues]) for shot in made.shots]
    names = format_named(name).files(clips, split)
    for file in names:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
    format_named(name).write(made, split, folder)
    assert {file for file in folder.rglob("*") if file.is_file()} == {folder / file for file in names}
    return folder


def pictures(file):
    with av.open(file) as movie:
        return [frame.to_ndarray(format="rgb24", interpolation=TRUE_COLOUR) for frame in movie.decode(video=0)]


def speech_onsets(file):
    """The seconds at which sound follows silence."""
    with av.open(file) as movie:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in movie.decode(audio=0)])
        loud = np.flatnonzero(np.abs(samples) > 0.15) / movie.streams.audio[0].rate
    return loud[np.diff(loud, prepend=-1) > 0.1].tolist()


def beat_shown(picture):
    pixels = np.asarray(picture)
    centre = pixels[pixels.shape[0] // 2, pixels.shape[1] // 2, :3]
    return min(range(40), key=lambda number: distance(centre, beat_colour(number)))


def distance(first, second):
    return np.abs(np.asarray(first, int) - np.asarray(second, int)).max()


def video_of(movie):
    """The file behind a python-pptx movie shape."""
    return BytesIO(movie.part.related_part(movie.element.xpath("string(.//a:videoFile/@r:link)")).blob)
