"""A studio, started as a user starts it."""

import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import httpx


class Studio:
    def __init__(self, process, folder):
        self.process, self.folder, self.address = process, folder, process.stdout.readline().strip()
        parts = urlsplit(self.address)
        self.port, self.token = parts.port, parse_qs(parts.query)["token"][0]
        self.origin = f"http://{parts.netloc}"
        self.http = httpx.Client(base_url=f"{self.origin}/{self.token}/", trust_env=False, timeout=300)

    def ask(self, what, status=200, **question):
        response = self.http.post(f"api/{what}", json=question)
        assert response.status_code == status, response.text
        return response.json()


@contextmanager
def started(folder, *arguments):
    command = [sys.executable, "-P", "-m", "gdlecture", "studio", "--no-browser", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            studio = Studio(process, folder)
            with studio.http:
                yield studio
        finally:
            process.terminate()
