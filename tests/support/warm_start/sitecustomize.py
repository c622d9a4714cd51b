"""Hands Snakemake or one of its jobs to server.py. Python runs this as it starts."""

import json
import os
import signal
import socket
import sys
from pathlib import Path

arguments = [each for each in sys.orig_argv[1:] if each != "-P"]
if arguments[:2] == ["-m", "snakemake"] or sys.orig_argv[-1].endswith("start_job.py"):
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(os.environ["WARM_START_SOCKET"])
        socket.send_fds(server, [b"-"], [0, 1, 2])
        request = [
            arguments[arguments[0] == "-m" :],
            str(Path.cwd()),
            dict(os.environ),
            os.getpgrp(),
        ]
        server.sendall(json.dumps(request).encode() + b"\n")
        if status := server.recv(1):
            os._exit(int(status))
        os.kill(os.getpid(), signal.SIGKILL)  # as the fork was
