import atexit
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def warm_environment():
    """The variables under which Snakemake and its jobs go to server.py. Starts it."""
    scratch = tempfile.TemporaryDirectory()
    address = str(Path(scratch.name, "socket"))
    command = [sys.executable, FOLDER / "server.py", address]
    server = subprocess.Popen(command, stdout=subprocess.PIPE)
    atexit.register(scratch.cleanup)
    atexit.register(server.terminate)
    assert server.stdout.readline()
    return {"PYTHONPATH": str(FOLDER), "WARM_START_SOCKET": address}
