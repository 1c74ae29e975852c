"""A browser tab, used as a person uses it.

A target is a CSS selector, for the middle of its element; a selector with shares of its width and height, as
`("canvas", 0.2, 0.9)`; or a point of the window. An element must be in view and uncovered there to be a target.
"""

import base64
import json
import time
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit

from PIL import Image

from tests.pages.browsers import PATIENCE, BrowserError

KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Shift": "\ue008",
    "Control": "\ue009",
    "Alt": "\ue00a",
    "Escape": "\ue00c",
    "Space": " ",
    "PageUp": "\ue00e",
    "PageDown": "\ue00f",
    "End": "\ue010",
    "Home": "\ue011",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
    "Delete": "\ue017",
}
_POINT_OF = """(selector, across, down) => {
  const element = document.querySelector(selector);
  const point = () => {
    const box = element.getBoundingClientRect();
    const [x, y] = [Math.round(box.left + across * box.width), Math.round(box.top + down * box.height)];
    return box.width && element.contains(document.elementFromPoint(x, y)) ? [x, y] : null;
  };
  return element && (point() ?? (element.scrollIntoView({ block: "center", behavior: "instant" }), point()));
}"""
_SHOWN = "element => element.checkVisibility({ opacityProperty: true, visibilityProperty: true })"
_FORGET = """(async () => {
  if (document.fullscreenElement) await document.exitFullscreen();
  Storage.prototype.setItem = () => {};
  if (location.protocol == "http:") for (const each of [localStorage, sessionStorage]) each.clear();
})()"""
_DOWN, _UP = {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}


