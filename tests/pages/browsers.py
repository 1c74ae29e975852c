"""Stock Chromium and Firefox, headless, over WebDriver BiDi.

Firefox speaks that protocol itself, and Chromium through chromedriver. So both take the same commands, touch among
them, and need nothing but their distribution's packages.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from itertools import count

import pytest
import websocket

#: Seconds. Generous, since it only ends a test that has failed.
PATIENCE = 60

CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--mute-audio",
    # Each of these starts a process for a page that nobody sees.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI,"
    "SpareRendererForSitePerProcess,BackForwardCache",
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.download.alwaysOpenPanel": False,  # it would keep the focus, without which full screen is refused
    "fission.autostart": False,  # one process for every page
    "browser.sessionhistory.max_total_viewers": 0,
    "full-screen-api.transition-duration.enter": "0 0",
    "full-screen-api.transition-duration.leave": "0 0",
    "dom.w3c_touch_events.enabled": 1,
    "media.volume_scale": "0.0",
}


class BrowserError(Exception):
    pass


class Browser:
    """A session. Events that arrive on the way to an answer are kept in `events`."""

    def __init__(self, name, socket, capabilities):
        self.name, self.events = name, []
        self._socket, self._numbers = socket, count()
        self.send("session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "ignore"} | capabilities})
        self.send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"])

    def send(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv())).get("id") != number:
            if message["type"] == "event":
                self.events.append(message)
        if message["type"] == "error":
            raise BrowserError(f"{method}: {message['error']}: {message['message']}")
        return message["result"]


def chromium(folder):
    flags = [*CHROMIUM_FLAGS, f"--user-data-dir={folder / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    options = {"binary": _program("chromium", "chromium-browser", "google-chrome"), "args": flags}
    command = [_program("chromedriver"), "--port=0"]
    return _session("chromium", command, folder, r"successfully on port (\d+)", {"goog:chromeOptions": options})


def firefox(folder):
    lines = (f"user_pref({json.dumps(key)}, {json.dumps(value)});\n" for key, value in FIREFOX_PREFERENCES.items())
    (folder / "user.js").write_text("".join(lines))
    command = [_program("firefox-esr", "firefox"), "--headless", "--profile", folder, "--remote-debugging-port=0"]
    return _session("firefox", command, folder, r"BiDi listening on ws://[\w.]+:(\d+)", {})


LAUNCHERS = {"chromium": chromium, "firefox": firefox}


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not on PATH")


@contextmanager
def _session(name, command, folder, announcement, capabilities):
    log = folder / "output.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True) as process,
    ):
        try:
            deadline = time.monotonic() + PATIENCE
            while not (port := re.search(announcement, log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            address = f"ws://127.0.0.1:{port[1]}/session"
            with closing(websocket.create_connection(address, PATIENCE, suppress_origin=True)) as socket:
                browser = Browser(name, socket, capabilities)
                try:
                    yield browser
                finally:
                    browser.send("browser.close")
        finally:
            process.terminate()
            if hasattr(os, "killpg"):  # on a busy computer, Chromium would outlive its driver
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
