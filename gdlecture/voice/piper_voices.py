"""Finding a Piper voice on disk, downloading it the first time."""

import os
import re
from pathlib import Path

from gdcore.errors import InputError
from gdlecture.console import notify
from gdlecture.rendering.cache import cache_folder
from gdlecture.rendering.checksums import SEAL, is_intact, seal

DEFAULT_VOICE = "en_US-ljspeech-medium"
REPOSITORY = "rhasspy/piper-voices"
CONNECT_SECONDS = 10
_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]+)_[A-Z]+)-(?P<speaker>\w+)-(?P<quality>\w+)")


def voices_folder() -> Path:
    return cache_folder() / "voices"


def config_of(model: Path) -> Path:
    return model.with_suffix(".onnx.json")


def model_file(voice: str) -> Path:
    """The .onnx file of a voice's name or path. Its config lies beside it."""
    if voice.endswith(".onnx"):
        for file in (Path(voice), config_of(Path(voice))):
            if not file.is_file():
                raise InputError(
                    f"There is no voice file {file}. --voice needs an .onnx with its .onnx.json beside it."
                )
        return Path(voice)
    if not (parts := _NAME.fullmatch(voice)):
        raise _no_such_voice(voice)
    remote = "{language}/{locale}/{speaker}/{quality}/{0}.onnx".format(voice, **parts.groupdict())
    model = voices_folder() / remote
    is_damaged = (model.parent / SEAL).exists() and not is_intact(model.parent)
    if is_damaged or not (model.is_file() and config_of(model).is_file()):
        _download(voice, remote)
        seal(model.parent)
    return model


def _download(voice: str, remote: str) -> None:
    # Each of these would leave files in the user's home folder. They are read on import.
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        # Asked first, since with no network the download itself retries for a long time.
        size = get_hf_file_metadata(hf_hub_url(REPOSITORY, remote), token=False, timeout=CONNECT_SECONDS).size
        notify(f"Downloading the voice {voice} ({(size or 0) / 1e6:.0f} MB) to {voices_folder()}")
        for name in (f"{remote}.json", remote):
            hf_hub_download(REPOSITORY, name, local_dir=voices_folder(), token=False, force_download=True)
    except Exception as error:  # which HTTP library's errors these are depends on the hub's version
        if getattr(getattr(error, "response", None), "status_code", None) == 404:
            raise _no_such_voice(voice) from None
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise InputError(
            f"Cannot download the voice {voice} from Hugging Face ({cause}). "
            "Check its name and the network, or give --voice an .onnx file."
        ) from None


def _no_such_voice(voice: str) -> InputError:
    return InputError(
        f"Unknown voice {voice!r}. Give a name from {REPOSITORY} on Hugging Face, such as {DEFAULT_VOICE}, "
        "or an .onnx file."
    )
