"""Hands a job to server.py. Python runs this as it starts."""

import json
import os
import socket
import sys
from pathlib import Path

if sys.orig_argv[-1].endswith("start_job.py"):
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(os.environ["WARM_START_SOCKET"])
        socket.send_fds(server, [b"-"], [1, 2])
        job = [sys.orig_argv[-1], sys.stdin.read(), str(Path.cwd()), dict(os.environ), os.getpgrp()]
        server.sendall(json.dumps(job).encode() + b"\n")
        os._exit(int(server.recv(1) or 1))
