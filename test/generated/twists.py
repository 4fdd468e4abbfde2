"""Ways to complicate a composed program and keep it legal. Each belongs to a kind of fault."""

TWISTS = []


def twist(kind, suits=lambda program: True):
    def register(change):
        TWISTS.append((kind, suits, change))
    return register


def draw(rng, program):
    """At most one, since most set the same aspects."""
    if rng.random() < 0.45:
        return []
    kind, _, change = rng.choice([row for row in TWISTS if row[1](program)])
    program.hazards.add(kind)
    return [change]


def is_cxx(program):
    return program.is_cxx


def add_to_integers(p):
    p.type, p.op, p.value = "long", "+", "(T@)(i % 7 + 1)"


def beside_thread(p, work):
    """Another thread does `work` for as long as each step runs, `rounds@` times in all."""
    p.trips = 3000
    p.main += ("static int stops@;\nstatic long rounds@;\n"
               "static void *rival@(void *p) {\nstruct State@ *s = (struct State@ *)p;\n"
               "for (rounds@ = 0; !__atomic_load_n(&stops@, __ATOMIC_ACQUIRE); ++rounds@) {\n"
               f"{work}\n}}\nreturn 0;\n}}\n")
    p.step = ("pthread_t t;\nstops@ = 0;\nif (pthread_create(&t, 0, rival@, s)) abort();\n"
              "for (int r = 0; r < 4; ++r) run@(s);\n"
              "__atomic_store_n(&stops@, 1, __ATOMIC_RELEASE);\npthread_join(t, 0);\n")
    p.reads_back = False


@twist("lock")
def output_under_lock(p):
    p.guard = p.rng.choice(["critical", "lock"])
    p.setup = "s->log = tmpfile();"
    if p.rng.random() < 0.5:
        p.locked = 'fprintf(s->log, "("); fprintf(s->log, ")");'
    else:
        add_to_integers(p)
        p.helpers.append("static int noisy@(struct State@ *s, long i) {\n"
                         'if (i % 50 == 7) fprintf(s->log, "()");\nreturn s->idx[i];\n}')
        p.index, p.route = "noisy@(s, i)", "inline"
    p.finish = ("rewind(s->log);\nfor (int c; (c = fgetc(s->log)) != EOF;) MIX(c);\n"
                'printf("%lx\\n", hash);')


@twist("lock")
def counter_under_lock(p):
    p.guard, p.locked = p.rng.choice(["critical", "lock"]), "s->seen[0] += 1;"


@twist("lock")
def input_under_lock(p):
    add_to_integers(p)
    p.guard, p.route, p.value = "lock", "inline", "(share@[0] + share@[31])"
    p.shared = "extern int share@[32];"
    p.main += "int share@[32] = {5};\n"
    beside_thread(p, "omp_set_lock(s->lock);\n--share@[0];\nsched_yield();\n++share@[31];\n"
                     "omp_unset_lock(s->lock);\nsched_yield();")
    p.trips = 200


@twist("callee", is_cxx)
def specialised_helper(p):
    p.is_template, p.step = True, "again@(s);"
    p.helpers.append("template <bool> void note@(long *seen, int k) {\n#pragma omp atomic\n"
                     "seen[k] += 1;\n}\ntemplate <> inline void note@<false>(long *, int) {}")
    p.statements.append("note@<Counts>(s->seen, s->idx[i]);")


@twist("callee")
def variants(p):
    for name, amount in [("gnu", 2), ("llvm", 2), ("base", 1)]:
        if name == "base":
            p.helpers += [f"#pragma omp declare variant({vendor}@) "
                          f"match(implementation = {{vendor({vendor})}})"
                          for vendor in ("gnu", "llvm")]
        p.helpers.append(f"static void {name}@(long *e) {{\n"
                         f"#pragma omp atomic\n*e += {amount};\n}}")
    p.statements.append("base@(&s->seen[s->idx[i]]);")


@twist("linker", is_cxx)
def instances_in_two_units(p):
    p.is_template, p.step = True, "run@(s);\nagain@(s);"
    p.statements.append("if constexpr (Counts) {\n#pragma omp atomic\ns->seen[s->idx[i]] += 1;\n}")