class Page:
    """Starts blank. What it downloads goes to `downloads`."""

    def __init__(self, browser, downloads, size=(1280, 720)):
        self.browser, self.downloads, self._size, self._preloads = browser, downloads, size, []
        self._user = browser.send("browser.createUserContext")["userContext"]
        self._context = browser.send("browsingContext.create", type="tab", userContext=self._user)["context"]
        saving = {"type": "allowed", "destinationFolder": str(downloads)}
        browser.send("browser.setDownloadBehavior", downloadBehavior=saving, userContexts=[self._user])
        browser.events.clear()
        self.resize(*size)

    def clear(self):
        """Leaves it as good as a new tab, which would cost a new process."""
        self.browser.send("input.releaseActions", context=self._context)
        self.js(_FORGET)
        while self._preloads:
            self.browser.send("script.removePreloadScript", script=self._preloads.pop())
        self.goto("about:blank")
        self._send("browsingContext.activate")
        self.resize(*self._size)
        for file in self.downloads.iterdir():
            file.unlink()
        self.browser.events.clear()

    def _send(self, method, **params):
        return self.browser.send(method, context=self._context, **params)

    # Going places

    def goto(self, address, fragment=""):
        """`address` is a URL or a file's path."""
        url = address.as_uri() if isinstance(address, Path) else address
        self._send("browsingContext.navigate", url=url + fragment, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", wait="complete")

    def resize(self, width, height):
        self._send("browsingContext.setViewport", viewport={"width": width, "height": height})

    def before_load(self, statements):
        """Runs JavaScript ahead of each later page's own, as to take away what some browser lacks."""
        added = self.browser.send(
            "script.addPreloadScript", functionDeclaration=f"() => {{ {statements} }}", contexts=[self._context]
        )
        self._preloads.append(added["script"])

    # Looking

    def js(self, expression, *arguments):
        """The expression's value, awaited, through JSON. With arguments, it is a function, and is called."""
        call = f"({expression})(...{json.dumps(arguments)})" if arguments else f"({expression})"
        answer = self.browser.send(
            "script.evaluate",
            expression=f"Promise.resolve({call}).then(value => JSON.stringify(value ?? null))",
            target={"context": self._context},
            awaitPromise=True,
        )
        if answer["type"] == "exception":
            raise BrowserError(f"{expression}: {answer['exceptionDetails']['text']}")
        return json.loads(answer["result"]["value"])

    def wait(self, condition, *arguments, seconds=PATIENCE / 3):
        """Returns the first true value of a JavaScript expression, or of a Python function."""
        deadline = time.monotonic() + seconds
        while not (value := condition(*arguments) if callable(condition) else self.js(condition, *arguments)):
            assert time.monotonic() < deadline, f"never true: {condition} {arguments}; errors: {self.errors}"
            time.sleep(0.03)
        return value

    def texts(self, selector):
        """The text of each matching element that is shown."""
        return self.js(f"s => [...document.querySelectorAll(s)].filter({_SHOWN}).map(e => e.textContent)", selector)

    def text(self, selector):
        """Waits until such an element is shown."""
        return self.wait(self.texts, selector)[0]

    def shows(self, selector):
        return bool(self.texts(selector))

    def attribute(self, selector, name):
        return self.js("(selector, name) => document.querySelector(selector).getAttribute(name)", selector, name)

    def box(self, selector):
        """`left`, `top`, `right`, `bottom`, `width` and `height`, in the window."""
        return self.js("selector => document.querySelector(selector).getBoundingClientRect()", selector)

    def screenshot(self, selector=None, *, to=None):
        """The window, or one element of it, as an RGB image. `to` also saves it."""
        picture = Image.open(BytesIO(base64.b64decode(self._send("browsingContext.captureScreenshot")["data"])))
        if selector:
            box = self.box(selector)
            picture = picture.crop([round(box[side]) for side in ("left", "top", "right", "bottom")])
        if to:
            picture.save(to)
        return picture.convert("RGB")

    @property
    def errors(self):
        """What the page threw and did not catch, rejected promises included."""
        return [entry["text"] for entry in self._events("log.entryAdded") if entry["type"] == "javascript"]

    @property
    def requests(self):
        return [event["request"]["url"] for event in self._events("network.beforeRequestSent")]

    @property
    def outside_requests(self):
        """Those for anything but files and this computer's servers."""
        addresses = ((url, urlsplit(url)) for url in self.requests)
        return [url for url, parts in addresses if parts.hostname not in (None, "127.0.0.1", "localhost")]

    def _events(self, method):
        self.browser.send("session.status")  # collects those under way
        events = (event["params"] for event in self.browser.events if event["method"] == method)
        return [event for event in events if event.get("source", event).get("context") == self._context]

    # Mouse and finger

    def point(self, target):
        if isinstance(target, str):
            target = (target, 0.5, 0.5)
        return self.wait(_POINT_OF, *target) if isinstance(target[0], str) else [round(each) for each in target]

    def hover(self, target):
        self._pointer("mouse", self._move(self.point(target)))

    def click(self, target, times=1):
        self._pointer("mouse", self._move(self.point(target)), *[_DOWN, _UP] * times)

    def tap(self, target):
        self._pointer("touch", self._move(self.point(target)), _DOWN, _UP)

    def drag(self, start, end, *, touch=False, steps=5, release=True):
        """With `release=False` the pointer stays down until `release()`."""
        (x, y), (to_x, to_y) = self.point(start), self.point(end)
        way = [(x + (to_x - x) * step // steps, y + (to_y - y) * step // steps) for step in range(1, steps + 1)]
        self._pointer("touch" if touch else "mouse", self._move((x, y)), _DOWN, *map(self._move, way))
        if release:
            self.release(touch=touch)

    def release(self, *, touch=False):
        self._pointer("touch" if touch else "mouse", _UP)

    def scroll(self, target, pixels):
        x, y = self.point(target)
        turn = {"type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": pixels}
        self._send("input.performActions", actions=[{"type": "wheel", "id": "wheel", "actions": [turn]}])

    @staticmethod
    def _move(point):
        return {"type": "pointerMove", "x": point[0], "y": point[1]}

    def _pointer(self, kind, *actions):
        source = {"type": "pointer", "id": kind, "parameters": {"pointerType": kind}, "actions": actions}
        self._send("input.performActions", actions=[source])

    # Keyboard

    def press(self, *keys):
        """Each is a character, a name in KEYS, or a chord such as `Control+a`."""
        for key in keys:
            chord = key.split("+") if len(key) > 1 else [key]
            self._keys(*(("keyDown", each) for each in chord), *(("keyUp", each) for each in reversed(chord)))

    def hold(self, key, repeats=5):
        self._keys(*[("keyDown", key)] * (1 + repeats), ("keyUp", key))

    def type(self, text):
        self._keys(*((action, character) for character in text for action in ("keyDown", "keyUp")))

    def fill(self, target, text):
        """Types over a field's text."""
        self.click(target)
        self.press("Control+a", "Backspace")
        self.type(text)

    def upload(self, selector, *files):
        element = self._send("browsingContext.locateNodes", locator={"type": "css", "value": selector})["nodes"][0]
        self._send("input.setFiles", element={"sharedId": element["sharedId"]}, files=list(map(str, files)))

    def _keys(self, *strokes):
        actions = [{"type": action, "value": KEYS.get(key, key)} for action, key in strokes]
        self._send("input.performActions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])
