"""The product's server on a free port of this machine, in a thread."""

import socket
import threading
import time

import requests

from lexsubcon.server.guard import Access
from lexsubcon.server.routes import make_app
from lexsubcon.server.running import make_server


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


class RunningApp:
    def __init__(self, substituter, config=None, origins=()):
        self._app, self.port = make_app(substituter, config or {}, Access(origins=origins)), 0

    def __enter__(self):
        place = socket.create_server(("127.0.0.1", self.port))
        self.port = place.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        self._server = make_server(self._app)
        self._thread = threading.Thread(target=self._server.run, args=([place],))
        self._thread.start()
        wait_until(lambda: self._server.started)
        return self

    def __exit__(self, *error):
        self._server.should_exit = True
        self._thread.join()

    def post(self, path, **body):
        return requests.post(self.url + path, json=body, timeout=120)