@twist("names", is_cxx)
def names_that_look_alike(p):
    if p.build.has_library:
        member, field, fill = "std::vector<int>", "weight", "std::vector<int>(s->n, {})"
    else:
        member, field, fill = "View<int>", "weight.first", "View<int>{{ones@ + {}}}"
    p.helpers.append(f"template <int> struct Grid@ {{ static inline {member} weight; }};\n"
                     "static int ones@[] = {0, 1, 2, 3};")
    p.locals = "".join(f"Grid@<{level}>::weight = {fill.format(level + 1)};\n" for level in (0, 1))
    p.region = "combined"
    p.statements.append(f"s->out[i] += Grid@<0>::{field}[0] + 10 * Grid@<1>::{field}[0];")
    if p.rng.random() < 0.5:
        p.locals += "using Level = Grid@<0>;\n"
        p.statements.append(f"{{ using Level = Grid@<1>; s->out[i] += Level::{field}[0]; }}")


@twist("barrier")
def master_waits_for_progress(p):
    p.guard, p.op, p.clauses = "atomic", "+", " schedule(dynamic, 8)"
    p.region = p.rng.choice(["region", "orphaned"])
    p.helpers.append("static long done@;")
    p.before_loop = ("#pragma omp master\n"
                     "for (long seen = 0; omp_get_num_threads() > 1 && seen < s->n / 2;) {\n"
                     "sched_yield();\n#pragma omp atomic read\nseen = done@;\n}")
    p.statements.append("#pragma omp atomic\ndone@ += 1;")
    p.after_loop = "#pragma omp single\ndone@ = 0;"


@twist("barrier")
def cancelled_region(p):
    p.region = "region"
    p.before_loop = "if (!s->threads && !omp_get_thread_num()) {\n#pragma omp cancel parallel\n}"
    p.after_loop = "#pragma omp single\ns->seen[1] += 1;"
    p.finish = "s->threads = 0;\nrun@(s);"


@twist("not shared", is_cxx)
def firstprivate_reference(p):
    p.region, p.team = "combined", " firstprivate(scratch)"
    p.helpers.append("struct Scratch@ { long *p = new long[1]();\nScratch@() = default;\n"
                     "Scratch@(const Scratch@ &) {}\n~Scratch@() { delete[] p; } };")
    p.locals = "struct { Scratch@ inner; } work;\nScratch@ &scratch = work.inner;"
    p.statements.append("scratch.p[0] = i + 1;\ns->out[i] += scratch.p[0];")
    p.after_region = "s->seen[1] += work.inner.p[0];"


@twist("not shared")
def stack_behind_context(p):
    p.helpers.append("static struct Context@ { long *to; } contexts@[64];\n"
                     "static void emit@(struct Context@ *c, int k) {\n#pragma omp atomic\n"
                     "c->to[k] += 1;\n}")
    p.statements.append("{ const int me = omp_get_thread_num();\nlong local[4] = {0};\n"
                        "contexts@[me].to = local;\nemit@(&contexts@[me], s->idx[i] % 4);\n"
                        "s->out[i] += local[0] + 2 * local[2]; }")


@twist("not shared", lambda p: not p.build.is_packed)
def atomics_of_another_thread(p):
    add_to_integers(p)
    p.guard, p.cells = "atomic", 3
    first = p.element("s->cell", 0)
    beside_thread(p, f"__atomic_fetch_add(&{first}, 1, __ATOMIC_RELAXED);\n"
                     "if (rounds@ % 4096 == 0) sched_yield();")
    p.step += f"{first} -= rounds@;"


# For a packed record Clang calls libatomic, whose locks are the process's own.
@twist("not shared", lambda p: not p.build.is_packed)
def atomics_of_another_process(p):
    add_to_integers(p)
    p.guard, p.reads_back, p.trips, p.cells = "atomic", False, 3000, 200
    p.allocate = ("(C@ *)mmap(0, Cells * sizeof(C@), PROT_READ | PROT_WRITE, "
                  "MAP_SHARED | MAP_ANONYMOUS, -1, 0)")
    p.setup, p.refills, p.digests = "const pid_t child = fork();", "0", "0"
    p.step = "for (int r = 0; r < 10; ++r) run@(s);"
    p.finish = ("if (!child) _exit(0);\nwait(0);\nfor (int k = 0; k < Cells; ++k) "
                f"MIX({p.element('s->cell', 'k')});\nprintf(\"%lx\\n\", hash);")


