"""Loops over particles whose order ie may change, and their neighbours where it must not.

A dependent loop is legal because its team is one thread, or because the iterations that depend on
each other share a chunk. `link[i]` is an earlier iteration that `i` may depend on, or else `i`.
"""

STATE = """typedef struct Body@ {{ long mass, speed[3]; int cell; }} Body@;
typedef struct Node@ {{ long load, flux; }} Node@;
struct State@ {{
  long n, *out, *grid, *wide;
  const long *field, *other;
  int *cell, *link, threads, width;
  Body@ *body;
  Node@ *node;
}};
void run@(struct State@ *s);
"""

PROGRAM = """static void program{seed}(void) {{
  enum {{ N = {trips}, M = {cells} }};
  struct State@ state, *const s = &state;
  long *const field = NEW(long, M + 64), *const spare = NEW(long, 3 * N + 64) + 16;
  s->n = N, s->threads = 1, s->width = 2, s->field = field, s->grid = NEW(long, M + 64);
  s->out = NEW(long, N + 64) + 16, s->wide = NEW(long, 3 * N + 64);
  s->cell = NEW(int, 2 * N), s->link = NEW(int, N);
  s->body = NEW(Body@, N), s->node = NEW(Node@, M + 64);
  for (int step = 0; step < 12; ++step) {{
    for (int i = 0; i < N && (step == 0 || step == {moves}); ++i) {{
      s->body[i].cell = s->cell[2 * i] = (int)(draw() % M);
      s->cell[2 * i + 1] = {second_cell};
      s->link[i] = i - (int)(draw() % ({reach} + 1));
    }}
    for (int k = 0; k < M + 64; ++k)
      field[k] = k % 13 + step;
    s->other = {aliases} ? {alias} : spare;
    s->n = N - (step == {shrinks}) * 4;
    run@(s);
    for (int i = 0; i < N; ++i)
      MIX(s->out[i]), MIX(s->wide[3 * i] + 5 * s->wide[3 * i + 1] + 7 * s->wide[3 * i + 2]),
          MIX(s->body[i].mass + 3 * s->body[i].speed[2]);
    for (int k = 0; k < M + 64; ++k)
      MIX(s->grid[k]), MIX(s->node[k].load + 3 * s->node[k].flux);
    printf("%lx\\n", hash);
  }}
}}
"""

ARRAYS = ["out", "grid", "wide", "field", "other", "cell", "link", "body", "node"]

UPDATES = [
    "#pragma omp atomic\n$grid[$cell[2 * i]] += v;\n"
    "#pragma omp atomic\n$grid[$cell[2 * i + 1]] -= 3;",
    "for (int k = 0; k < 2; ++k) {\n#pragma omp atomic\n$node[$cell[2 * i + k]].load += v;\n"
    "#pragma omp atomic\n$node[$cell[s->width * i + k]].flux += k;\n}",
    "for (unsigned k = 0; k < 5; ++k) {\n#pragma omp atomic\n"
    "($grid + $body[i].cell)[k] += $field[(unsigned)$cell[2 * i] + k];\n}",
    "if (i % 3) {\n#pragma omp critical\n$grid[$body[i].cell] ^= v;\n}"]

INDEPENDENT = [
    "$out[i] += v;", "$out[i] = $out[i] % 101 + v + $other[i];",
    "for (int k = 0; k < 3; ++k) $wide[3 * i + k] += v + k;",
    "{ long *const w = $wide + 3 * i; w[0] += v, w[2] = w[1]++; }",
    "{ Body@ *const b = &$body[i]; b->mass += v, b->speed[2] = b->mass % 5; }",
    "kick@(&$body[i], v);", "t = v % 7; if (t > 2) t -= 2; $out[i] += t;"]

