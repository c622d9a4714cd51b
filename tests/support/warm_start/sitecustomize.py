"""Hands a model job to server.py. Python runs this as it starts."""

import json
import os
import socket
import sys
from pathlib import Path

*command, description = sys.orig_argv
if command[-1:] == ["lexsubcon.stages"] and json.loads(description)["models"]:
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(os.environ["WARM_START_SOCKET"])
        socket.send_fds(server, [b"-"], [1, 2])
        job = [description, str(Path.cwd()), dict(os.environ)]
        server.sendall(json.dumps(job).encode() + b"\n")
        os._exit(int(server.recv(1) or 1))
