"""model.py DIRECTORY: checks call-path flags against a model of the rules.

Generates random call graphs, all in one program of several files. The model
runs each graph: a kernel is valid inside a serial loop and no invalid structure.
"""

import collections
import json
import os
import random
import subprocess
import sys
from pathlib import Path

GRAPHS, FILES, DEPTH = 200, 4, 5
LOOPS = {
    "for": "for (int I = 0; I < 2; ++I) {{\n{}}}\n",
    "while": "{{ int I = -1; while (++I < 2) {{\n{}}} }}\n",
    "do": "{{ int I = 0; do {{\n{}}} while (++I < 2); }}\n",
}
# How often each runs its body, and its text.
INVALID = {
    "region": (1, "#pragma omp parallel\n#pragma omp single\n{{\n{}}}\n"),
    "task": (1, "#pragma omp task\n{{\n{}}}\n#pragma omp taskwait\n"),
    "sections": (1, "#pragma omp parallel sections\n{{\n#pragma omp section\n{{\n{}}}\n}}\n"),
    "workshare": (2, "#pragma omp parallel for\nfor (int I = 0; I < 2; ++I) {{\n{}}}\n"),
}
KERNEL = ("#pragma omp parallel for\nfor (int i = 0; i < 4; ++i) {\n"
          "#pragma omp atomic\ny[idx[i]] += i;\n}\n")


def block(rng, size, nesting=0, may_leave=True):
    statements = []
    for _ in range(rng.randint(1, 2)):
        roll = rng.random() if nesting < 2 else 1
        if roll < 0.2:
            body = block(rng, size, nesting + 1, may_leave)
            if may_leave and rng.random() < 0.4:
                body.append((rng.choice(["break", "return", "goto end"]), None))
            statements.append((rng.choice(list(LOOPS)), body))
        elif roll < 0.28:
            statements.append((rng.choice(list(INVALID)), block(rng, size, nesting + 1, False)))
        elif roll < 0.33:
            statements.append(("once", block(rng, size, nesting + 1, may_leave)))
        else:
            statements.append((rng.choice(["call"] * 5 + ["pointer"]), rng.randrange(size)))
    return statements


def graph(rng):
    size = rng.randint(2, 50)
    functions = [block(rng, size) for _ in range(size)]
    # Kernels go where the run leads, so that few graphs check nothing.
    entered = set()
    Model(functions, entered).call(0, DEPTH, False, False)
    for body in rng.sample([functions[f] for f in sorted(entered)], min(2, len(entered))):
        kernel = ("kernel", None)
        body.insert(0, rng.choice([kernel] * 4 + [("for", [kernel]), ("task", [kernel])]))
    return functions


class Model:
    def __init__(self, functions, entered):
        self.functions, self.entered = functions, entered
        self.valid, self.total = collections.Counter(), collections.Counter()

    def call(self, function, depth, looped, invalid):
        self.entered.add(function)
        self.run(self.functions[function], function, depth, looped, invalid)

    def run(self, statements, function, depth, looped, invalid):
        """Returns the jump that left the statements, if one did."""
        for kind, inner in statements:
            jump = None
            if kind == "kernel":
                self.total[function] += 1
                self.valid[function] += looped and not invalid
            elif kind in ("call", "pointer"):
                if depth > 0:
                    self.call(inner, depth - 1, looped, invalid)
            elif kind in INVALID:
                for _ in range(INVALID[kind][0]):
                    self.run(inner, function, depth, looped, True)
            elif kind == "once":
                jump = self.run(inner, function, depth, looped, invalid)
            elif kind in LOOPS:
                for _ in range(2):
                    jump = jump or self.run(inner, function, depth, True, invalid)
            else:
                return kind
            if jump and jump != "break":
                return jump
        return None


def spell(statements, g, nesting=0):
    text = ""
    for kind, inner in statements:
        if kind == "kernel":
            text += KERNEL
        elif kind == "call":
            text += f"if (d > 0) g{g}f{inner}(d - 1, 0);\n"
        elif kind == "pointer":
            text += f"if (d > 0) {{ type{g} *p = g{g}f{inner}; p(d - 1, 0); }}\n"
        elif inner is None:
            text += kind + ";\n"
        else:
            form = LOOPS.get(kind) or INVALID.get(kind, (1, "do {{\n{}}} while (0);\n"))[1]
            text += form.replace("I", f"i{nesting}").format(spell(inner, g, nesting + 1))
    return text


def main():
    os.chdir(sys.argv[1])
    header = "extern int idx[4];\nextern long y[4];\n"
    files = ['#include "graphs.h"\n'] * FILES
    expected = {}
    for g in range(GRAPHS):
        rng = random.Random(g)
        functions = graph(rng)
        header += f"struct tag{g};\ntypedef void type{g}(int, struct tag{g} *);\n"
        for f, body in enumerate(functions):
            header += f"type{g} g{g}f{f};\n"
            files[rng.randrange(FILES)] += (
                f"void g{g}f{f}(int d, struct tag{g} *t) {{\n{spell(body, g)}end:;\n}}\n")
        model = Model(functions, set())
        model.call(0, DEPTH, False, False)
        expected.update({f"g{g}f{f}": (model.valid[f], n) for f, n in model.total.items()})
    runs = "".join(f"g{g}f0({DEPTH}, 0);\n" for g in range(GRAPHS))
    files[0] += f"int idx[4];\nlong y[4];\nint main(void) {{\n{runs}}}\n"

    Path("graphs.h").write_text(header)
    database = []
    for number, text in enumerate(files):
        Path(f"{number}.c").write_text(text)
        database.append({"directory": os.getcwd(), "file": f"{number}.c",
                         "arguments": ["gcc", "-fopenmp", "-c", f"{number}.c"]})
    Path("compile_commands.json").write_text(json.dumps(database))
    os.environ.update(IE_COMPILE_DB=".", IE_CALL_PATH="flags", IE_STATS="stats.json")
    builds = [subprocess.Popen(["ie-wrap", *entry["arguments"]]) for entry in database]
    assert [build.wait() for build in builds] == [0] * FILES
    objects = [f"{number}.o" for number in range(FILES)]
    subprocess.run(["ie-wrap", "gcc", "-fopenmp", *objects, "-o", "graphs"], check=True)
    subprocess.run(["./graphs"], check=True)

    actual = {s["function"]: (s["valid"], s["original"] + s["inspector"] + s["executor"])
              for s in json.loads(Path("stats.json").read_text())["sites"]}
    wrong = {name: (counts, actual.get(name))
             for name, counts in expected.items() if actual.get(name) != counts}
    assert not wrong, f"expected and actual (valid, total): {wrong}"
    print(f"{GRAPHS} graphs agree:", sum(valid for valid, _ in expected.values()), "of",
          sum(total for _, total in expected.values()), "executions are valid")


main()
