"""Ways to put a loop's body, an update or a load out of the pragma's sight.

The layers are shared by all kernels of a file, so one pragma serves several bodies.
"""

WORDS = ["int", "unsigned", "long", "unsigned long", "long long"]
HEADER = """#ifdef __cplusplus
template <class F> void forAll(long n, F f) {
#pragma omp parallel for
  for (long i = 0; i < n; ++i)
    f(i);
}
template <class F> void runOne(const F &f, long i) { f(i); }
template <class F> void forAllInChunks(long n, const F &f) {
#pragma omp parallel for schedule(dynamic, 16)
  for (int i = 0; i < (int)n; ++i)
    runOne(f, i);
}
template <class F> void forAllInRegion(long n, F &&f) {
#pragma omp parallel
  {
#pragma omp for
    for (long i = 0; i < n; ++i)
      f(i);
  }
}
template <class F> struct Launch {
  const F functor;
  const long n;
  static int team() { return omp_get_max_threads(); }
  static void work(const F &f, long i) { f(i); }
  void execute() const {
#pragma omp parallel for schedule(static) num_threads(team())
    for (long i = 0; i < n; ++i)
      work(functor, i);
  }
};
template <class F> void launch(long n, const F &f) { Launch<F>{f, n}.execute(); }
struct Scale {
  virtual ~Scale() {}
  virtual int of(long) const { return one; }
  int one = 1;
};
struct OtherScale : Scale {
  int of(long k) const override { return k < -1 ? 0 : one; }
};
extern const Scale *const scales[3];
inline const Scale *scaleFor(long i, bool strays) {
  return scales[strays && i % 50 == 7 ? 2 : i & 1];
}
template <class F> void apply(F f) { f(); }
template <class T> bool swapBits(T *place, T seen, T wanted) {
  if (sizeof(T) == 4)
    return __sync_bool_compare_and_swap((int *)place, seen, wanted);
  else
    return __sync_bool_compare_and_swap((long *)place, seen, wanted);
}
#endif
"""
DRIVER = """#ifdef __cplusplus
namespace {
struct Stranger : Scale {
  int of(long) const override { return 1; }
};
} // namespace
const Scale *const scales[3] = {new Scale, new OtherScale, new Stranger};
#endif
"""


def launched(rng, kernel, body):
    """Runs `body` for each `i` through one of the layers."""
    layer = rng.choice(["forAll", "forAllInChunks", "forAllInRegion", "launch"])
    call = f"{layer}({kernel.name('n')}, {{}});\n"
    if kernel.access in ("member", "global") and rng.random() < 0.5:
        kernel.helpers.append(
            f"struct Body@ {{\nData@ *d;\nvoid operator()(long i) const {{\n{body}\n}}\n}};")
        return call.format("Body@{d}")
    # GCC 12 and Clang 19 miscompile a task in a generic lambda.
    counter = rng.choice(["long", "const long"]
                         + ["auto", "const long &", "auto &&"] * ("omp task" not in body))
    closure = f"[{rng.choice('&=')}]({counter} i) {{\n{body}\n}}"
    if rng.random() < 0.3:
        return f"const auto body = {closure};\n" + call.format("body")
    return call.format(closure)


def hidden_update(rng, kernel, array, row, offset, value):
    """An update in a lambda, a functor, a method or a wrapper whose result is dropped."""
    name, first = f"hidden@_{len(kernel.helpers)}", f"&{kernel.at(array, 0)}"
    update = kernel.guarded("a[k]", "x", "r")
    if kernel.is_cxx and kernel.guard == "builtin" and kernel.type in WORDS and rng.random() < 0.5:
        update = (f"T@ seen, wanted;\ndo {{ seen = a[k]; wanted = seen {kernel.op} x; }}\n"
                  "while (!swapBits(&a[k], seen, wanted));")
    if rng.random() < 0.15:
        update = f"#pragma omp parallel for\nfor (int once = 0; once < 1; ++once) {{\n{update}\n}}"
    way = rng.choice(["wrapper"] + ["lambda", "applied", "functor", "method"] * kernel.is_cxx)
    if way == "wrapper":
        if update.startswith("__"):
            update = f"return {update}"
        elif kernel.guard == "atomic":
            update = (f"T@ old;\n#pragma omp atomic capture\n{{ old = a[k]; a[k] {kernel.op}= x; }}"
                      "\nreturn old;")
        else:
            update += "\nreturn x;"
        kernel.helpers.append(
            f"static T@ {name}(struct Data@ *d, T@ *a, long r, long k, T@ x) {{\n{update}\n}}")
        return f"{name}(d, {first}, {row}, {offset}, {value});"
    if way in ("lambda", "applied"):
        closure = (f"[{rng.choice('&=')}]() {{\n"
                   f"{kernel.guarded(kernel.at(array, offset), value, row)}\n}}")
        return f"apply({closure});" if way == "applied" else f"{{ auto f = {closure};\nf(); }}"
    method = "operator()" if way == "functor" else "add"
    kernel.helpers.append(f"struct {name} {{\nData@ *d;\nT@ *a;\n"
                          f"void {method}(long r, long k, T@ x) const {{\n{update}\n}}\n}};")
    return (f"{{ const {name} sink = {{d, {first}}};\n"
            f"sink{'.add' * (way == 'method')}({row}, {offset}, {value}); }}")