@twist("algebra")
def product_of_zero(p):
    p.type, p.op, p.cells, p.trips = p.rng.choice(["float", "double"]), "*", 3, 3000
    p.value, p.start, p.reads_back = "(T@)8", "0", False


@twist("algebra")
def trapped_exceptions(p):
    p.type, p.op = p.rng.choice(["float", "double"]), p.rng.choice("<>")
    p.value = "(T@)(i % 7 + 1)"
    p.setup = "feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);"


def reduce_cells(p):
    add_to_integers(p)
    p.guard, p.route, p.region = "reduction", "inline", "combined"
    p.reads_back, p.cells = False, 200
    p.locals = "C@ *const cells = s->cell;\nC@ *y = cells;"
    p.team = " reduction(+ : y[:400])"
    # Under a nonmonotonic schedule, Clang 19 vectorises this loop for AVX-512 and loses updates.
    p.clauses = p.clauses.replace("(dynamic", "(monotonic : dynamic")
    p.update = lambda index: f"{p.element('y', index)} += {p.value};"


@twist("algebra")
def declared_reduction(p):
    reduce_cells(p)
    p.layout = "record"
    p.helpers.append("#pragma omp declare reduction(+ : C@ : omp_out.value = "
                     "(omp_out.value + omp_in.value) % 101) initializer(omp_priv = {0})")


@twist("algebra")
def reduction_reads_original(p):
    reduce_cells(p)
    p.layout = "scalar"
    p.team += " num_threads(1)"
    p.statements.append("s->out[i] += s->same[s->idx[i]];")


@twist("address arithmetic")
def conditional_leader(p):
    add_to_integers(p)
    p.layout, p.route, p.reads_back = "scalar", "inline", False
    far = p.rng.choice([20, 60])
    p.statements += [p.guarded("s->cell[a]", "1"), p.guarded("s->cell[a + 1]", "1"),
                     f"if (b != a) {{\n{p.guarded('s->cell[b]', '1')}\n}}",
                     p.guarded(f"s->cell[b + {far}]", "1")]
    p.statements.insert(0, "const int a = s->idx[i], b = s->idx[i / 2 * 2];")


@twist("address arithmetic")
def unsigned_first(p):
    add_to_integers(p)
    p.layout, p.region, p.reads_back, p.index = "scalar", "combined", False, "place[i]"
    p.setup = "for (int i = 0; i < N; ++i) s->seen[i] = i;"
    p.locals = ("const unsigned halo = s->halo;\nconst int n = (int)s->n;\n"
                "const long *place = s->seen + 2, *x = s->same + 2;\nlong *out = s->out + 2;")
    p.header = "for (int i = -halo; i < n - 2; ++i)"
    p.value = "1"
    p.statements.append("out[i] += x[i];")


@twist("other code", lambda p: "-march=native" in p.build.options)
def branch_by_library_macro(p):
    p.reads_back = True
    value = p.element("s->same", "s->own[i]")
    p.read_back = lambda: (f"#ifdef FP_FAST_FMA\ns->out[i] += (long)fma(2, {value}, 0);\n"
                           f"#else\ns->out[i] += 2 * (long){value};\n#endif")
    if p.op in "-^|":
        add_to_integers(p)


@twist("runtime")
def default_team_as_zero(p):
    p.region, p.team = "combined", " num_threads(s->threads - 3)"


@twist("one loop", is_cxx)
def global_operator(p):
    p.helpers.append("struct Sum@ { long value; };\n"
                     "inline Sum@ &operator+=(Sum@ &a, const Sum@ &b) "
                     "{ a.value += b.value; return a; }")
    p.region = "combined"
    p.after_region = ("static Sum@ sums[64];\n#pragma omp parallel for\n"
                      "for (long i = 0; i < s->n; ++i) {\n#pragma omp critical\n"
                      "sums[s->idx[i] % 64] += Sum@{1};\n}\ns->seen[1] = sums[2].value;")


