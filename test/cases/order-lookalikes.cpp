// Arrays that look like one, or like two, and are not. Each team is one thread.
#include "case.h"
#include <span>

constexpr int N = 3000;
static int cell[N];
static long field[N], out[2 * N + 1];

struct Column {
  long *values;
};
struct In : Column {};
struct Out : Column {};
struct Both : In, Out {};

static void throughBases(Both &both) {
  // ie: in order
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < N; ++i)
    both.Out::values[i] = both.In::values[i] % 97 + field[cell[i]];
}

static void pastSpan(std::span<long> before, std::span<long> after) {
  // ie: in order
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < N; ++i) {
    const long *const from = &before[i];
    after[i] = from[N] % 97 + field[cell[i]];
  }
}

int main() {
  fillIndex(cell, N, N, 1);
  for (int k = 0; k < N; ++k)
    field[k] = k % 13;
  Both both = {{{out}}, {{out + 1}}};
  for (int step = 0; step < 8; ++step) {
    field[cell[0]] = step;
    throughBases(both);
    pastSpan({out, N}, {out + N + 1, N});
    CHECKSUM(out, 2 * N + 1);
  }
}

// Flags: -std=c++20
// RUN: %check %s %t
