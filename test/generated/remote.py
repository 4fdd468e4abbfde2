"""Writes programs over OpenSHMEM or MPI. Each kernel works out locally what it must find."""

import random

PRELUDE = r"""
#include <stdio.h>
#include <stdlib.h>
static int me, pes, failures;
static unsigned long mix(unsigned long x) {
  x = (x + 1) * 0x9e3779b97f4a7c15ul;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ul;
  return x ^ (x >> 27);
}
static long stored(int pe, long at, int sweep) {
  return (long)(mix((unsigned long)(pe + 8 * sweep + 64 * at)) % 1000);
}
static void expect(int holds, int kernel, int sweep) {
  if (!holds && !failures++)
    printf("kernel %d is wrong on %d in sweep %d\n", kernel, me, sweep);
}
"""
PATTERNS = ["mix(@SEED@ + 977 * i + from)", "mix(@SEED@ + 977 * i + from + 31 * sweep)",
            "mix(@SEED@ + 977 * i + from + 31 * (sweep % 2))", "(unsigned long)i * 7 + sweep",
            "mix(@SEED@ + i % 5)", "mix(i ? @SEED@ + i + 1000003 * sweep : 0)"]
TYPES = {"int": "MPI_INT", "long": "MPI_LONG", "double": "MPI_DOUBLE", "float": "MPI_FLOAT"}
OPERATORS = {"add": ("MPI_SUM", "old + term"), "and": ("MPI_BAND", "old & term"),
             "or": ("MPI_BOR", "old | term"), "xor": ("MPI_BXOR", "old ^ term"),
             "min": ("MPI_MIN", "old < term ? old : term"),
             "max": ("MPI_MAX", "old > term ? old : term")}
PICK = ("const unsigned long pick = @PATTERN@; const int pe = (int)((pick >> 40) % pes); "
        "const long at = (long)(pick % (@SIZE@ - @WIDTH@ + 1));")


class Shmem:
    header = "#include <shmem.h>\nstatic shmem_ctx_t context;"
    start = ("int level; shmem_init_thread(SHMEM_THREAD_@LEVEL@, &level); me = shmem_my_pe(); "
             "pes = shmem_n_pes(); "
             "if (!@OWN@ || shmem_ctx_create(0, &context)) context = SHMEM_CTX_DEFAULT;")
    finish = ("if (context != SHMEM_CTX_DEFAULT) shmem_ctx_destroy(context); "
              "shmem_barrier_all(); shmem_finalize();")

    def memory(self, draw, words):
        words.update(HANDLE="@T@ *", HERE="x", SIZE="@N@", OPEN="", FREE="shmem_free(x);",
                     MAKE="@T@ *x = (@T@ *)shmem_malloc(@N@ * sizeof *x);",
                     BEFORE="shmem_barrier_all();",
                     AFTER="shmem_ctx_quiet(context); shmem_barrier_all();")

    def get(self, draw, words, is_c):
        forms = ["shmem_@T@_get(got, far + at, @WIDTH@, pe);",
                 "shmem_getmem(got, far + at, @WIDTH@ * sizeof *got, pe);",
                 "shmem_ctx_@T@_get(context, got, &far[at], @WIDTH@, pe);",
                 f"shmem_get{64 if words['T'] in ('long', 'double') else 32}"
                 "(got, far + at, @WIDTH@, pe);"]
        if words["WIDTH"] == "1":
            forms += ["*got = shmem_@T@_g(far + at, pe);"] * 2
            forms += ["*got = shmem_ctx_@T@_g(context, far + at, pe);"]
            forms += ["*got = shmem_g(far + at, pe);"] * is_c
        return draw.choice(forms)

    def update(self, draw, words, is_c):
        words.update(T=draw.choice(["int", "long"]), WIDTH="1")
        operator = draw.choice(["add", "add", "inc", "and", "or", "xor"])
        if operator == "inc":
            return "add", "(void)terms; shmem_@T@_atomic_inc(far + at, pe);", "1"
        forms = [f"shmem_@T@_atomic_{operator}(far + at, *terms, pe);",
                 f"shmem_ctx_@T@_atomic_{operator}(context, far + at, *terms, pe);"]
        forms += ["shmem_atomic_add(far + at, *terms, pe);"] * (is_c and operator == "add")
        return operator, draw.choice(forms), None

    put = "shmem_@T@_p(far + at, term, pe); shmem_quiet();"
    publish = "shmem_@T@_p(far + at, term, me); shmem_fence();"


