"""Runs jobs in forks of a process that has imported the libraries, but not lexsubcon.

The imports take six seconds, and a tiny model's job one. `make sample` starts its jobs cold.
"""

import gc
import io
import json
import os
import runpy
import socket
import socketserver
import sys
import traceback
from importlib import import_module

import mishaps

LIBRARIES = (
    *("sentence_transformers", "transformers.models.bert.modeling_bert", "datasets"),
    *("polars", "pyarrow.parquet", "pydantic.main", "lightgbm", "nltk", "inflect", "onnx"),
)


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    pass


class Job(socketserver.StreamRequestHandler):
    def handle(self):
        _, streams, *_ = socket.recv_fds(self.request, 1, 2)
        for number, stream in enumerate(streams, start=1):
            os.dup2(stream, number)
        script, description, folder, environment, group = json.loads(self.rfile.readline())
        os.chdir(folder)
        os.environ.update(environment)
        sys.stdin = io.StringIO(description)
        if "MISHAP" in environment:
            mishap, argument = environment["MISHAP"].split(" ", 1)
            getattr(mishaps, mishap)(argument, json.loads(description), group)
        try:
            runpy.run_path(script, run_name="__main__")
        except SystemExit as end:
            self.wfile.write(b"%d" % end.code)
        except Exception:
            traceback.print_exc()


if __name__ == "__main__":
    os.environ.update(TRANSFORMERS_VERBOSITY="error", TQDM_DISABLE="1")
    with Server(sys.argv[1], Job) as server:
        print("listening", flush=True)
        gc.disable()
        for library in LIBRARIES:
            import_module(library)
        gc.freeze()
        gc.enable()
        server.serve_forever()
