"""Debian's Firefox, driven over its Marionette protocol, since Playwright needs a build of its own."""

import json
import socket
import subprocess

from tests.support.services import free_port, is_listening, program, wait_for

PREFERENCES = {"network.dns.disabled": True, "dom.ipc.processPrelaunch.enabled": False}


class MarionetteError(Exception):
    pass


class Firefox:
    def __init__(self, profile):
        port = free_port()
        preferences = PREFERENCES | {"marionette.port": port}
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(to)});\n" for name, to in preferences.items())
        (profile / "user.js").write_text("".join(lines))
        command = [program("firefox-esr", "firefox-esr"), "--headless", "--marionette", "--profile", profile]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        wait_for(lambda: is_listening(port), 120, "Firefox")
        self.stream = socket.create_connection(("127.0.0.1", port), timeout=120).makefile("rwb")
        self.receive()
        self.ask("NewSession")
        self.blank = FirefoxTab(self, self.ask("GetWindowHandle")["value"])

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def ask(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise MarionetteError(error["message"])
        return result

    def new_page(self):
        return FirefoxTab(self, self.blank.ask("NewWindow", type="tab")["handle"])

    def stop(self):
        self.process.kill()
        self.process.wait()


class FirefoxTab:
    """The few methods of a Playwright page that a test for both browsers may use."""

    def __init__(self, firefox, handle):
        self.firefox, self.handle = firefox, handle

    def ask(self, command, **parameters):
        self.firefox.ask("SwitchToWindow", handle=self.handle, focus=False)
        return self.firefox.ask(command, **parameters)

    def find(self, selector):
        [element] = self.ask("FindElement", using="css selector", value=selector)["value"].values()
        return element

    def goto(self, url):
        self.ask("Navigate", url=url)

    def evaluate(self, function):
        return self.ask("ExecuteScript", script=f"return ({function})()", args=[])["value"]

    def click(self, selector):
        self.ask("ElementClick", id=self.find(selector))

    def fill(self, selector, text):
        self.ask("ElementSendKeys", id=self.find(selector), text=text)

    def close(self):
        self.ask("CloseWindow")
