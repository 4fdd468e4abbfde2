"""Gives ie-wrap each option that takes the next word, with a value that is named like a source."""

import re
import subprocess
import sys
from pathlib import Path


def printed(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    return done.stdout + done.stderr


def clangs():
    home = Path(printed("clang-19", "-print-resource-dir").strip()).parents[2]
    table = (home / "include/clang/Driver/Options.inc").read_text()
    prefixes = {row[1]: re.findall(r'"([^"]+)"', row[2])
                for row in re.finditer(r"^PREFIX\((\w+), \{(.*)\}\)", table, re.M)}
    rows = re.findall(r'^OPTION\((\w+), "([^"]*)", \w+, \w*Separate, (?:[^,]*, ){4}[^,]*DefaultVis',
                      table, re.M)
    return {prefix + name[len(prefixes[group][0]):]
            for group, name in rows for prefix in prefixes[group] if prefix != "/"}


def gccs():
    """Its list of those leaves out the driver's own, so the driver is asked of each."""
    names = set(re.findall(r"^  (-[\w-]+)", printed("gcc", "--help=separate"), re.M))
    names |= {name for name in printed("gcc", "--completion=-").split()
              if re.fullmatch(r"-(?![Wfm]|-warn-|-no-|-machine)[\w-]+", name)}
    return {name for name in names if not name.endswith("-")
            and "missing" in printed("gcc", "-###", "-c", "src/main.c", name)
            and "missing" not in printed("gcc", "-###", "-c", "src/main.c", name, "c")}


# A command with two sources would be run once for each.
Path("cc").write_text('#!/bin/sh\ncase "$*" in *value.c*) echo "$*" >> log;; esac\n')
Path("cc").chmod(0o755)
options = clangs() | gccs()
assert {"-cxx-isystem", "--include-directory", "-dumpbase"} <= options, options
split = []
for option in sorted(options):
    Path("log").write_text("")
    printed("ie-wrap", "./cc", "-fopenmp", "-I-", "-c", "src/kernel.c", option, "value.c")
    if "src/kernel.c" not in Path("log").read_text():
        split.append(option)
sys.exit(" ".join(split) or 0)
