"""Configures lit. Run it with `--param build=DIR`; the default is `build`."""

import os
import re
import subprocess
from pathlib import Path

import lit.formats

config = globals()["config"]
lit_config = globals()["lit_config"]

tests = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", tests.parent / "build")).resolve()
cache = (build / "CMakeCache.txt").read_text()
llvm = Path(re.findall(r"^LLVM_DIR:\w+=(.*)$", cache, re.M)[0]).resolve()
llvm_tools = next(p / "bin" for p in llvm.parents if (p / "bin/FileCheck").exists())

config.name = "ie"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), str(llvm_tools), os.environ["PATH"]]
)
config.environment["OMP_NUM_THREADS"] = "2"
config.environment["OMP_WAIT_POLICY"] = "passive"
# With more threads than cores, the fair locks of libomp hand over once a time slice.
config.environment["KMP_LOCK_KIND"] = "tas"
isolate = ["unshare", "--net"] + ["--map-root-user"] * (os.geteuid() != 0)
if subprocess.run([*isolate, "ip", "link", "set", "lo", "up"], capture_output=True).returncode:
    lit_config.note("no network namespace can be made, so tests with real processes are skipped")
else:
    config.available_features.add("namespace")
config.substitutions += [
    ("%launch", str(tests.parent / "examples/launch")),
    ("%build", str(build)),
    ("%root", str(tests.parent)),
    ("%inputs", str(tests / "Inputs")),
]
