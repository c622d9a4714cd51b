"""The peak memory of `lexsubcon augment`, on some rows and on ten times as many.

python benchmarks/augmentation_memory.py [ROWS]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from augmentation import sentences


def peak_gigabytes(texts: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.txt").write_text("\n".join(texts), encoding="utf-8")
        command = [Path(sys.executable).with_name("lexsubcon"), "augment"]
        run = subprocess.Popen([*command, "--input=in.txt", "--output=out.jsonl"], cwd=folder)
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit("lexsubcon augment failed")
    return usage.ru_maxrss / 2**20


def main(rows: int) -> None:
    few, many = (peak_gigabytes(sentences(count)) for count in (rows, 10 * rows))
    print(
        f"{rows} rows: {few:.2f} GB; {10 * rows} rows: {many:.2f} GB, {many / few:.2f} times that"
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 32)
