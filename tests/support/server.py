"""A loopback web server that can also play the model hub."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "ab" * 20


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.missing_status = 404
        self.requests = []
        self.interruptions = []  # a status and its headers, each for one request
        self.cut_short = set()  # the paths whose answers break off
        self.answering = threading.Event()
        self.answering.set()

    def publish_model(self, name, folder):
        files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
        info = {"id": name, "sha": COMMIT, "siblings": [{"rfilename": file} for file in files]}
        self.pages[f"/api/models/{name}"] = json.dumps(info).encode()
        for file, path in files.items():
            self.pages[f"/{name}/resolve/{COMMIT}/{file}"] = path.read_bytes()


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        path = self.path.partition("?")[0]
        self.server.requests.append(path)
        self.server.answering.wait(10)
        if self.server.interruptions:
            status, headers = self.server.interruptions.pop()
            self.send_response(status)
            for name, value in {**headers, "Content-Length": "0"}.items():
                self.send_header(name, value)
            self.end_headers()
            return
        body = self.server.pages.get(path, b"")
        with suppress(ConnectionError):  # a client that timed out has gone
            self.send_response(200 if path in self.server.pages else self.server.missing_status)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Content-Type", "text/html")
            self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
            self.send_header("X-Repo-Commit", COMMIT)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body[: len(body) // 2] if path in self.server.cut_short else body)

    def do_GET(self):
        self.do_HEAD()

    def log_message(self, *args):
        pass


@contextmanager
def serving():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.answering.set()
            server.shutdown()