@twist("one loop", is_cxx)
def caught_value(p):
    p.helpers.append("inline void check@(long i) { if (i % 97 == 0) throw i; }")
    p.statements.append("try { check@(i); } catch (long at) { s->out[i] += at; }")


@twist("hidden code", is_cxx)
def constructors_without_a_call(p):
    add_to_integers(p)
    p.region, p.team = "combined", " num_threads(1)"
    p.helpers.append(f"static const C@ *peeked@;\nstruct Peek@ {{ long value = "
                     f"{p.element('peeked@', 0)};\nPeek@() = default;\nPeek@(int) {{}}\n"
                     "Peek@(const Peek@ &) {} };")
    p.locals = "peeked@ = s->cell;"
    p.statements.append(p.rng.choice([
        "{ const Peek@ pair[2] = {1}; s->out[i] += pair[1].value; }",
        "try { if (i % 97 == 0) throw Peek@(); } catch (Peek@ c) { s->out[i] += c.value; }"]))


@twist("operands", is_cxx)
def operand_of_a_class(p):
    add_to_integers(p)
    p.guard, p.route, p.value = "critical", "inline", "Amount@{(long)i % 7}"
    p.helpers.append("struct Amount@ { long value; operator long() const { return value; }\n"
                     "long operator+() const { return 99; } };")


@twist("false proof")
def restrict_pointer_copied(p):
    add_to_integers(p)
    p.region = "combined"
    p.helpers.append("static const long *alias@;")
    p.locals = ("long *__restrict mine = s->seen;\nconst long *const based = mine;\n"
                "__builtin_memcpy(&alias@, &based, sizeof based);")
    p.statements.append("#pragma omp atomic\nmine[s->own[i]] += 1;\n"
                        "s->out[i] += alias@[s->own[i]];")


@twist("chunks")
def recurrence_within_chunks(p):
    p.header, p.reads_back = "for (long i = 0; i < s->n; ++i)", False
    p.clauses = f" schedule({p.rng.choice(['static', 'dynamic'])}, 7)"
    p.statements.append("s->out[i] = (i % 7 ? s->out[i - 1] : 0) + s->idx[i];")


@twist("lock", lambda p: p.build.has_library)
def iterator_under_lock(p):
    p.guard, p.region, p.route, p.locked = "critical", "combined", "inline", "++next;"
    p.locals = "std::vector<char> work(2 * s->n);\nauto next = work.begin();"
    p.after_region = "s->seen[1] = next - work.begin();"


@twist("false proof", lambda p: p.build.has_library)
def swapped_vectors(p):
    p.region = "combined"
    add_to_integers(p)
    p.locals = ("std::vector<long> now(2 * s->n), before(2 * s->n);\n"
                "const long *kept = before.data();\nnow.swap(before);")
    p.statements.append("#pragma omp atomic\nnow[s->own[i]] += 1;\ns->out[i] += kept[s->own[i]];")


@twist("operands")
def sum_of_several_terms(p):
    add_to_integers(p)
    p.guard, p.reads_back = "critical", False
    mine, same = p.element("s->cell", "s->own[i]"), p.element("s->same", "s->own[i]")
    p.statements.append(f"#pragma omp critical\n{mine} = {mine} + 1 + {same};")


@twist("changed schedule")
def one_huge_chunk(p):
    p.region, p.clauses = "combined", " schedule(dynamic, 0x7fffffff) proc_bind(close)"
    p.statements.append("s->out[i] += s->own[s->idx[i] % s->n];")


@twist("hidden code")
def combiner_that_scatters(p):
    p.region, p.team = "combined", " reduction(join@ : tally)"
    p.helpers.append("static void join@(long *to, const long *from) {\n"
                     "static const int at[2] = {0, 0};\n#pragma omp parallel for\n"
                     "for (int k = 0; k < 2; ++k) {\n"
                     "#pragma omp atomic\nto[at[k]] += k * *from;\n}\n}\n"
                     "#pragma omp declare reduction(join@ : long : join@(&omp_out, &omp_in)) "
                     "initializer(omp_priv = 0)")
    p.locals, p.after_region = "long tally = 0;", "s->seen[1] = tally;"
    p.statements.append("tally += 1;")


