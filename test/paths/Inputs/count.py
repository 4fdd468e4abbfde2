"""count.py PROGRAM [SOURCE]: prints how many executions were on a valid path.

Runs PROGRAM once for each CASE(name) in SOURCE, or once with no argument.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

program = sys.argv[1]
statistics = Path(program + ".json")
source = Path(sys.argv[2]).read_text() if sys.argv[2:] else ""
for case in re.findall(r"(?<!define )CASE\((\w+)\)", source) or [""]:
    statistics.unlink(missing_ok=True)
    subprocess.run([program, case], env={**os.environ, "IE_STATS": str(statistics)}, check=True)
    for site in json.loads(statistics.read_text())["sites"]:
        total = site["original"] + site["inspector"] + site["executor"]
        print(f"{case or site['function']}: {site['valid']} of {total} valid,",
              f"inspector {site['inspector']}, executor {site['executor']}")
