// The updates and the reads are in methods, behind private members, two calls
// deep. A getter returns by value what may be the target itself.
#include "case.h"
#include <memory>
#include <vector>

class Field {
  std::vector<double> values;

public:
  explicit Field(int n) : values(n, 1) {}
  double get(int i) const { return values[i]; }
  void add(int i, double amount) {
#pragma omp atomic
    values[i] += amount;
  }
  void addPair(int i, double amount) {
    if (amount == 0)
      return;
    add(i, amount);
    add(i + 1, -amount);
  }
  void print() const { CHECKSUM(values.data(), values.size()); }
};

template <class T> inline void accumulate(T &element, T amount) {
#pragma omp atomic
  element += amount;
}

struct Material {
  virtual ~Material() = default;
  virtual int weight(int i) const = 0;
};
struct Heavy : Material {
  int scale = 3;
  int weight(int i) const override { return scale * (i % 4); }
};

static void spread(Field &to, const Field &from, const std::vector<int> &idx) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < int(idx.size()); ++i)
    to.addPair(idx[i], from.get(idx[i]) * (i % 3));
}

static void readBack(Field &to, const Field &from, const int *own,
                     double *out) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < 500; ++i) {
    to.add(own[i], i);
    const double now = from.get(own[i]);
    out[i] += now;
  }
}

int main() {
  const int n = 4000, m = 600;
  std::vector<int> idx(n), own(500);
  fillIndex(idx.data(), n, m - 1, 1);
  for (int i = 0; i < 500; ++i)
    own[i] = 7 * i % 500;
  Field a(m), b(m);
  std::vector<double> out(500);
  const auto sums = std::make_unique<long[]>(m);
  const std::unique_ptr<Material> material = std::make_unique<Heavy>();
  for (int step = 0; step < 8; ++step) {
    spread(a, b, idx);
    readBack(a, step < 4 ? b : a, own.data(), out.data());
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      accumulate<long>(sums[idx[i]], material->weight(i));
  }
  a.print();
  CHECKSUM(out.data(), 500);
  CHECKSUM(sums.get(), m);
}

// RUN: %check %s %t
