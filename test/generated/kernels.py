"""Random parallel loops that are legal, free of races, and exact.

A target is an array of rows. Even rows are shared, and take only updates that commute. Odd row
`own[i]` belongs to iteration `i`, which may also read and write it plainly, through pointers that
are the target on some steps and another array on others. Real numbers hold small integers, so no
order of updates rounds. In all text, `@` stands for the kernel's name.
"""

import random

import layers

UNSIGNED = ["unsigned char", "unsigned short", "unsigned", "unsigned long"]
SIGNED = ["short", "int", "long", "long long"]
REAL = ["float", "double"]
BUILTINS = {"+": "add", "-": "sub", "&": "and", "|": "or", "^": "xor"}
SCHEDULES = ["static", "static, 1", "static, 7", "static, d->chunk", "dynamic", "dynamic, 16",
             "guided", "runtime", "auto"]


class Kernel:
    """One function with a parallel loop, and what its caller may vary."""

    def __init__(self, rng, is_cxx):
        self.rng, self.is_cxx = rng, is_cxx
        self.type = rng.choice(UNSIGNED + SIGNED + REAL * 3)
        self.index_type = rng.choice(["int", "int", "unsigned", "long", "unsigned long"])
        self.region = rng.choice(["combined"] * 4 + ["region", "orphaned", "nowait"])
        self.access = rng.choice(["parameter", "local", "member", "global"] + ["view"] * is_cxx)
        self.helpers, self.clauses, self.hazards = [], [], set()
        self.width = 1
        self.operand = "(T@)(draw() % 7)"
        self.may_alias = self.may_overlap = self.may_run_twice = False
        self.after = ""
        self.hiding = random.Random(repr(rng.getstate()))
        self.hides = self.hiding.random() < 0.4

    def chance(self, probability):
        return self.rng.random() < probability

    def name(self, field):
        return {"member": "d->", "global": "data@."}.get(self.access, "") + field

    def at(self, array, index):
        """One of the ways to spell an element."""
        forms = ["{}[{}]"] * 4 + ["{}({})" if self.access == "view" else "(*({} + ({})))"]
        return self.rng.choice(forms).format(self.name(array), index)

    def over_entries(self, body):
        """Runs `body` for some entries `j` of iteration `i`."""
        return self.rng.choice([
            "{{ const long j = i;\n{0}\n}}",
            "for (long j = 3 * (long)i; j < 3 * (long)i + 3; ++j) {{\n{0}\n}}",
            "for (int j = {1}[i]; j < {1}[i + 1]; j++) {{\n{0}\n}}",
            "{{ int j = {1}[i];\nwhile (j < {1}[i + 1]) {{\n{0}\n++j; }} }}",
            "for (int j = {1}[i]; j < {1}[i + 1]; j++) {{\nif (j % 5 == 2) continue;\n{0}\n}}",
        ]).format(body, self.name("start"))

    def loop(self, directive, body):
        """The directive, with some header that runs `i` over [0, n)."""
        n = self.name("n")
        counter = self.rng.choice(["int", "long", "unsigned", "unsigned long"])
        headers = [("", f"for ({counter} i = 0; i < ({counter}){n}; ++i) {{")] * 4 + [
            ("", f"for (long i = {n} - 1; i >= 0; i--) {{"),
            ("", f"for (long s = 3; s < 2 * {n} + 3; s += 2) {{ const long i = (s - 3) / 2;"),
            ("", f"for (const int *p = d->ids; p < d->ids + {n}; ++p) {{ const int i = *p;"),
            (" collapse(2)", f"for (long a = 0; a < {n} / 2; ++a) for (int b = 0; b < 2; ++b) {{"
             " const long i = 2 * a + b;"),
        ] + [("", "for (int i : ids) {")] * (2 * self.is_cxx)
        clause, header = self.rng.choice(headers)
        if self.chance(0.5):
            clause += f" schedule({self.rng.choice(SCHEDULES)})"
        return f"#pragma omp {directive}{clause}\n{header}\n{body}\n}}\n"

    def parallel(self):
        clauses = " ".join(self.clauses)
        team = self.rng.choice([""] * 4 + [" num_threads(d->threads)", " if(d->threads > 2)",
                                           " firstprivate(d)", " default(shared)"])
        if (self.region == "combined" and self.is_cxx and not self.clauses
                and self.hiding.random() < 0.5):
            return layers.launched(self.hiding, self, self.body())
        if self.region == "combined":
            return self.loop(f"parallel for {clauses}{team}", self.body())
        nowait = " nowait" * (self.region == "nowait")
        text = self.loop(f"for {clauses}{nowait}", self.body())
        if self.may_run_twice and self.chance(0.5):
            text += self.loop(f"for {clauses}{nowait}", self.body())
        if nowait:
            text += "#pragma omp barrier\n"
        text += self.after
        return text if self.region == "orphaned" else f"#pragma omp parallel{team}\n{{\n{text}}}\n"

    def definition(self):
        fields = [("T@", "y"), ("T@", "z"), ("const T@", "in"), ("T@", "w"), ("const T@", "v"),
                  ("T@", "out"), ("const I@", "idx"), ("const I@", "own"), ("const int", "start")]
        declared = [f"{kind} *{name}" for kind, name in fields] + ["long n"]
        values = [f"d->{name}" for _, name in fields] + ["d->n"]
        if self.access == "view":
            declared[:-1] = [f"View<{kind}> {name}" for kind, name in fields]
            values[:-1] = [f"{{{value}}}" for value in values[:-1]]
        body = "const View<const int> ids = {d->ids, d->n};\n" * self.is_cxx + self.parallel()
        if self.access == "parameter":
            prefix = "template <class Data> " if self.is_cxx and self.chance(0.5) else ""
            data = "Data" if prefix else "struct Data@"
            self.helpers.append(
                f"{prefix}static void loop@({data} *d, {', '.join(declared)}) {{\n{body}}}")
            body = f"loop@(d, {', '.join(values)});\n"
        elif self.access in ("local", "view"):
            body = "".join(f"{a} = {b};\n" for a, b in zip(declared, values)) + body
        # Clang 19 crashes on an orphaned loop whose chunk a lambda has captured.
        fits_lambda = self.region != "orphaned" or "d->chunk" not in body
        if self.is_cxx and self.chance(0.15) and fits_lambda:
            body = f"const auto run = [=] {{\n{body}}};\nrun();\n"
        return "\n".join(self.helpers + [f"void kernel@(struct Data@ *d) {{\n{body}}}\n"])


