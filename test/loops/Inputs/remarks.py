"""remarks.py ROOT FOLDER: holds docs/remarks.md to what ie-rewrite says."""

import json
import re
import subprocess
import sys
from pathlib import Path

root, folder = map(Path, sys.argv[1:])
folder.mkdir(parents=True, exist_ok=True)
page = (root / "docs/remarks.md").read_text()
introduction, *rest = re.split(r"^### `([\w-]+)`\n", page, flags=re.M)
sections = dict(zip(rest[::2], rest[1::2]))
reasons = re.findall(r'^IE_REASON\(\w+,\s*"([\w-]+)"',
                     (root / "lib/base/Reasons.def").read_text(), re.M)
assert sorted(sections) == sorted(reasons), set(sections) ^ set(reasons)

# No single source can show these: test/paths, test/wrap and limits.test do.
SHOWN_ELSEWHERE = {"header-disputed", "verifier-failed", "too-large", "unknown-option"}
libraries = ["-isystem" + folder for folder in
             subprocess.check_output(["oshcc", "--showme:incdirs"], text=True).split()]
declarations = re.findall(r"```c\+\+\n(.*?)```", introduction, re.S)[0]
for name in set(sections) - SHOWN_ELSEWHERE:
    example = re.findall(r"```c\+\+\n(.*?)```", sections[name], re.S)[0]
    source = folder / f"{name}.cpp"
    is_whole = re.search(r"^(template|void|#include) ", example, re.M)
    source.write_text(declarations + (example if is_whole else f"void f() {{\n{example}}}\n"))
    report = subprocess.check_output(["ie-rewrite", "--report=json", source, "--", *libraries])
    found = [loop["reason"] for loop in json.loads(report)["loops"]]
    assert found == [name], f"{name}: {found}"
