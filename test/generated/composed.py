"""Scatters that are composed of the language's features, one draw for each aspect.

The cells are as in kernels.py: even ones are shared, and odd cell `own[i]` belongs to iteration
`i`, which may read it back by any route. `same` is another name for the cells on odd steps. A draw
that ie once got wrong is a hazard, named after its kind of fault; twists.py has the larger ones.
"""

import twists

STATE = """struct State@ {{
  C@ *cell, *spare;
  const C@ *same;
  int *idx, *own, threads;
  long n, *out, *seen;
  unsigned halo;
  omp_lock_t *lock;
  FILE *log;
}};
{shared}
void run@(struct State@ *s);
void again@(struct State@ *s);
"""

PROGRAM = """static void program{seed}(void) {{
  enum {{ N = {trips}, M = {cells}, Cells = 2 * (N > M ? N : M) + 64 }};
  static struct State@ state@;
  struct State@ *const s = &state@;
  C@ *const decoy = NEW(C@, Cells);
  s->cell = {allocate}, s->spare = decoy, s->n = N, s->halo = 2, s->threads = 3;
  s->idx = NEW(int, N), s->own = NEW(int, N), s->lock = NEW(omp_lock_t, 1);
  s->out = NEW(long, N), s->seen = NEW(long, Cells);
  {setup}
  omp_init_lock(s->lock); /* After any fork: libomp 19 may abort in the child of its user. */
  for (int step = 0; step < 8; ++step) {{
    for (int i = 0; i < N && (step == 0 || step == {moves}); ++i) {{
      s->idx[i] = (int)(2 * (draw() % (step ? M : M / 2 + 1)));
      s->own[i] = (int)(2 * (i * {stride}L % N) + 1);
    }}
    s->same = step % 2 ? s->cell : decoy;
    for (int k = 0; k < Cells && {refills}; ++k)
      {mine} = (T@)({start}), {decoys} = (T@)3;
    {step}
    for (int k = 0; k < Cells && {digests}; ++k)
      MIX({mine}), MIX(s->seen[k]);
    for (int i = 0; i < N; ++i)
      MIX(s->out[i]), s->out[i] = 0;
    printf("%lx\\n", hash);
  }}
  {finish}
}}
"""


