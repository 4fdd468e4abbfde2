// A getter of a CRTP base reads a member of the derived class, past the base's
// own bytes. Each cell is one iteration's own.
#include "case.h"
#include <vector>

template <class Derived> struct Counted {
  long count() const { return static_cast<const Derived &>(*this).hits; }
};
struct Cell : Counted<Cell> {
  long id = 0, hits = 0;
};

int main() {
  const int n = 50000;
  std::vector<Cell> cell(n);
  std::vector<int> place(n);
  for (int i = 0; i < n; ++i)
    place[i] = int(i * 7919L % n);
  long total = 0;
  for (int step = 0; step < 8; ++step) {
    // ie: target-accessed
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < n; ++i) {
#pragma omp atomic
      cell[place[i]].hits += 1;
      const Counted<Cell> &counted = cell[place[i]];
      total += counted.count();
    }
  }
  printf("%ld\n", total);
}

// RUN: %check %s %t