def hidden_load(rng, kernel, array, index):
    """An element that a helper, a record or a lambda gives."""
    name, first = f"hidden@_{len(kernel.helpers)}", f"&{kernel.at(array, 0)}"
    way = rng.choice(["helper", "record"] + ["lambda", "method", "lent", "led", "iterator"]
                     * kernel.is_cxx)
    if way == "iterator":
        kernel.helpers.append(
            f"struct {name}At {{\nconst long *index;\nconst T@ *array;\n"
            "T@ operator*() const { return array[*index]; }\nvoid operator++() { ++index; }\n};\n"
            f"static T@ {name}(const T@ *a, long k) {{\nconst long both[2] = {{0, k}};\n"
            f"{name}At at = {{both, a}};\n++at;\nreturn *at;\n}}")
        return f"{name}({first}, {index})"
    if way == "led":
        kernel.helpers.append(
            f"static void {name}Lead(const T@ *&p, const T@ *to) {{ p = to; }}\n"
            f"static T@ {name}(const T@ *a, long k) {{\nconst T@ own[2] = {{a[k], a[k]}}, *p = a;\n"
            f"{name}Lead(p, own);\nreturn p[k & 1];\n}}")
        return f"{name}({first}, {index})"
    if way in ("method", "lent"):
        kernel.helpers.append(
            f"struct __attribute__((may_alias)) {name}Row {{\n"
            "T@ value;\nT@ get() const { return value; }\n};\n"
            f"inline T@ {name}(const {name}Row &row) {{ return row.value; }}")
        row = f"((const {name}Row *){first})[{index}]"
        return f"{row}.get()" if way == "method" else f"{name}({row})"
    if way == "lambda":
        return f"[&](long at) {{ return {kernel.at(array, 'at')}; }}({index})"
    load = "return a[k];"
    if way == "record":
        kernel.helpers.append(f"struct __attribute__((may_alias)) {name}Row {{ T@ value; }};")
        load = (f"const struct {name}Row row = ((const struct {name}Row *)a)[k];\n"
                "return row.value;")
    kernel.helpers.append(f"static T@ {name}(const T@ *a, long k) {{\n{load}\n}}")
    return f"{name}({first}, {index})"


def declared_row(rng, kernel, row):
    """Declares `k`, whose value may pass through a record, a binding or an accessor."""
    name = f"hidden@_{len(kernel.helpers)}"
    way = rng.choice(["plain"] + ["bound", "copied", "accessor"] * kernel.is_cxx)
    if way == "plain":
        return f"const I@ k = {row};"
    if way == "accessor":
        kernel.helpers.append(f"inline const I@ &{name}(const I@ &row) {{ return row; }}")
        return f"const I@ k = {name}({row});"
    kernel.helpers.append(f"struct {name} {{ I@ row; }};")
    record = f"{name}{{(I@)({row})}}"
    if way == "copied":
        return f"const auto entry = {record};\nconst I@ &k = entry.row;"
    return (f"\n#if __cplusplus >= 201703\nconst auto [bound] = {record};\nconst I@ k = bound;\n"
            f"#else\nconst I@ k = {row};\n#endif")


def scaled(rng, index):
    """A virtual call that gives 1. Its object may be of a class that only the driver has."""
    scale = f"scaleFor({index}, {rng.choice(['true', 'false'])})"
    return rng.choice([f"{scale}->of({index})", f"(*{scale}).of({index})"])
