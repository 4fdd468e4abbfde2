"""verdicts.py SOURCE REPORT: the word after a loop is its kind, or why it is left."""

import json
import re
import sys
from pathlib import Path

source, report = (Path(name).read_text() for name in sys.argv[1:])
expected = {number: found[1] for number, line in enumerate(source.splitlines(), 1)
            if (found := re.search(r"\S +// ([\w-]+)$", line))}
loops = json.loads(report)["loops"]
assert all(loop["remote"] for loop in loops)
verdicts = {loop["line"]: loop["reason"] or loop["kind"] for loop in loops}
assert verdicts == expected, sorted(verdicts.items() ^ expected.items())
