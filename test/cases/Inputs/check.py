"""check.py CASE FOLDER [FLAG...]

Builds a case plainly and through ie-wrap, with GCC and with Clang. Both must print the same
under every setting, and a loop marked `// ie: scatter` or `// ie: gather` must run an executor
of that kind.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

STRATEGIES = ["buffer", "owner", "private", "binning", "balance", "prefetch", "replica", "stream"]
SETTINGS = [
    "OMP_NUM_THREADS=2 IE_STRATEGY=executor",
    "OMP_NUM_THREADS=2 IE_STRATEGY=auto",
    "OMP_NUM_THREADS=1 IE_STRATEGY=executor",
    "OMP_NUM_THREADS=5 IE_STRATEGY=executor IE_CALL_PATH=random",
    "OMP_NUM_THREADS=3 IE_STRATEGY=executor IE_CALL_PATH=valid IE_MEMORY_LIMIT=4K",
    "OMP_NUM_THREADS=3 IE_DETERMINISTIC=1",
    *(f"OMP_NUM_THREADS=3 IE_STRATEGY={name} IE_CALL_PATH=valid" for name in STRATEGIES),
]


def run(command, settings=""):
    environment = os.environ | dict(pair.split("=") for pair in settings.split())
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    if done.returncode or "ie-wrap:" in done.stderr:
        sys.exit(f"{settings} {command}: exit {done.returncode}\n{done.stderr}")
    return done.stdout


def check(case, folder, build):
    plain, wrapped, statistics = folder / "plain", folder / "wrapped", folder / "statistics.json"
    run([*build, "-o", plain])
    run(["ie-wrap", *build, "-o", wrapped])
    expected = run([plain])
    for settings in SETTINGS:
        if run([wrapped], settings) != expected:
            sys.exit(f"{build[0]}: wrong result with {settings}")

    os.environ["IE_STATS"] = str(statistics)
    run([wrapped], SETTINGS[0])
    del os.environ["IE_STATS"]
    for number, line in enumerate(case.read_text().splitlines(), start=1):
        if marker := re.fullmatch(r"\s*// ie: (scatter|gather)\s*", line):
            sites = json.loads(statistics.read_text())["sites"]
            if not any((site["line"], site["kind"]) == (number + 1, marker[1]) and site["executor"]
                       for site in sites):
                sys.exit(f"{build[0]}: no {marker[1]} executor ran at line {number + 1}")


def main():
    case, folder = Path(sys.argv[1]), Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    is_c = case.suffix == ".c"
    for compiler in ["gcc", "clang"] if is_c else ["g++", "clang++"]:
        check(case, folder, [compiler, "-std=c99" if is_c else "-std=c++17", "-O2", "-fopenmp",
                             "-Wall", "-Wextra", "-Werror", *sys.argv[3:], case, "-lm"])


main()
