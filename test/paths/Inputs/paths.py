"""Prints the call paths of a JSON report on standard input, one a line."""

import json
import sys

for loop in json.load(sys.stdin)["loops"]:
    print(f"{loop['function']}: {loop['reason'] or 'rewritten'}")
    for path in loop["paths"]:
        steps = [f"{s['structure'] or s['function']}:{s['line']}" for s in path["steps"]]
        valid = path["hasOuterLoop"] and not path["hasInvalidStructure"]
        written = f" at {path['writtenAt']['line']}" if "writtenAt" in path else ""
        print(" ", *steps, "valid" if valid else "invalid", path["index"] + written)
