"""manifest.json: a folder's files, and when each scene and beat of its video plays."""

import json
from pathlib import Path

from pydantic import BaseModel

from gdlecture.rendering.production import Production

MANIFEST = "manifest.json"


class Manifest(BaseModel):
    title: str
    size: tuple[int, int]
    fps: int
    files: list[str]
    scenes: list[dict]


def write_manifest(path: Path, production: Production, files: list[str], *, timed: bool, earlier: Path) -> None:
    """Only video is `timed`. Any other render adds its files to the `earlier` manifest of a video, if there is one."""
    if timed or not (manifest := _of_video(earlier)):
        scenes = _scenes(production) if timed else []
        manifest = Manifest(title=production.title, size=production.size, fps=production.fps, files=[], scenes=scenes)
    kept = (name for name in manifest.files if (earlier.parent / name).exists())
    manifest.files = list(dict.fromkeys([*kept, *files]))
    path.write_text(json.dumps(manifest.model_dump(), indent=1, ensure_ascii=False) + "\n", "utf-8")


def _of_video(path: Path) -> Manifest | None:
    try:
        manifest = Manifest.model_validate_json(path.read_bytes())
    except (OSError, ValueError):
        return None
    return manifest if manifest.scenes else None


def _scenes(production: Production) -> list[dict]:
    scenes: dict[str, dict] = {}
    for shot, cue, start, end in production.timeline():
        scene = scenes.setdefault(
            shot.name, {"name": shot.name, "title": shot.title, "start": start, "end": end, "beats": []}
        )
        scene["end"] = end
        scene["beats"].append(
            {"name": cue.name, "start": start, "end": end, "text": cue.sentence, "question": cue.asks}
        )
    return list(scenes.values())
