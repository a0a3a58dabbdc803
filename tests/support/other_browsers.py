"""Debian's Firefox and WebKit, each as a window that can be sent somewhere, asked something and clicked in.

Debian has no geckodriver, which Selenium needs, so Firefox is driven by the WebDriver BiDi that it speaks itself.
Selenium drives WebKitGTK, on Xvfb.
"""

import json
import os
import subprocess
from collections.abc import Callable
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Thread
from typing import NamedTuple

import pytest
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from websocket import create_connection

from tests.support.programs import need

PATIENCE_S = 120


class Window(NamedTuple):
    goto: Callable
    evaluate: Callable  # of a function's text and its one argument
    click: Callable  # of x and y


@contextmanager
def firefox(home):
    command = [need("firefox-esr", "firefox-esr"), "--headless", "--profile", home, "--remote-debugging-port=0"]
    with ExitStack() as stack:
        env = os.environ | {"HOME": str(home)}
        process = stack.enter_context(subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True))
        stack.callback(process.kill)
        address = next(line.split()[-1] for line in process.stderr if "WebDriver BiDi listening" in line)
        Thread(target=process.stderr.read, daemon=True).start()  # or a full pipe would stall it
        socket = create_connection(f"{address}/session", timeout=PATIENCE_S, suppress_origin=True)
        stack.callback(socket.close)

        def send(method, **params):
            socket.send(json.dumps({"id": 1, "method": method, "params": params}))
            reply = json.loads(socket.recv())
            assert reply["type"] == "success", reply
            return reply["result"]

        def evaluate(function, argument=None):
            script = f"(async () => JSON.stringify((await ({function})({json.dumps(argument)})) ?? null))()"
            done = send("script.evaluate", expression=script, target={"context": tab}, awaitPromise=True)
            assert done["type"] == "success", done["exceptionDetails"]["text"]
            return json.loads(done["result"]["value"])

        def click(x, y):
            presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
            actions = [{"type": "pointerMove", "x": round(x), "y": round(y)}, *presses]
            send("input.performActions", context=tab, actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

        send("session.new", capabilities={})
        tab = send("browsingContext.create", type="tab")["context"]
        send("browsingContext.setViewport", context=tab, viewport={"width": 360, "height": 640})
        yield Window(
            lambda url: send("browsingContext.navigate", context=tab, url=url, wait="complete"), evaluate, click
        )


@contextmanager
def webkit(home):
    driver, xvfb = need("WebKitWebDriver", "webkit2gtk-driver"), need("Xvfb", "xvfb")
    with ExitStack() as stack:
        screen = stack.enter_context(subprocess.Popen([xvfb, "-displayfd", "1"], stdout=subprocess.PIPE, text=True))
        stack.callback(screen.terminate)
        env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}", "HOME": str(home)}
        options = webdriver.WebKitGTKOptions()
        options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
        options.add_argument("--automation")
        service = webdriver.WebKitGTKService(driver, env=env | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"})
        browser = stack.enter_context(webdriver.WebKitGTK(options, service))
        browser.set_script_timeout(PATIENCE_S)
        browser.set_window_size(500, 860)

        def click(x, y):
            actions = ActionBuilder(browser, duration=0)
            actions.pointer_action.move_to_location(round(x), round(y)).click()
            actions.perform()

        def evaluate(function, argument=None):
            return browser.execute_script(f"return ({function})(arguments[0])", argument)

        yield Window(browser.get, evaluate, click)


@pytest.fixture(params=[firefox, webkit])
def other_browser(request, tmp_path):
    with request.param(tmp_path) as window:
        yield window