class Composed:
    def __init__(self, rng, build):
        self.rng, self.build, self.is_cxx = rng, build, build.is_cxx
        self.hazards = set()
        self.type = rng.choice(["int", "unsigned", "long", "unsigned long", "float", "double"])
        self.op = rng.choice("+++-<>" + ("*" if self.is_real() else "^|"))
        self.guard = rng.choice(["atomic"] * 4 + ["critical", "lock"])
        self.layout = rng.choice(["scalar", "scalar", "record", "union"]
                                 + ["derived", "derived"] * self.is_cxx)
        self.route = rng.choice(["inline", "inline", "pointer", "function"] + self.is_cxx * [
            "reference", "overload", "template", "method", "hidden"])
        self.region = rng.choice(["combined"] * 3 + ["region", "orphaned"])
        self.reads_back = rng.random() < 0.5
        self.header = rng.choice([
            "for (long i = 0; i < s->n; ++i)", "for (int i = 0; i <= s->n - 1; i++)",
            "for (unsigned i = 0; i < (unsigned)s->n; ++i)",
            "for (unsigned long i = s->n; i > 0; --i) { const long j = i - 1; { const long i = j;",
            "for (short i = 0; i < (short)s->n; ++i)"])
        self.clauses = rng.choice(["", "", " schedule(dynamic, 16)", " schedule(static, 5)"])
        self.trips, self.cells = rng.choice([40, 600, 3000]), rng.choice([3, 200, 3000])
        self.value = "(T@)(i % 2 ? 1 : -1)" if self.op == "*" else "(T@)(i % 7 + 1)"
        self.index, self.start = "s->idx[i]", "1 + (k + step) % 5"
        self.team = self.locked = self.locals = self.before_loop = self.after_loop = ""
        self.after_region = self.setup = self.finish = self.shared = self.main = ""
        self.helpers, self.statements = [], []
        self.allocate, self.step = "NEW(C@, Cells)", "run@(s);"
        self.refills = self.digests = "1"
        self.is_template = False
        for twist in twists.draw(rng, self):
            twist(self)
        if self.op in "<>" and self.guard == "atomic":
            self.guard = "critical"
        self.is_misaligned = build.is_packed and self.layout == "record" and self.guard != "atomic"
        if self.is_misaligned:
            self.route = "inline"
            self.hazards.add("address arithmetic")
        if build.has_macros:
            self.hazards.add("names")

    def is_real(self):
        return self.type in ("float", "double")

    def element(self, cells, index):
        return f"{cells}[{index}]" + ".value" * (self.layout != "scalar")

    def cell_type(self):
        if self.layout == "scalar":
            return "typedef T@ C@;"
        if self.layout == "union":
            return ("typedef union { T@ value; unsigned short half[sizeof(T@) / 2];"
                    " unsigned char byte[sizeof(T@)]; } C@;")
        if self.layout == "record":
            tag = "char tag;" * (self.is_misaligned or not self.build.is_packed)
            getters = "T@ mass() const { return m; } T@ get() const { return value; }" * self.is_cxx
            return f"typedef struct Cell@ {{ {tag} T@ m, value;\n{getters} }} C@;"
        return ("template <class D> struct Base@ {\n"
                "T@ get() const { return static_cast<const D *>(this)->value; }\n};\n"
                "struct C@ : Base@<C@> { T@ m, value; T@ mass() const { return m; } };")

    def guarded(self, element, value):
        other = "<>"[self.op == "<"]
        statement = f"{element} {self.op}= {value};"
        if self.op in "<>":
            forms = [f"if ({value} {self.op} {element}) {element} = {value};",
                     f"{element} = {element} {self.op} {value} ? {element} : {value};",
                     f"{element} = {element} {other} {value} ? {value} : {element};",
                     f"{element} = {'fmin' if self.op == '<' else 'fmax'}({element}, {value});"]
            form = self.trips % 7 % (3 + self.is_real())
            statement = forms[form]
            if self.is_real() and form % 2 and "-ffast-math" in self.build.options:
                self.hazards.add("algebra")
        elif "(" in self.index:
            statement = f"{element} = {element} {self.op} {value};"
        if self.guard == "lock":
            return f"omp_set_lock(s->lock);\n{statement}\n{self.locked}\nomp_unset_lock(s->lock);"
        return {"atomic": f"#pragma omp atomic\n{statement}",
                "critical": f"#pragma omp critical\n{{ {statement}\n{self.locked}\n}}",
                "reduction": statement}[self.guard]

    def update(self, index):
        """An update of one cell, by the route that was drawn. Decoys must never run."""
        element, name = self.element("s->cell", index), f"add@_{len(self.helpers)}"
        if self.route == "inline":
            return self.guarded(element, self.value)
        if self.route == "pointer":
            return f"{{ T@ *const e = &{element};\n{self.guarded('e[0]', self.value)}\n}}"
        if self.route == "reference":
            return f"{{ auto &e = {element};\n{self.guarded('e', self.value)}\n}}"
        body = f"{{\n{self.guarded('e[0]', 'x')}\n}}"
        decoy = f"{{\n{self.guarded('e[0]', '(T@)(x + 50)')}\n}}"
        signature = f"void {name}(struct State@ *s, T@ *e, T@ x, long i)"
        definition, call = {
            "function": (f"static inline {signature} {body}", name),
            "overload": (f"inline {signature.replace('long i', 'char *i')} {decoy}\n"
                         f"inline {signature} {body}", name),
            "template": (f"template <class X> {signature.replace('T@ x', 'X x')} {body}", name),
            "method": (f"struct A{name} {{ static {signature} {body} }};", f"A{name}::{name}"),
            "hidden": (f"struct B{name} {{ {signature} {decoy} }};\n"
                       f"struct D{name} : B{name} {{ {signature} {body} }};",
                       f"D{name}().{name}"),
        }[self.route]
        self.helpers.append(definition)
        return f"{call}(s, &{element}, {self.value}, i);"

    def read_back(self):
        """The iteration's own cell, at some width and through some disguise."""
        cell, value = "s->same[s->own[i]]", self.element("s->same", "s->own[i]")
        peek = f"peek@_{len(self.helpers)}"
        self.helpers.append(f"static inline T@ {peek}(const void *p) {{ return p ? "
                            f"{self.element('((const C@ *)p)', 0)} : 0; }}")
        forms = [(None, f"s->out[i] += (long){value};"),
                 (None, f"s->out[i] += (long){peek}(i % 3 ? &{cell} : 0);"),
                 (None, f"s->out[i] += ((const unsigned char *)&{value})[i % sizeof(T@)];"),
                 (None, f"{{ C@ all = {cell}; s->out[i] += (long){self.element('(&all)', 0)}; }}")]
        if self.layout == "union":
            forms = forms[:2] + [("watch width", f"s->out[i] += {cell}.half[i % sizeof(T@) / 2];"),
                                 (None, f"s->out[i] += {cell}.byte[i % sizeof(T@)];")]
        if self.is_cxx:
            forms += [(None, f"{{ const auto &r = {value}; s->out[i] += (long)r; }}"),
                      (None, f"s->out[i] += [](const T@ &r) {{ return (long)r; }}({value});"),
                      (None, f"s->out[i] += [&] {{ return (long){value}; }}();")]
        if self.is_cxx and self.layout == "record":
            forms += [(None, f"s->out[i] += (long){cell}.get();"),
                      ("watch width", "s->out[i] += (long)s->same[s->idx[s->n - 1 - i]].mass();")]
        if self.layout == "derived":
            forms += 3 * [("watch width",
                           f"{{ const Base@<C@> &b = {cell}; s->out[i] += (long)b.get(); }}")]
        hazard, text = self.rng.choice(forms)
        self.hazards |= {hazard} - {None}
        return text

    def loop(self):
        body = [self.update(self.index)]
        if self.reads_back:
            body += [self.update("s->own[i]"), self.read_back()]
        body = "\n".join(body + self.statements)
        loop = f"{self.header} {{\n{body}\n}}" + "}" * self.header.count("{")
        if self.region == "split":
            return f"#pragma omp parallel\n{loop}"
        if self.region == "combined":
            return f"#pragma omp parallel for{self.clauses}{self.team}\n{loop}"
        loop = f"{self.before_loop}\n#pragma omp for{self.clauses}\n{loop}\n{self.after_loop}"
        if self.region == "region":
            return f"#pragma omp parallel{self.team}\n{{\n{loop}\n}}"
        return loop

    def files(self, seed):
        """The text that it adds to each file."""
        body = f"{{\n{self.locals}\n{self.loop()}\n{self.after_region}\n}}\n"
        start = f"#pragma omp parallel{self.team}\n" * (self.region == "orphaned")
        helpers = "\n".join(self.helpers) + "\n"
        header = f"typedef {self.type} T@;\n{self.cell_type()}\n" + STATE.format(shared=self.shared)
        kernels = f"void run@(struct State@ *s) {{\n{start}sweep@(s);\n}}\n"
        second = ""
        if self.is_template:
            header += f"{helpers}template <bool Counts> void sweep@(State@ *s) {body}"
            kernels = kernels.replace("sweep@", "sweep@<false>")
            second = (f"void again@(State@ *s) {{\n{start}sweep@<true>(s);\n"
                      f"{start}sweep@<false>(s);\n}}\n")
        else:
            linkage = "static " * (self.rng.random() < 0.7)
            kernels = f"{helpers}{linkage}void sweep@(struct State@ *s) {body}{kernels}"
        main = self.main + PROGRAM.format(
            **vars(self), seed=seed, moves=self.rng.choice([0, 5]),
            stride=self.rng.choice([1, 7919]), mine=self.element("s->cell", "k"),
            decoys=self.element("decoy", "k"))
        texts = {"data.h": header, "kernels": kernels, "second": second, "main": main}
        return {name: text.replace("@", f"_{seed}") for name, text in texts.items()}
