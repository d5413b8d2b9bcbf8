"""Headless Chromium and Firefox, each driven by its own protocol, so that they need no driver."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

from support import eventually


def _first_on_path(*names):
    return next(filter(None, map(shutil.which, names)), None)


CHROMIUM = _first_on_path("chromium", "chromium-browser", "google-chrome")
FIREFOX = _first_on_path("firefox-esr", "firefox")

_CHROMIUM_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe"),
    *("--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"),
)
# Marionette itself turns off updates and the like. With no DNS, nothing else can connect.
_FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
    "app.normandy.enabled": False,
}
_KEY_CODES = {"Enter": 13, "Backspace": 8, "Escape": 27, "Tab": 9}
_WEBDRIVER_KEYS = {"Enter": "\ue006", "Backspace": "\ue003", "Escape": "\ue00c", "Tab": "\ue004"}
_WEBDRIVER_KEYS |= {"ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}


@contextmanager
def _running(command, profile, **pipes):
    with subprocess.Popen(command, env=os.environ | {"HOME": str(profile)}, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def chromium(profile):
    flags = [*_CHROMIUM_FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (not os.geteuid())]
    # Chromium reads commands from descriptor 3, and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", CHROMIUM, *flags]
    with _running(command, profile, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Chromium(process)


@contextmanager
def firefox(profile):
    settings = (f'user_pref("{k}", {json.dumps(v)});\n' for k, v in _FIREFOX_PREFERENCES.items())
    (profile / "user.js").write_text("".join(settings))
    command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with _running(command, profile, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        announced = profile / "MarionetteActivePort"
        port = int(eventually(lambda: announced.exists() and announced.read_text()))
        with socket.create_connection(("127.0.0.1", port)) as link, link.makefile("rwb") as stream:
            yield Firefox(stream)


class Browser:
    """What a test does in either browser."""

    def each(self, selector, expression):
        """Evaluate the expression for each such element, which it calls `e`."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"{found}.map(e => {expression})")

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def wait_for(self, selector, texts):
        eventually(lambda: self.texts(selector) == texts)

    def frame(self, selector, text=""):
        """Scroll to the first such element that holds the text, and return its rectangle."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"""(e => {{
            e.scrollIntoView({{block: "nearest"}});
            return e.getClientRects()[0].toJSON();
        }})({found}.find(e => e.textContent.includes({json.dumps(text)})))""")

    def click(self, selector, text=""):
        frame = self.frame(selector, text)
        self.drag((frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2))


class Chromium(Browser):
    """It speaks the DevTools protocol over a pair of pipes."""

    def __init__(self, process):
        self._process, self._unread, self._session, self._sent = process, b"", {}, 0
        self.events = []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Runtime", "Log", "Network", "Page"):
            self.send(f"{domain}.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)

    def send(self, method, **params):
        self._sent += 1
        message = {"id": self._sent, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (answer := self._receive()).get("id") != self._sent:
            self.events.append(answer)
        assert "error" not in answer, answer
        return answer["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            more = self._process.stdout.read1()
            assert more, "Chromium has ended"
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def seen(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def open(self, url):
        for each in ("about:blank", url):
            self.events.clear()
            self.send("Page.navigate", url=each)
            while not self.seen("Page.loadEventFired"):
                self.events.append(self._receive())

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)

    def value(self, expression):
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def drag(self, start, *later):
        """Press the mouse's button at the first point, and release it at the last."""
        moves = [("mouseMoved", point) for point in later]
        for kind, (x, y) in ("mousePressed", start), *moves, ("mouseReleased", (start, *later)[-1]):
            self.send("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, x=x, y=y)

    def press(self, key):
        about = {"key": key, "windowsVirtualKeyCode": _KEY_CODES.get(key, 0)}
        self.send("Input.dispatchKeyEvent", type="keyDown", text="\r" * (key == "Enter"), **about)
        self.send("Input.dispatchKeyEvent", type="keyUp", **about)

    def type(self, text):
        self.send("Input.insertText", text=text)


class Firefox(Browser):
    """It speaks Marionette, on a port of the loopback interface."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.send("NewSession")

    def send(self, command, **params):
        message = json.dumps([0, 1, f"WebDriver:{command}", params]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result

    def _receive(self):
        digits = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        assert digits, "Firefox has ended"
        return json.loads(self._stream.read(int(digits)))

    def open(self, url):
        for each in ("about:blank", url):
            self.send("Navigate", url=each)

    def resize(self, width, height):
        """The window is at least 500 pixels wide, and its height includes the toolbars."""
        self.send("SetWindowRect", width=width, height=height)
        eventually(lambda: abs(self.value("window.innerWidth") - max(width, 500)) < 50)

    def frame(self, selector, text=""):
        """Firefox aims a click at what it last painted, so wait until it has painted the scroll."""
        super().frame(selector, text)
        self.value("new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))")
        return super().frame(selector, text)

    def value(self, expression):
        return self.send("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def drag(self, start, *later):
        first, *rest = ({"type": "pointerMove", "x": x, "y": y} for x, y in (start, *later))
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform("pointer", [first, down, *rest, up])

    def press(self, key):
        self.type(_WEBDRIVER_KEYS.get(key, key))

    def type(self, text):
        self._perform("key", [{"type": t, "value": c} for c in text for t in ("keyDown", "keyUp")])

    def _perform(self, device, actions):
        self.send("PerformActions", actions=[{"type": device, "id": device, "actions": actions}])