class Scatter(Kernel):
    """Updates `y`, and maybe `z`, through `idx`."""

    def __init__(self, rng, is_cxx):
        super().__init__(rng, is_cxx)
        is_real = self.type in REAL
        self.op = rng.choice(["+"] * 4 + ["-", "*", "<", ">"] + ["&", "|", "^"] * (not is_real))
        guards = ["critical", "critical", "lock"] + ["atomic"] * 5 * (self.op not in "<>")
        guards += ["builtin"] * 2 * (not is_real and self.op in BUILTINS)
        guards += ["reduction"] * 2 * (self.access in ("parameter", "local") and self.op != "-"
                                       and self.region == "combined")
        self.guard = rng.choice(guards)
        self.critical = "#pragma omp critical" + rng.choice(["", " (name@)"])
        self.bound_form = rng.randrange(3)
        self.width = rng.choice([1, 1, 1, 2, 3, 16])
        self.trips = rng.choice([0, 2, 10, 300, 300, 2000, 2000, 6000]) // (1 + self.width // 4)
        self.rows = rng.choice([1, 5, 100, 3000, 40000]) // self.width + 1
        self.extra = rng.choice(["", "", "second", "second", "own", "own", "own"])
        if self.guard == "critical" and self.op in "+-" and self.chance(0.6):
            self.extra = "locked read"
        if self.guard == "reduction":
            self.extra, self.rows = "", min(self.rows, 3000)
            operator = {"<": "min", ">": "max"}.get(self.op, self.op)
            self.clauses.append(f"reduction({operator} : y[:d->size])")
        self.may_alias = self.extra in ("own", "locked read")
        self.may_overlap = self.extra == "second" and self.guard != "lock"
        self.may_run_twice = self.extra != "own" and self.guard != "reduction"
        if self.op == "*":
            self.operand = ("(T@)(draw() % 4 * 2 + 1)" if self.type in UNSIGNED
                            else "(T@)(draw() % 2 ? 1 : -1)")
        elif self.op in "&|":
            self.operand = f"(T@){'~' * (self.op == '&')}(1u << draw() % 7)"
        elif self.op in "<>^":
            self.operand = "(T@)((int)(draw() % 120) - 20)"
        if self.region != "combined" and self.chance(0.5):
            self.may_run_twice = False
            self.after = ("#pragma omp for\nfor (long i = 0; i < d->n; ++i)\n"
                          f"d->out[i] += d->y[d->idx[i] * {self.width}];\n")

    def statement(self, element, value):
        if self.op in "<>":
            other = "<>"[self.op == "<"]
            return [f"if ({value} {self.op} {element}) {element} = {value};",
                    f"{element} = {element} {self.op} {value} ? {element} : {value};",
                    f"{element} = {element} {other} {value} ? {value} : {element};",
                    ][self.bound_form]
        forms = ["{0} {1}= {2};"] * 3 + ["{0} = {0} {1} {2};"]
        forms += ["{0} = {2} {1} {0};"] * (self.op != "-")
        forms += ["{0}{1}{1};", "{1}{1}{0};"] * (self.op in "+-" and self.chance(0.3))
        return self.rng.choice(forms).format(element, self.op, value)

    def guarded(self, element, value, row, statement=None):
        statement = statement or self.statement(element, value)
        if self.guard == "builtin":
            name = BUILTINS[self.op]
            return self.rng.choice([
                f"__sync_fetch_and_{name}(&{element}, {value});",
                f"__atomic_fetch_{name}(&{element}, {value}, __ATOMIC_RELAXED);",
                f"__atomic_{name}_fetch(&{element}, {value}, __ATOMIC_RELAXED);"])
        if self.guard == "lock":
            lock = f"&d->locks[{row}]"
            return f"omp_set_lock({lock});\n{statement}\nomp_unset_lock({lock});"
        if self.guard == "critical":
            return f"{self.critical}\n" + self.rng.choice(["{}", "{{ {} }}"]).format(statement)
        if self.guard == "atomic":
            return f"#pragma omp atomic{self.rng.choice(['', ' update'])}\n{statement}"
        return statement

    def update(self, array, row, column, value):
        """An update of one element: in place, or through a pointer, macro or function."""
        offset = f"{row} * {self.width} + {column}" if self.width > 1 else row
        element = self.at(array, offset)
        helper = f"update@_{len(self.helpers)}"
        way = self.rng.randrange(9)
        if self.hides and self.guard != "reduction" and self.hiding.random() < 0.7:
            return layers.hidden_update(self.hiding, self, array, row, offset, value)
        if way == 0:
            pointer = f"T@ &e = {element}" if self.is_cxx else f"T@ *const e = &{element}"
            return f"{{ {pointer};\n{self.guarded('e' if self.is_cxx else '(*e)', value, row)}\n}}"
        if way == 1:
            self.helpers.append(f"static void {helper}(struct Data@ *d, T@ *a, long r, long k, T@ x"
                                f") {{\n{self.guarded('a[k]', 'x', 'r')}\n}}")
            return f"{helper}(d, &{self.at(array, 0)}, {row}, {offset}, {value});"
        if way == 2:
            lines = [f'_Pragma("{line[8:]}")' if line[0] == "#" else line
                     for line in self.guarded("(E)", "(X)", "R").split("\n")]
            self.helpers.append(f"#define {helper}(E, X, R) do {{ {' '.join(lines)} }} while (0)")
            return f"{helper}({element}, {value}, {row});"
        return self.guarded(element, value, row)

    def row_update(self, array):
        if self.width == 1:
            return self.update(array, "k", "0", "x")
        if self.width == 2:
            return "\n".join(self.update(array, "k", column, "x") for column in "01")
        count = self.rng.choice([self.width, "d->width"])
        return f"for (int c = 0; c < {count}; ++c) {{\n{self.update(array, 'k', 'c', 'x')}\n}}"

    def indirect_use(self, offset):
        """Plain uses of an owned element that calls and references hide, some around an update."""
        rng = random.Random(repr(self.rng.getstate()))
        if rng.random() < 0.4:
            return []
        suffix = f"@_{len(self.helpers)}"
        kept, self.rng = self.rng, rng
        self.helpers.append(
            f"static T@ bump{suffix}(struct Data@ *d, T@ *a, long r, T@ x) {{\n"
            f"{self.guarded(f'a[r * {self.width}]', 'x', 'r')}\nreturn 3;\n}}\n"
            f"static T@ peek{suffix}(const T@ *p, T@ x) {{ return (T@)(*p + x); }}\n"
            f"static void poke{suffix}(T@ *p, T@ x) {{ *p = x; }}")
        bump = f"bump{suffix}(d, &{self.at('y', 0)}, o, u)"
        read, write, out = self.at("in", offset), self.at("w", offset), self.at("out", "i")
        self.rng = kept
        return [rng.choice([
            f"{write} = {bump};", f"poke{suffix}(&{write}, {bump});",
            f"{out} += peek{suffix}(&{read}, {bump});", f"{out} += ({bump}, {read});",
            f"{out} += {bump} ? {read} : 0;", f"{bump};\n{out} += peek{suffix}(&{read}, 1);",
            f"{{ const T@ *p = &{read};\n{bump};\n{out} += *p; }}",
            f"{{ T@ t;\n{bump};\n__builtin_memcpy(&t, &{read}, sizeof t);\n{out} += t; }}",
        ] + self.is_cxx * [
            f"{{ const T@ &r = {read};\n{bump};\n{out} += r; }}",
            f"{{ const auto get = [&] {{ return {read}; }};\n{bump};\n{out} += get(); }}",
            f"for (const T@ &r : View<const T@>{{&{read}, 1}}) {{ {bump}; {out} += r; }}"])]

    def body(self):
        row = self.rng.choice([self.at("idx", "j")] * 3 + [
            self.at("idx", "d->ids[j]"), f"{self.at('idx', 'j')} / 4 * 2",
            f"j % 3 ? {self.at('idx', 'j')} : {self.at('idx', 'i')}"])
        value = self.at("v", "j")
        if self.is_cxx and self.guard == "atomic" and self.hiding.random() < 0.3:
            value = f"(T@)({value} * {layers.scaled(self.hiding, 'j')})"
        text = layers.declared_row(self.hiding, self, row) if self.hides else f"const I@ k = {row};"
        text += f"\nconst T@ x = {value};\n"
        if self.extra == "locked read":
            # Where `in` is `y`, this triples or negates the element, in any order.
            offset, sign = f"k * {self.width}", "-+"[self.type in UNSIGNED]
            text += self.guarded("", "", "", f"{self.at('y', offset)} {sign}= "
                                 f"2 * {self.at('in', offset)};")
        else:
            text += self.row_update("y")
        if self.extra == "second":
            text += f"\nif (j % 4) {{\n{self.row_update('z')}\n}}"
        text = self.over_entries(text)
        if self.extra == "own":
            offset = f"o * {self.width}"
            text += f"\nconst I@ o = {self.at('own', 'i')};\nconst T@ u = {self.at('v', 'i')};\n"
            steps = [self.update("y", "o", "0", "u") for _ in range(self.rng.randint(1, 2))]
            steps += self.rng.sample([f"{self.at('out', 'i')} += {self.at('in', offset)};",
                                      f"{self.at('w', offset)} = (T@)(i % 9 + 1);"],
                                     self.rng.randint(1, 2))
            self.rng.shuffle(steps)
            steps += self.indirect_use(offset)
            text += "\n".join(steps)
        return text


