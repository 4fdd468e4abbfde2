"""layers.py ROOT: holds the includes to the order that docs/architecture.md draws."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
picture = re.findall(r"```layers\n(.*?)```", (root / "docs/architecture.md").read_text(), re.S)[0]
order = re.findall(r"^(\w+)/", picture, re.M)
assert sorted(order) == sorted(p.name for p in (root / "lib").iterdir() if p.is_dir()), order

faults = []
for file in (root / "lib").glob("*/**/*.*"):
    own = file.relative_to(root / "lib").parts
    for name in re.findall(r'^#include "(?!clang/|llvm/|Registry)(.*)"', file.read_text(), re.M):
        other = Path(name).parts
        is_above = other[0] not in order or order.index(other[0]) > order.index(own[0])
        # A form or a kind is known only through the registry.
        is_foreign = other[0] in ("forms", "accesses") and len(other) > 2 and other[:2] != own[:2]
        if is_above or is_foreign:
            faults.append(f"{file} includes {name}")

strategies = re.findall(r"^IE_STRATEGY\((\w+)", (root / "runtime/Strategies.def").read_text(), re.M)
assert strategies
for file in (root / "runtime").rglob("*.*"):
    faults += [f"{file} names {name}" for name in strategies
               if f"Strategy::{name}" in file.read_text()]
sys.exit("\n".join(faults) or 0)