class Mpi:
    header = "#include <mpi.h>"
    start = ("int level; MPI_Init_thread(NULL, NULL, MPI_THREAD_@LEVEL@, &level); "
             "MPI_Comm_rank(MPI_COMM_WORLD, &me); MPI_Comm_size(MPI_COMM_WORLD, &pes);")
    finish = "MPI_Finalize();"

    def memory(self, draw, words):
        unit, place = draw.choice(
            [("sizeof(@T@)", "at")] * 3 +
            [("1", "at * sizeof(@T@)"),
             ("me % 2 ? 1 : sizeof(@T@)", "pe % 2 ? at * sizeof(@T@) : (size_t)at")])
        words.update(
            HANDLE="MPI_Win", HERE="window", SIZE=draw.choice(["@N@", "(@N@ + 40 * pe)"]),
            PLACE=f"(MPI_Aint)({place})", OPEN="MPI_Win_lock_all(0, window);",
            MAKE="@T@ *x; MPI_Win window; { const int pe = me; (void)pe; MPI_Win_allocate("
                 f"@SIZE@ * sizeof *x, {unit}, MPI_INFO_NULL, MPI_COMM_WORLD, &x, &window); }}",
            BEFORE="MPI_Win_sync(window); MPI_Barrier(MPI_COMM_WORLD);",
            AFTER="MPI_Win_flush_all(window); MPI_Barrier(MPI_COMM_WORLD); MPI_Win_sync(window);",
            FREE="MPI_Win_unlock_all(window); MPI_Win_free(&window);")

    def get(self, draw, words, is_c):
        words["GLOBAL"] = "static MPI_Datatype row@K@;"
        words["OPEN"] += " MPI_Type_contiguous(@WIDTH@, @TYPE@, &row@K@); MPI_Type_commit(&row@K@);"
        words["FREE"] += " MPI_Type_free(&row@K@);"
        operands = "got, @WIDTH@, @TYPE@, pe, @PLACE@, @WIDTH@, @TYPE@, far"
        return draw.choice(
            [f"MPI_Get({operands}); MPI_Win_flush{rest};"
             for rest in ["(pe, far)", "_local(pe, far)", "_all(far)", "_local_all(far)"]] +
            ["MPI_Get(got, 1, row@K@, pe, @PLACE@, 1, row@K@, far); MPI_Win_flush(pe, far);"] +
            [f"MPI_Request request; MPI_Rget({operands}, &request); "
             "MPI_Wait(&request, MPI_STATUS_IGNORE);"])

    def update(self, draw, words, is_c):
        is_real = words["T"] in ("double", "float")
        operator = draw.choice(["add", "add", "min", "max"] + ["and", "or", "xor"] * (not is_real))
        call = ("MPI_Accumulate(terms, @WIDTH@, @TYPE@, pe, @PLACE@, @WIDTH@, @TYPE@, "
                f"{OPERATORS[operator][0]}, far);")
        epoch = draw.choice(["fence", "flush", "local"])
        if epoch == "fence":
            words.update(OPEN="", BEFORE="MPI_Win_fence(0, window);",
                         AFTER="MPI_Win_fence(0, window);", FREE="MPI_Win_free(&window);")
        return operator, call + " MPI_Win_flush_local(pe, far);" * (epoch == "local"), None

    put = "MPI_Put(&term, 1, @TYPE@, pe, @PLACE@, 1, @TYPE@, far); MPI_Win_flush(pe, far);"
    publish = "x[at] = term; MPI_Win_sync(far);"


def through_helper(draw, words, access, operand, is_c):
    """Gives the statement that makes the access, and may define a helper for it."""
    parameters = f"@HANDLE@ far, int pe, long at, @T@ *{operand}"
    arguments = f"far, pe, at, {operand}"
    form = draw.choice(["inline", "function"] + ["template", "functor", "lambda"] * (not is_c))
    words["HELPER"] = {
        "function": f"static void help@K@({parameters}) {{ {access} }}",
        "template": f"template <class Far> void help@K@(Far far, int pe, long at, @T@ *{operand})"
                    f" {{ {access} }}",
        "functor": f"struct Help@K@ {{ void operator()({parameters}) const {{ {access} }} }};",
    }.get(form, "")
    return {"inline": f"{{ {access} }}", "functor": f"Help@K@()({arguments});",
            "lambda": f"[&] {{ {access} }}();"}.get(form, f"help@K@({arguments});")


