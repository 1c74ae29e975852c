"""A render in a process of its own, which can be watched and cancelled."""

import json
import os
import secrets
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from gdcore import InputError
from gdlecture.rendering.naming import OUT, safe_name
from gdlecture.studio import folder
from gdlecture.studio.controls import for_the_page
from gdlecture.studio.lessons import given_values
from gdplan.lesson.reading import Opened

PATIENCE = 5  # seconds for a cancelled render to clear up


def output_folder(name: str, if_taken: folder.IfTaken) -> Path:
    path = OUT / safe_name(name)
    folder.inside(OUT)
    if if_taken == "keep" and os.path.lexists(path):
        path = folder.free_name(path)
    real = folder.all_inside(path)
    if if_taken is None and real.is_dir() and any(each.is_file() and each.name[0] != "." for each in real.rglob("*")):
        raise folder.Taken(f"{path.as_posix()} already holds files.")
    return path


class Render:
    def __init__(self, opened: Opened, out: Path, log: Path, *, force: bool) -> None:
        self.out, self._log = out, log
        self.status: dict[str, Any] = {"state": "running", "folder": out.as_posix(), "progress": {}, "files": []}
        self.status["name"] = secrets.token_hex(4)  # so that a browser tells its files from the last render's
        self._cancelled = False
        with log.open("w") as errors:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "gdlecture.studio.render_process"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=os.environ | {"PYTHONIOENCODING": "utf-8"},  # Windows' own has no θ
                text=True,
                bufsize=1,
            )
        job = {"settings": given_values(opened.lesson), "name": opened.name, "file": opened.file}
        print(json.dumps(job | {"out": out, "force": force}, default=str), file=self._process.stdin)
        self._listener = Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def is_running(self) -> bool:
        return bool(self.status["state"] == "running")

    def file(self, name: str) -> Path:
        if not any(each["name"] == name for each in self.status["files"]):
            raise InputError(f"The render wrote no {name}.")
        return folder.regular_file(self.out / name)

    def cancel(self) -> None:
        """Closing its input is the signal, which it thus also gets if the studio is killed."""
        assert self._process.stdin
        self._cancelled = True
        with suppress(OSError):
            self._process.stdin.close()
        self._listener.join(PATIENCE)
        self._process.kill()
        self._listener.join()

    def _listen(self) -> None:
        assert self._process.stdout
        ending: dict[str, Any] = {}
        for line in self._process.stdout:
            news = json.loads(line)
            if "state" in news:
                ending = news
            else:
                self.status = self.status | {"progress": self.status["progress"] | news["progress"]}
        self._process.wait()
        lines = [for_the_page(line) for line in self._log.read_text("utf-8", "replace").splitlines()]
        if "error" in ending:
            edited = ending["error"].endswith("--force.")
            message = ending["error"].rpartition(" Choose another place")[0] if edited else ending["error"]
            ending |= {"error": for_the_page(message), "edited": edited}
        failure = {"state": "cancelled"} if self._cancelled else {"state": "failed", "error": " ".join(lines[-1:])}
        self.status = (
            self.status | {"notices": [line for line in lines if ending and line[:1] != "["]} | (ending or failure)
        )
