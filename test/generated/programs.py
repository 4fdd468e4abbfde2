"""Whole programs around the kernels: their data, call paths, and what changes between steps.

Several programs share their files and one executable, which takes a seed and prints a hash of each
step's results. A program's text depends on its seed alone.
"""

import random

import layers
from builds import Build
from composed import Composed
from kernels import Gather, Scatter
from orders import Ordered

HEADER = """#include <math.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#ifdef __cplusplus
template <class T> struct View {
  T *first;
  long count;
  T &operator[](long i) const { return first[i]; }
  T &operator()(long i) const { return *(first + i); }
  T *begin() const { return first; }
  T *end() const { return first + count; }
};
#endif
""" + layers.HEADER

DECLARATIONS = """typedef {kernel.type} T@;
typedef {kernel.index_type} I@;
struct Data@ {{
  T@ *y, *z, *in, *w, *v, *out, *other;
  I@ *idx, *own;
  int *start, *ids, width, chunk, threads;
  long n, size;
  omp_lock_t *locks;
}};
extern struct Data@ data@;
void kernel@(struct Data@ *d);
"""

SUPPORT = """#include "data.h"
#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#define NEW(T, count) (T *)calloc((count) + 1, sizeof(T))
static unsigned long state, hash;
static unsigned long draw(void) {
  state = state * 6364136223846793005ul + 1442695040888963407ul;
  return state >> 33;
}
/* The sign of a zero depends on the order of a minimum, and is dropped. */
#define MIX(x) (hash = hash * 1000003 + ((x) == (x) ? (unsigned long)(long)(x) : 77))
"""

# Each step starts from fresh values in the rows that it may use, and ends by hashing them.
DATA = """struct Data@ data@;
static const long trips@ = {trips}, rows@ = {rows};
static void index@(struct Data@ *d, long every) {{
  for (long j = every - 1; j < 3 * trips@; j += every)
    d->idx[j] = (I@)(2 * (({pattern}) % rows@));
}}
static void create@(struct Data@ *d) {{
  const long owned = rows@ > trips@ ? rows@ : trips@;
  d->n = trips@, d->width = {kernel.width}, d->chunk = 5, d->threads = 3;
  d->size = (2 * owned + 8) * d->width;
  d->in = d->y = NEW(T@, d->size), d->w = d->z = d->other = NEW(T@, d->size);
  d->v = NEW(T@, 3 * trips@), d->out = NEW(T@, trips@);
  d->idx = NEW(I@, 3 * trips@), d->own = NEW(I@, trips@);
  d->start = NEW(int, trips@), d->ids = NEW(int, 3 * trips@);
  for (long j = 0; j < 3 * trips@; ++j)
    d->ids[j] = (int)j, d->v[j] = {kernel.operand};
  for (long i = 0; i < trips@; ++i) {{
    d->own[i] = (I@)(2 * (i * {stride} % owned) + 1);
    d->start[i + 1] = d->start[i] + (int)(draw() % 4);
  }}
  index@(d, 1);
  {locks}
}}
static void prepare@(struct Data@ *d, int step) {{
  {changes}
  {each} {{ d->y[e] = (T@)(1 + (e + step) % 61); {fill_other} }}
}}
static void digest@(struct Data@ *d) {{
  {each} {{ MIX(d->y[e]); {mix_other} }}
  for (long i = 0; i < trips@; ++i)
    MIX(d->out[i]), d->out[i] = 0;
  printf("%lx\\n", hash);
}}
"""

EVERY_ELEMENT = "for (long e = 0; e < d->size; ++e)"
USED_ELEMENTS = ("for (long j = 0, e; j < 4 * trips@ && "
                 "(e = j < trips@ ? d->own[j] : d->idx[j - trips@], 1); ++j)")
PATTERNS = ["draw()", "draw()", "j / 3 + draw() % 9", "j * rows@ / (3 * trips@ + 1)",
            "draw() % 4 ? draw() % 50 * 7919 : draw()"]


def changes(rng, kernel):
    """Statements that disturb a plan, each on some steps."""
    moves = "d->y = NEW(T@, d->size); d->in = d->y; d->w = d->z = d->other;"
    options = ["index@(d, 1);", "index@(d, 97);", "index@(d, 97);", "index@(d, 1500);",
               "d->n = trips@ / 4 * 2;", "d->n = trips@;", "d->chunk = step + 1;",
               "d->threads = 1 + step % 5;", "omp_set_num_threads(1 + step % 8);",
               "d->idx = NEW(I@, 3 * trips@); index@(d, 1);", moves]
    chosen = rng.sample(options, rng.randint(0, 3))
    aliases = []
    if kernel.may_alias:
        aliases = ["d->in = d->w = d->y;", rng.choice(["d->in = d->y;", "d->w = d->y;"])]
    if kernel.may_overlap:
        aliases = [f"d->z = d->y + {rng.choice([0, 2, 6])} * d->width;"]
    when = ["step == 4", "step == 6", "step >= 5", "step % 3 == 2", "step == 7"]
    text = [f"if ({rng.choice(when)}) {{ {change} }}" for change in chosen]
    if isinstance(kernel, Scatter):
        text.append("d->in = d->w = d->z = d->other;")
    text += [f"if ({rng.choice(when + ['1'])}) {{ {alias} }}" for alias in aliases]
    return "\n  ".join(text)


