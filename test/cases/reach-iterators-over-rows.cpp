// Rows that an iterator walks: the program's own, which holds the array too,
// and those of a map.
// Flags: -std=c++17
#include "case.h"
#include <map>
#include <unordered_map>
#include <vector>

enum { N = 3000, M = 500, Degree = 3 };
static int idx[N * Degree];
static double x[M], y[M], out[N];

struct Values {
  const int *index;
  const double *array;

  double operator*() const { return array[*index]; }
  Values &operator++() { return ++index, *this; }
  bool operator!=(const Values &other) const { return index != other.index; }
};

struct Row {
  int number;

  Values begin() const { return {idx + number * Degree, x}; }
  Values end() const { return {idx + (number + 1) * Degree, x}; }
};

static void gather() {
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    for (Values at = Row{i}.begin(), end = Row{i}.end(); at != end; ++at)
      out[i] += *at;
  // ie: closed-callee
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    for (const double value : Row{i})
      out[i] += value;
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    try {
      throw idx[i];
    } catch (int caught) {
      out[i] += x[caught];
    }
  }
}

/// Each of `cells` is a value in the map of the same number.
template <class Map>
static void scatter(std::vector<Map> &rows, double *const *cells) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    *cells[i] += 1;
    for (const auto &[column, value] : rows[i]) {
#pragma omp atomic
      y[column] += value;
    }
#pragma omp atomic
    *cells[i] += 2;
    for (auto at = rows[i].begin(); at != rows[i].end(); ++at)
      out[i] += at->second;
  }
}

template <class Map> static void run() {
  std::vector<Map> rows(N);
  std::vector<double *> cells(N);
  for (int j = 0; j < N * Degree; ++j)
    cells[j / Degree] = &(rows[j / Degree][idx[j]] = j % 5);
  for (int step = 0; step < 6; ++step) {
    gather();
    scatter(rows, cells.data());
  }
}

int main() {
  fillIndex(idx, N * Degree, M, 1);
  fillValues(x, M, 2);
  run<std::map<int, double>>();
  run<std::unordered_map<int, double>>();
  CHECKSUM(y, M);
  CHECKSUM(out, N);
}

// RUN: %check %s %t
