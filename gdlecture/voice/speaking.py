"""Speaking the lecture's sentences with Piper, which is optional and imported only to make new sound."""

import os
from collections.abc import Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING

import numpy as np

from gdcore.errors import InputError
from gdlecture.console import progress_bars
from gdlecture.media.sound import write_sound
from gdlecture.rendering import cache
from gdlecture.rendering.checksums import checksum
from gdlecture.voice.levelling import trimmed_and_levelled
from gdlecture.voice.piper_voices import DEFAULT_VOICE, config_of, model_file, voices_folder
from gdplan.language.phrases import Phrase
from gdplan.language.speech import spoken

if TYPE_CHECKING:
    from piper import PiperVoice

SLOWEST, FASTEST = 0.75, 1.4
FULL_STOP_SECONDS = 0.3
SOUND_FILE = "speech.wav"


def speak(
    sentences: Sequence[Phrase], voice: str | None, pace: float, scratch: Path, *, cached: bool
) -> dict[Phrase, Path]:
    """`voice` is a Piper voice's name or an .onnx file. Unless `cached`, the files last as `scratch` does."""
    if not (find_spec("piper") and find_spec("huggingface_hub")):
        raise InputError(
            'Narration needs piper-tts. Install gdlecture again as ".[voice]", or run ./render.sh --narrate in a clone.'
        )
    model = model_file(voice or DEFAULT_VOICE)
    speed = min(max(pace, SLOWEST), FASTEST)
    speaker_key = (version("piper-tts"), _digest(model), _digest(config_of(model)), speed)
    keys = {sentence: cache.fingerprint(speaker_key, sentence) for sentence in sentences}
    folders = {sentence: found for sentence, key in keys.items() if cached and (found := cache.find(key))}
    if missing := [sentence for sentence in keys if sentence not in folders]:
        speaker = _load(model)
        with progress_bars(["narration"]) as progress:
            for done, sentence in enumerate(missing, 1):
                folder = Path(mkdtemp(dir=scratch))
                _record(speaker, sentence, speed, folder / SOUND_FILE)
                folders[sentence] = cache.keep(keys[sentence], folder) if cached else folder
                progress("narration", done / len(missing))
    return {sentence: folders[sentence] / SOUND_FILE for sentence in keys}


def _digest(path: Path) -> str:
    try:
        return checksum(path)
    except OSError as error:
        raise InputError(f"Cannot read the voice file {path}: {error.strerror}.") from None


def _load(model: Path) -> "PiperVoice":
    # Else ONNX Runtime reports its use to its makers, and keeps a device id in the user's home folder.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    from piper import PiperVoice

    try:
        speaker = PiperVoice.load(model, download_dir=voices_folder())
        list(speaker.synthesize("a"))  # a model that is no voice loads, and fails only here
    except ImportError as error:
        raise InputError(f"The voice {model.stem} needs the Python package {error.name}. Install it.") from None
    except Exception:  # ONNX Runtime's errors have no base class of their own
        remedy = "Delete both to download them again" if voices_folder() in model.parents else "Replace both"
        raise InputError(
            f"{model} or its .json is damaged, or is not a Piper voice. {remedy}, or choose another --voice."
        ) from None
    return speaker


def _record(speaker: "PiperVoice", sentence: Phrase, speed: float, path: Path) -> None:
    from piper import SynthesisConfig

    config = speaker.config
    # Piper's noise has no seed. Without it a sentence always has the same length, and so the same frames.
    delivery = SynthesisConfig(length_scale=config.length_scale / speed, noise_scale=0, noise_w_scale=0)
    text = spoken(sentence, language=config.espeak_voice.partition("-")[0])
    pause = np.zeros(round(FULL_STOP_SECONDS / speed * config.sample_rate))
    pieces = [
        piece
        for chunk in speaker.synthesize(text, delivery)
        if any(map(str.isalpha, chunk.phonemes))  # bare punctuation gives a hiss
        for piece in (pause, trimmed_and_levelled(chunk.audio_float_array, config.sample_rate))
    ]
    write_sound(path, np.concatenate(pieces[1:] or [np.zeros(0)]), config.sample_rate)
