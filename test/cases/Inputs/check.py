"""check.py CASE FOLDER [FLAG...]

Builds a case plainly and through ie-wrap, with GCC and with Clang. Both must print the same under
every setting. A comment on the line before a pragma pins that loop's verdict, and a case must
have one. Where the pragma runs a lambda or a functor, the comment goes before that:

    // ie: scatter, // ie: gather   an executor of that kind runs
    // ie: reordered                so does `reorder`, with 2 threads
    // ie: in order                 an executor runs, but not that one
    // ie: original                 it is rewritten, and the runtime keeps to the original
    // ie: REASON                   it is left as written, for a reason in docs/remarks.md

A verdict that differs between the compilers is `GCC's, CLANG's`. A case may also have these lines:

    // Flags: OPTIONS               for the compiler
    // Env: NAME=VALUE...           for every run
    // Compiler: gcc|clang          the only one that it suits
    // Second unit: OPTIONS         the file is compiled again with these, and linked
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

STRATEGIES = ["buffer", "owner", "private", "binning", "balance", "prefetch", "reorder", "stream"]
SETTINGS = [
    "OMP_NUM_THREADS=2 IE_STRATEGY=executor",
    "OMP_NUM_THREADS=2 IE_STRATEGY=auto",
    "OMP_NUM_THREADS=1 IE_STRATEGY=executor",
    "OMP_NUM_THREADS=5 IE_STRATEGY=executor IE_CALL_PATH=random",
    "OMP_NUM_THREADS=3 IE_STRATEGY=executor IE_CALL_PATH=valid IE_MEMORY_LIMIT=4K",
    "OMP_NUM_THREADS=3 IE_DETERMINISTIC=1",
    "OMP_NUM_THREADS=3 IE_STRATEGY=erratic",
    *(f"OMP_NUM_THREADS=3 IE_STRATEGY={name} IE_CALL_PATH=valid" for name in STRATEGIES),
]

case, folder = Path(sys.argv[1]), Path(sys.argv[2])


def header(name):
    line = re.search(rf"^// {name}: (.*)$", case.read_text(), re.M)
    return line[1].split() if line else []


def run(command, settings=""):
    environment = os.environ | dict(pair.split("=") for pair in header("Env") + settings.split())
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    if done.returncode or "ie-wrap:" in done.stderr:
        sys.exit(f"{settings} {command}: exit {done.returncode}\n{done.stderr}")
    return done.stdout


def build(command, program):
    objects = []
    if header("Second unit"):
        objects = [f"{program}.o"]
        run([*command, *header("Second unit"), "-c", "-o", *objects])
    run([*command, *objects, "-lm", "-o", program])


def executors(wrapped, settings):
    """The sites at which one ran."""
    statistics = folder / "statistics.json"
    statistics.unlink(missing_ok=True)
    os.environ["IE_STATS"] = str(statistics)
    run([wrapped], settings)
    del os.environ["IE_STATS"]
    sites = json.loads(statistics.read_text())["sites"] if statistics.exists() else []
    return [site for site in sites if site["executor"]]


def line_of(loop):
    if closure := re.search(r" with the lambda at [^:]*:(\d+)", loop["function"]):
        return int(closure[1])
    functor = re.search(r" with (\w+)", loop["function"])
    before, found, _ = case.read_text().partition(f"struct {functor[1]} " if functor else "\0")
    return before.count("\n") + 1 if found else loop["line"]


def verdicts(command, wrapped, wanted):
    """By line. They come from the report of a build with this compiler, and from a run."""
    database = folder / "compile_commands.json"
    database.write_text(json.dumps(
        [{"directory": str(folder), "file": str(case), "arguments": [*command, "-c"]}]))
    loops = json.loads(run(["ie-rewrite", "-p", folder, "--report=json"]))["loops"]
    found = {line_of(loop): loop.get("reason") or "original" for loop in loops}
    running = {line_of(site): site["kind"] for site in executors(wrapped, SETTINGS[0])}
    if lines := [line for line in running if wanted.get(line) in ("reordered", "in order")]:
        reordered = [line_of(site) for site in executors(
            wrapped, "OMP_NUM_THREADS=2 IE_STRATEGY=reorder") if site["strategy"] == "reorder"]
        running |= {line: "reordered" if line in reordered else "in order" for line in lines}
    return found | running


def check(command, is_clang):
    plain, wrapped = folder / "plain", folder / "wrapped"
    build(command, plain)
    build(["ie-wrap", *command], wrapped)
    expected = run([plain])
    for settings in SETTINGS:
        if run([wrapped], settings) != expected:
            sys.exit(f"{command[0]}: wrong result with {settings}")

    wanted = {number + 1: marker[1].split(", ")[-is_clang]
              for number, line in enumerate(case.read_text().splitlines(), start=1)
              if (marker := re.fullmatch(r"\s*// ie: (?!off$|trust$)([a-z, -]+)", line))}
    if not wanted:
        sys.exit("the case pins no verdict")
    found = verdicts(command, wrapped, wanted)
    if wrong := [f"{command[0]}: line {line} is {found.get(line)}, not {verdict}"
                 for line, verdict in wanted.items() if found.get(line) != verdict]:
        print("\n".join(wrong))
    return not wrong


def main():
    folder.mkdir(parents=True, exist_ok=True)
    is_c = case.suffix == ".c"
    options = ["-std=c99" if is_c else "-std=c++17", "-O2", "-fopenmp", "-pthread", "-Wall",
               "-Wextra", "-Werror", *header("Flags"), *sys.argv[3:], str(case)]
    compilers = ["gcc", "clang"] if is_c else ["g++", "clang++"]
    return not all([check([compiler, *options], is_clang)
                    for is_clang, compiler in enumerate(compilers)
                    if header("Compiler") in ([], ["clang" if is_clang else "gcc"])])


sys.exit(main())
