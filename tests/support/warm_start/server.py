"""Runs Snakemake and its jobs in forks of a process that has the libraries, but not lexsubcon.

The imports take six seconds, and a tiny model's job one. `make sample` starts its jobs cold.
"""

import atexit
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
    *("polars", "pyarrow.parquet", "pydantic.main", "lightgbm", "nltk", "onnx"),
    "snakemake.cli",
)


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    pass


class Fork(socketserver.StreamRequestHandler):
    def handle(self):
        _, streams, *_ = socket.recv_fds(self.request, 1, 3)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        sys.argv, folder, environment, group = json.loads(self.rfile.readline())
        os.chdir(folder)
        os.environ.update(environment)
        status = 0
        atexit._clear()  # those are the server's
        try:
            run_snakemake() if sys.argv[0] == "snakemake" else run_job(group)
        except SystemExit as end:
            status = end.code or 0
            if isinstance(status, str):
                print(status, file=sys.stderr)
        except Exception:
            status = 1
            traceback.print_exc()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        self.wfile.write(b"%d" % bool(status))


def run_snakemake():
    os.setsid()  # so that it can be killed with its jobs
    runpy.run_module("snakemake", run_name="__main__")


def run_job(group):
    description = sys.stdin.read()
    sys.stdin = io.StringIO(description)
    if "MISHAP" in os.environ:
        mishap, argument = os.environ["MISHAP"].split(" ", 1)
        getattr(mishaps, mishap)(argument, json.loads(description), group)
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    os.environ.update(TRANSFORMERS_VERBOSITY="error", TQDM_DISABLE="1")
    with Server(sys.argv[1], Fork) as server:
        gc.disable()
        for library in LIBRARIES:
            import_module(library)
        gc.freeze()
        gc.enable()
        print("listening", flush=True)
        server.serve_forever()