def data(rng, kernel):
    is_scatter = isinstance(kernel, Scatter)
    has_locks = is_scatter and kernel.guard == "lock"
    return DATA.format(
        kernel=kernel, trips=kernel.trips // 2 * 2, rows=kernel.rows,
        pattern=rng.choice(PATTERNS if is_scatter else PATTERNS[:2] + PATTERNS[-1:]),
        # A prime above any count of rows, so that owned rows differ.
        stride=rng.choice([1, 15485863]),
        locks=("d->locks = NEW(omp_lock_t, 2 * owned);\n  for (long r = 0; r < 2 * owned; ++r)\n"
               "    omp_init_lock(d->locks + r);") * has_locks,
        changes=changes(rng, kernel), each=EVERY_ELEMENT if is_scatter else USED_ELEMENTS,
        fill_other="d->other[e] = (T@)(1 + (e + step) % 5);" * (is_scatter or rng.random() < 0.2),
        mix_other="MIX(d->other[e]);" * is_scatter)


def call_path(rng, kernel, files):
    """Adds functions that lead to the kernel, in either file. Returns the statement of a step."""
    call = "kernel@(d);"
    if kernel.region == "orphaned":
        call = f"\n#pragma omp parallel\n{call}"
    for level in range(rng.randint(0, 3)):
        name = f"relay@_{level}"
        bodies = [call, call, f"if (depth >= 0) {{ {call} }}",
                  f"if (depth) {name}(d, depth - 1); else {{ {call} }}",
                  f"for (int r = 0; r < 5; ++r) {{ if (r == 2) return; {call} }}",
                  f"int r = 0; do {{ {call} if (depth) break; }} while (++r < 2);",
                  f"switch (depth) {{ case 9: break; default: {{ {call} }} }}"]
        files["data.h"] += f"void {name}(struct Data@ *d, int depth);\n"
        files[rng.choice(["main", "kernels"])] += (
            f"void {name}(struct Data@ *d, int depth) {{ {rng.choice(bodies)} }}\n")
        call = rng.choice([f"{name}(d, 1);", f"{name}(d, 0);",
                           f"{{ void (*volatile f)(struct Data@ *, int) = {name}; f(d, 1); }}"])
    if kernel.may_run_twice and rng.random() < 0.3:
        files["main"] += (f"static void *rival@(void *p) {{ struct Data@ *d = (struct Data@ *)p;\n"
                          f"for (int r = 0; r < 3; ++r) {{ {call} }}\nreturn 0; }}\n")
        call = ("{ pthread_t t; if (pthread_create(&t, 0, rival@, d)) abort();\n"
                "rival@(d); pthread_join(t, 0); }")
    return f"{{ struct Data@ *d = &data@; prepare@(d, step); {call} digest@(d); }}\n"


def add_program(seed, files):
    """Returns its hazards."""
    rng, build = random.Random(seed), Build(seed)
    if (family := rng.random()) < 0.7:
        program = (Composed if family < 0.5 else Ordered)(rng, build)
        for file, text in program.files(seed).items():
            files[file] += text
        return program.hazards
    hazards = {"names"} if build.has_macros else set()
    creation = steps = ""
    for number in range(rng.choice([1, 1, 2])):
        kernel = rng.choice([Scatter, Scatter, Scatter, Gather])(rng, build.is_cxx)
        own = {"data.h": DECLARATIONS.format(kernel=kernel), "kernels": kernel.definition(),
               "main": data(rng, kernel)}
        hazards |= kernel.hazards
        name = f"_{seed}_{number}"
        steps += call_path(rng, kernel, own).replace("@", name)
        creation += f"create{name}(&data{name});\n"
        for file, text in own.items():
            files[file] += text.replace("@", name)
    loop = rng.choice(["for (int step = 0; step < 10; ++step) {{\n{}}}",
                       "int step = 0;\nwhile (++step < 11) {{\n{}}}",
                       "int step = 0;\nagain:\n{}if (++step < 10) goto again;"])
    files["main"] += f"static void program{seed}(void) {{\n{creation}{loop.format(steps)}\n}}\n"
    return hazards


def generate(seeds):
    """For seeds of one batch: the text of each file by name, and each program's hazards."""
    build, include = Build(seeds[0]), '#include "data.h"\n'
    headers = ["atomic", "map", "mutex", "vector"] * build.has_library
    headers += ["stdatomic.h"] * (not build.is_cxx)
    files = {"data.h": "".join(f"#include <{name}>\n" for name in headers) + HEADER,
             "kernels": include,
             "second": include, "main": SUPPORT + layers.DRIVER}
    hazards = {seed: add_program(seed, files) for seed in seeds}
    cases = "".join(f"case {seed}: program{seed}(); return 0;\n" for seed in seeds)
    files["main"] += ("int main(int count, char **words) {\n"
                      f"switch (state = atol(words[count - 1])) {{\n{cases}}}\nreturn 2;\n}}\n")
    suffix = ".cpp" if build.is_cxx else ".c"
    return {name if "." in name else name + suffix: text for name, text in files.items()
            if text != include}, hazards