class Gather(Kernel):
    """Loads from `in` through `idx`, over more memory than a core's cache holds."""

    def __init__(self, rng, is_cxx):
        super().__init__(rng, is_cxx)
        self.type = rng.choice(["int", "unsigned", "long", "float", "double", "double"])
        self.trips = rng.choice([10, 2000, 6000, 6000])
        self.rows = f"(6 << 20) / sizeof(T@) / {rng.choice([1, 1, 1, 1000])}"
        self.may_alias = True
        self.writes = self.chance(0.5)

    def load(self, index):
        if self.hides:
            return layers.hidden_load(self.hiding, self, "in", index)
        return self.at("in", index)

    def body(self):
        row = self.rng.choice([self.at("idx", "j")] * 3 + [self.at("idx", "d->ids[j]")])
        load = self.rng.choice(["sum += {};", "sum += 2 * {};", "if (j % 7) sum -= {};",
                                "sum += {} * " + self.at("v", "j") + ";"])
        text = "T@ sum = 0;\n"
        if self.writes:
            # The last entry of an iteration is its own row, so one load sees the write.
            text += (f"if (i % 64 == 63 && i > {self.name('n')} / 16)\n"
                     f"{self.at('w', self.at('own', 'i'))} = (T@)(i % 9 + 100);\n"
                     "for (long j = 3 * (long)i; j < 3 * (long)i + 3; ++j) {\n"
                     f"const long k = j % 3 == 2 ? {self.at('own', 'i')} : {row};\n"
                     f"{load.format(self.load('k'))}\n}}")
        else:
            text += self.over_entries(load.format(self.load(row)))
            if self.chance(0.3):
                text += f"\nsum += {self.at('z', self.at('idx', 'i'))};"
        text += f"\n{self.at('out', 'i')} = sum;"
        if not self.writes and self.region == "combined" and self.chance(0.3):
            self.hazards.add("other thread's lane")
            inner = self.rng.choice(["task", "task", "parallel num_threads(2)\n#pragma omp single"])
            text = f"#pragma omp {inner}\n{{\n{text}\n}}"
        return text