@twist("dropped pragma")
def simd_reduction_by_assignment(p):
    p.statements.append("{ long picked = 10;\n#pragma omp simd reduction(+ : picked)\n"
                        "for (int k = 0; k < 4; ++k)\nif (k == i % 4) picked = s->idx[i];\n"
                        "s->out[i] += picked; }")


@twist("lock", lambda p: not p.build.has_macros)
def tally_shared_by_copyprivate(p):
    p.guard, p.region, p.route, p.locked = "critical", "region", "inline", "tally[i % 2] += 1;"
    p.before_loop = "long mine[2] = {0}, *tally = mine;\n#pragma omp single copyprivate(tally)\n{}"
    p.after_loop = "#pragma omp single\ns->seen[1] = tally[0];"


@twist("shared temporary")
def unnamed_object_under_lock(p):
    p.guard, p.region, p.route, p.locked = "critical", "combined", "inline", "tally[i % 2] += 1;"
    p.locals = "long *tally = " + ("new long[2]();" if p.is_cxx else "(long[2]){0};")
    p.after_region = "s->seen[1] = tally[0];" + " delete[] tally;" * p.is_cxx


@twist("compare and swap")
def swap_loop(p):
    add_to_integers(p)
    cell, relaxed = "s->seen[s->idx[i]]", "__ATOMIC_RELAXED"
    p.region, p.guard = "combined", "atomic"
    p.statements.append(p.rng.choice([
        f"{{ long old = __atomic_load_n(&{cell}, {relaxed});\nwhile (!__atomic_compare_exchange_n("
        f"&{cell}, &old, old + i, 1, {relaxed}, {relaxed})) {{}} }}",
        f"{{ long old, seen = __atomic_load_n(&{cell}, {relaxed});\ndo {{ old = seen;\nseen = "
        f"__sync_val_compare_and_swap(&{cell}, old, old - 3); }} while (seen != old); }}"]))


@twist("hand split")
def threads_split_by_number(p):
    p.region = "split"
    p.header = p.rng.choice([
        "for (long i = omp_get_thread_num(); i < s->n; i += omp_get_num_threads())",
        "for (long t = omp_get_thread_num(), i = s->n * t / omp_get_num_threads();\n"
        "i < s->n * (t + 1) / omp_get_num_threads(); ++i)"])


@twist("needless store")
def maximum_of_a_constant(p):
    p.region, top = "combined", "tops[s->idx[i] / 2 % 2][0]"
    p.type, p.op, p.value = "long", ">", "(T@)(i % 7 + 1)"
    p.locals = ("static const long ceiling[1] = {1000};\n"
                "long *const tops[2] = {s->seen, (long *)ceiling};")
    p.statements.append(f"#pragma omp critical\nif (i % 900 > {top}) {top} = i % 900;")


@twist("names")
def row_that_declares_its_stride(p):
    p.helpers.append("enum { stride@ = 0 };")
    p.statements.append("for (int k = 0; k < 2; ++k) {\nenum { stride@ = 1 };\n"
                        "#pragma omp atomic\ns->seen[s->idx[i] / 2 * stride@ + k] += 1;\n}")


@twist("value category", is_cxx)
def callee_takes_an_xvalue(p):
    p.helpers.append("static long take@(long &&from) { const long was = from; from = 1; "
                     "return was; }")
    p.statements.append("s->out[i] += 2;\ns->out[i] += take@(static_cast<long &&>(s->out[i]));")


@twist("bounds")
def bound_names_the_counter(p):
    p.header = "for (int i = 0; i < (__typeof__(i))s->n; ++i)"