# For each: the statement, and where `other` points on the steps on which it is an alias.
DEPENDENT = [
    ("$out[i] = $out[$link[i]] % 97 + v;", "spare"),
    ("if (i % 4) $out[i] = $out[i - 1] % 97 + v;", "spare"),
    ("$out[i] = $other[$link[i]] % 97 + v;", "s->out"),
    ("$out[i] = $other[$link[i] + 8] % 97 + v;", "s->out - 8"),
    ("$out[i] = (i % 4 ? $other[i] % 97 : 0) + v;", "s->out - 1"),
    ("$out[i] = behind@($out, $link[i]) % 97 + v;", "spare"),
    ("$out[i / 2] = $out[i / 2] * 3 % 1009 + v;", "spare"),
    ("$out[$link[i]] = v;", "spare"),
    ("for (int k = 0; k < 3 + (i % 4 < 3); ++k) $wide[3 * i + k] = v;", "spare"),
    ("for (int k = 0; k <= 3; ++k) if (k < 3 || i % 4 < 3) $wide[3 * i + k] = v;", "spare"),
    ("{ long j = i; j -= i % 4 > 0; $out[j] = v; }", "spare"),
    ("if (i % 4 == 0) t = 0;\nt = t * 3 + v; $out[i] = t;", "spare"),
    ("{ Body@ *b = &$body[i]; if (i % 4) --b; b->mass = b->mass * 3 % 1009 + v; }", "spare"),
    ("{ const long *const p = &$other[i]; $out[i] = (i % 4 ? p[7] % 97 : 0) + v; }", "s->out - 8"),
    ("kick@(&$body[i] - (i % 4 > 0), v);", "spare")]


class Ordered:
    def __init__(self, rng, build):
        self.rng, self.hazards = rng, set()
        self.trips, self.cells = rng.choice([400, 4000, 12000]), rng.choice([50, 3000, 40000])
        self.second_cell = rng.choice(["(int)(draw() % M)", "s->cell[2 * i] + 9"])
        self.moves, self.shrinks = rng.choice([0, 7]), rng.choice([8, 99])
        self.aliases, self.alias, self.reach = "0", "spare", "i % 4"
        self.schedule = rng.choice(["", "", " schedule(static)", " schedule(dynamic)",
                                    " schedule(dynamic, 4)", " schedule(static, 8)"])
        self.team, self.is_region = "", rng.random() < 0.3
        self.statements = rng.sample(UPDATES, rng.randint(0, 1))
        if rng.random() < 0.5:
            self.hazards.add("no order")
            self.statements += rng.sample(INDEPENDENT, rng.randint(1, 2))
        else:
            self.make_dependent()
        self.prefix = rng.choice(["s->", ""])
        self.counter = rng.choice(["long", "int"] + ["std::size_t"] * build.has_library)

    def make_dependent(self):
        self.hazards.add("order")
        self.aliases = self.rng.choice(["1", "step > 5", "step % 4 == 3"])
        statement, self.alias = self.rng.choice(DEPENDENT)
        if self.rng.random() < 0.5:
            self.schedule = self.rng.choice([" schedule(dynamic, 4)", " schedule(static, 8)"])
        else:
            self.team, self.reach = self.rng.choice([" num_threads(s->threads)", " if (0)"]), "i"
            if self.rng.random() < 0.2:
                self.statements, self.alias = UPDATES[:1], "s->grid - 8"
                statement = "$out[i] = $other[$cell[2 * i] % 40 + 8];"
        self.statements.append(statement)

    def kernel(self):
        body = "\n".join(["const long v = $field[$cell[2 * i]] + $field[$cell[2 * i + 1]] + i % 5;",
                          *self.statements])
        loop = f"for ({self.counter} i = 0; i < ({self.counter})s->n; ++i) {{\n{body}\n}}"
        if self.is_region:
            loop = (f"#pragma omp parallel{self.team}\n{{\nlong t = 0;\n"
                    f"#pragma omp for{self.schedule}\n{loop}\n(void)t;\n}}")
        else:
            loop = f"long t;\n#pragma omp parallel for private(t){self.schedule}{self.team}\n{loop}"
        copies = "".join(f"__typeof__(s->{name}) const {name} = s->{name};\n" for name in ARRAYS)
        return ("static inline void kick@(Body@ *b, long v) { b->mass = b->mass * 5 % 1013 + v; }\n"
                "static inline long behind@(const long *a, int k) { return a[k]; }\n"
                f"void run@(struct State@ *s) {{\n{copies * (not self.prefix)}{loop}\n}}\n"
                ).replace("$", self.prefix)

    def files(self, seed):
        """The text that it adds to each file."""
        texts = {"data.h": STATE.format(), "kernels": self.kernel(),
                 "main": PROGRAM.format(**vars(self), seed=seed)}
        return {name: text.replace("@", f"_{seed}") for name, text in texts.items()}