def kernel(draw, library, number, is_c, is_threaded):
    words = dict(K=str(number), T=draw.choice(list(TYPES)), SEED=str(draw.randrange(10**6)),
                 N=str(draw.choice([12, 300, 2000, 40000])), PATTERN=draw.choice(PATTERNS),
                 TRIPS=str(draw.choice([0, 3, 60, 400])), WIDTH=draw.choice("1113"),
                 PICK=PICK, GLOBAL="", HELPER="", CHECK="")
    library.memory(draw, words)
    kind = draw.choice(["get"] * 4 + ["update"] * 4 + ["put", "poll"])
    pragma = draw.choice(["", "#pragma omp parallel for reduction(+ : wrong)",
                          "#pragma omp parallel reduction(+ : wrong)\n#pragma omp for"]
                         ) if is_threaded and kind in ("get", "update") else ""
    if kind == "update":
        operator, access, constant = library.update(draw, words, is_c)
        words["TERM"] = constant or "(@T@)(stored(from, i * @WIDTH@ + k, sweep) - 300)"
        body = ("@T@ *const terms = operands + i * @WIDTH@; "
                "for (int k = 0; k < @WIDTH@; ++k) terms[k] = @TERM@; "
                + through_helper(draw, words, access, "terms", is_c))
        words["CHECK"] = f"""for (int from = 0; from < pes; ++from)
      for (long i = 0; i < @TRIPS@; ++i) {{
        @PICK@
        for (int k = 0; pe == me && k < @WIDTH@; ++k) {{
          const @T@ old = model[at + k], term = @TERM@;
          model[at + k] = {OPERATORS[operator][1]};
        }}
      }}
    for (long at = 0; at < size; ++at)
      wrong += x[at] != model[at];"""
    else:
        words["WIDTH"] = words["WIDTH"] if kind == "get" else "1"
        get = through_helper(draw, words, library.get(draw, words, is_c), "got", is_c)
        body = "@T@ got[@WIDTH@]; " + {
            "get": get + " for (int k = 0; k < @WIDTH@; ++k) "
                         "wrong += got[k] != (@T@)stored(pe, at + k, sweep);",
            # Each process has elements of its own to write.
            "put": f"if (at % pes == me) {{ const @T@ term = (@T@)i; {get} "
                   f"if (i % 3) {{ {library.put} {get} wrong += *got != term; }} }}",
            "poll": "(void)at; (void)pe; { const long at = i; const @T@ term = -1; "
                    f"{{ {library.publish} }} const int pe = (me + 1) % pes; "
                    f"do {{ {get} }} while (*got != term); }}"}[kind]
        words["TRIPS"] = {"get": words["TRIPS"], "put": "40", "poll": "3"}[kind]
    text = f"""@GLOBAL@
@HELPER@
static void kernel@K@(void) {{
  @MAKE@
  @HANDLE@ const far = @HERE@;
  long size;
  {{ const int pe = me; (void)pe; size = @SIZE@; }}
  @T@ *const model = (@T@ *)malloc(size * sizeof *model);
  @T@ *const operands = (@T@ *)malloc((@TRIPS@ * @WIDTH@ + 1) * sizeof *operands);
  @OPEN@
  for (int sweep = 0; sweep < 4; ++sweep) {{
    const int from = me;
    long wrong = 0;
    for (long at = 0; at < size; ++at)
      x[at] = model[at] = (@T@)stored(me, at, sweep);
    @BEFORE@
{pragma}
    for (long i = 0; i < @TRIPS@; ++i) {{
      (void)from;
      @PICK@
      {body}
    }}
    @AFTER@
    @CHECK@
    expect(!wrong, @K@, sweep);
  }}
  @FREE@
  free(model);
  free(operands);
}}
"""
    words["TYPE"] = TYPES[words["T"]]
    while "@" in text:
        for word, meaning in words.items():
            text = text.replace(f"@{word}@", meaning)
    return text


def program(seed, name, is_c, is_threaded, has_context, kernels):
    draw = random.Random(seed)
    library = Shmem() if name == "shmem" else Mpi()
    calls = " ".join(f"kernel{number}();" for number in range(kernels))
    start = library.start.replace("@LEVEL@", "MULTIPLE" if is_threaded else "SINGLE")
    start = start.replace("@OWN@", str(int(has_context)))
    return (library.header + PRELUDE +
            "".join(kernel(draw, library, number, is_c, is_threaded) for number in range(kernels)) +
            f"int main(void) {{\n  {start}\n  {calls}\n  {library.finish}\n"
            '  if (!failures)\n    puts("right");\n  return 0;\n}\n')
