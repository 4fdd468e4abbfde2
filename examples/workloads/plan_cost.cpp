// For examples/bench-plans: plan_cost gather|scatter ACCESSES. Prints the
// memory bandwidth, and then the seconds of each execution of a loop over 2^23
// elements.
#include "inputs.h"

#include <cstdlib>

static void gather(const std::vector<int> &index, const std::vector<double> &x,
                   std::vector<double> &values) {
#pragma omp parallel for
  for (std::size_t i = 0; i < index.size(); ++i)
    values[i] = x[index[i]];
}

static void scatter(const std::vector<int> &index, std::vector<double> &x,
                    const std::vector<double> &values) {
#pragma omp parallel for
  for (std::size_t i = 0; i < index.size(); ++i) {
#pragma omp atomic
    x[index[i]] += values[i];
  }
}

/// Of reading and writing back an array that no cache holds, at best.
static double bytesPerSecond() {
  std::vector<double> array(std::size_t(1) << 26);
  double best = 0;
  for (int round = 0; round < 5; ++round) {
    const double start = omp_get_wtime();
#pragma omp parallel for
    for (double &value : array)
      value += 1;
    best = std::max(best, 2.0 * sizeof(double) *
                              static_cast<double>(array.size()) /
                              (omp_get_wtime() - start));
  }
  return best;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  std::printf("%g\n", bytesPerSecond());
  Random random;
  std::vector<int> index(std::strtoul(argv[2], nullptr, 10));
  std::vector<double> x(1 << 23, 1.0), values(index.size(), 1.0);
  for (int &element : index)
    element = random.below(1 << 23);
  for (int step = 0; step < 7; ++step) {
    const double start = omp_get_wtime();
    if (variant(argc, argv) == "gather")
      gather(index, x, values);
    else
      scatter(index, x, values);
    std::printf("%g\n", omp_get_wtime() - start);
  }
}
