"""A real Slurm of one node, on loopback, with a CPU and a GPU partition. Its GPUs are pretend."""

import os
import secrets
import shlex
import shutil
import socket
import stat
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

# Snakemake's plugin hides SLURM_CONF from srun, so no other place will do.
SYSTEM_FOLDER = Path("/etc/slurm")
GPU_TYPE = "v100-32"
DAEMONS = ("munged", "slurmctld", "slurmd")
SETTINGS = """\
ClusterName=lexsubcon
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
TaskProlog={folder}/prolog
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
MinJobAge=7200
GresTypes=gpu
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs={cpus} RealMemory=64000 \\
    Gres=gpu:{gpu_type}:2
PartitionName=cpu Nodes=node
PartitionName=gpu Nodes=node
"""


@contextmanager
def one_node_slurm(folder, job_variables, config_folder=SYSTEM_FOLDER):
    """State and logs go to `folder`. Every job gets `job_variables` in its environment."""
    _refuse_existing(config_folder)
    if os.geteuid() or not all(map(shutil.which, DAEMONS)):
        sys.exit("this needs root, and Debian's packages slurm-wlm and munge")
    exports = (shlex.quote(f"export {name}={value}") for name, value in job_variables.items())
    (folder / "prolog").write_text("#!/bin/sh\n" + "".join(f"echo {each}\n" for each in exports))
    (folder / "prolog").chmod(0o700)
    (folder / "munge.key").touch(0o600)
    (folder / "munge.key").write_bytes(secrets.token_bytes(128))
    for number in range(2):  # Slurm wants a character device for each GPU; these are null devices
        os.mknod(folder / f"gpu{number}", stat.S_IFCHR | 0o600, os.makedev(1, 3))
    files = {
        "slurm.conf": SETTINGS.format(
            host=socket.gethostname().partition(".")[0],
            ports=_free_ports(),
            folder=folder,
            gpu_type=GPU_TYPE,
            cpus=len(os.sched_getaffinity(0)),
        ),
        "gres.conf": f"Name=gpu Type={GPU_TYPE} File={folder}/gpu[0-1]\n",
    }
    with ExitStack() as started:
        for name, text in files.items():
            with (config_folder / name).open("x") as file:
                started.callback((config_folder / name).unlink)
                file.write(text)
        munge = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        munge += ["--foreground", "--force", f"--socket={folder}/munge.socket"]
        started.enter_context(_daemon(folder, "munged", *munge))
        wait_until((folder / "munge.socket").exists, "munged to start")
        started.enter_context(_daemon(folder, "slurmctld", "-D"))
        started.enter_context(_daemon(folder, "slurmd", "-D", "-N", "node"))
        wait_until(lambda: "idle" in output("sinfo", "--noheader").split(), "the node to be idle")
        started.callback(_cancel_jobs)
        yield


def output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            sys.exit(f"gave up waiting for {what}")
        time.sleep(0.2)
    return found


def _refuse_existing(config_folder):
    places = [config_folder / "slurm.conf", config_folder / "gres.conf"]
    places += [Path("/etc/slurm-llnl/slurm.conf"), Path("/run/slurm/conf")]
    signs = [str(path) for path in places if os.path.lexists(path)]
    signs += [name for name in ("SLURM_CONF", "SLURM_CONF_SERVER") if name in os.environ]
    if signs or output("pgrep", "--exact", "slurmctld|slurmd"):
        sys.exit(f"Slurm is already set up here ({', '.join(signs) or 'running'}), so this stops")


def _free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return [each.getsockname()[1] for each in (a, b)]


@contextmanager
def _daemon(folder, name, *arguments):
    with (folder / f"{name}.log").open("w") as log:
        # In a session of its own, it outlives a Ctrl-C until the jobs are cancelled.
        daemon = subprocess.Popen(
            [name, *arguments], stdout=log, stderr=log, start_new_session=True
        )
    try:
        yield
    finally:
        daemon.terminate()
        daemon.wait()


def _cancel_jobs():
    output("scancel", "--user=root")
    wait_until(lambda: not output("squeue", "--noheader"), "the jobs to end")