@twist("atomic type", lambda p: p.build.has_library or not p.is_cxx)
def atomic_objects(p):
    space = "std::" * p.is_cxx
    p.shared = f"extern {'std::atomic<long>' if p.is_cxx else '_Atomic long'} hits@[6100];"
    p.main += p.shared.removeprefix("extern ") + "\n"
    cell, relaxed = "hits@[s->idx[i]]", f"{space}memory_order_relaxed"
    p.statements += p.rng.sample([
        f"{cell} += i;", f"{cell}--;", f"{space}atomic_fetch_sub(&{cell}, 3L);",
        f"{space}atomic_fetch_add_explicit(hits@ + s->idx[i], (long)i, {relaxed});",
        "for (int c = 0; c < 12; ++c) hits@[s->idx[i] + c] += c;",
    ] + [f"{cell}.fetch_add(i, {relaxed});", f"(&{cell})->fetch_sub(2);"] * p.is_cxx, 2)
    p.finish = 'for (int k = 0; k < 6100; ++k) MIX((long)hits@[k]);\nprintf("%lx\\n", hash);'


@twist("lock")
def input_under_lock_past_nowait(p):
    add_to_integers(p)
    p.guard, p.region, p.clauses = "atomic", "region", " schedule(static, 3000) nowait"
    p.shared, p.main = "extern int share@[32];", p.main + "int share@[32] = {5};\n"
    p.statements.append("omp_set_lock(s->lock);\nconst int total = share@[0] + share@[31];\n"
                        "omp_unset_lock(s->lock);\ns->out[i] += total;")
    p.after_loop = ("omp_set_lock(s->lock);\n--share@[0];\nsched_yield();\n++share@[31];\n"
                    "omp_unset_lock(s->lock);")


@twist("lock", lambda p: p.build.has_library)
def library_mutex(p):
    p.shared, p.main = "extern std::mutex mutexes@[8];", p.main + "std::mutex mutexes@[8];\n"
    mutex, update = "mutexes@[s->idx[i] / 2 % 8]", "s->seen[s->idx[i]] += i;"
    guard = p.rng.choice(["lock_guard", "unique_lock"])
    p.statements.append(p.rng.choice([
        f"{{ std::{guard}<std::mutex> held({mutex});\n{update} }}",
        f"{{ std::{guard}<std::mutex> held({mutex});\nif (i % 3 == 0) continue;\n{update} }}",
        f"{{ std::unique_lock<std::mutex> held({mutex});\n{update}\nheld.unlock(); }}",
        f"{mutex}.lock();\n{update}\n{mutex}.unlock();"]))


@twist("false proof", lambda p: p.build.has_library)
def rows_of_maps(p):
    """The loop updates a value by its address, and then meets it in the map."""
    p.region = "combined"
    p.locals = ("std::vector<std::map<int, long>> maps(s->n);\nstd::vector<long *> at(s->n);\n"
                "for (long k = 0; k < s->n; ++k) at[k] = &(maps[k][s->idx[k]] = k);")
    p.statements.append("#pragma omp atomic\n*at[i] += 2;\nfor (const auto &entry : maps[i]) {\n"
                        "#pragma omp atomic\ns->seen[entry.first] += entry.second;\n}")


@twist("lock", lambda p: p.build.has_library)
def exception_under_lock(p):
    """The second update throws for some cells, and the first must stand."""
    p.region = "combined"
    p.helpers.append("static std::mutex mutex@;\n"
                     "static void both@(long *y, const long *w, std::vector<long> &few, int k) {\n"
                     "std::lock_guard<std::mutex> held(mutex@);\n"
                     "y[k] += w[1] + 1;\nfew.at(k) += 1;\n}")
    p.locals, p.after_region = "std::vector<long> few(3), w(2);", "s->seen[3] += few[0];"
    p.statements.append("try { both@(s->seen, w.data(), few, s->idx[i]); } catch (...) {}")


@twist("lock")
def address_after_update(p):
    """An index exists only once the update before it is made."""
    p.region, p.guard = "combined", "critical"
    p.helpers.append("static const long zeros@[40000] = {0};\nstatic const long *volatile also@;")
    p.locals = ("also@ = s->seen;\nconst long *const same = also@;\n"
                "for (long k = 0; k < s->n; ++k) s->seen[s->idx[k]] = 0;")
    p.statements.append("const int k = s->idx[i];\n#pragma omp critical\n{ s->seen[k] += 1;\n"
                        "s->seen[zeros@[(unsigned)same[k] - 1] + 1] += 1; }")
