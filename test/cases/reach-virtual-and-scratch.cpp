// The body calls a virtual getter, looks in a map, and allocates a scratch buffer.
#include "case.h"
#include <cstdlib>
#include <map>
#include <memory>
#include <vector>

struct Material {
  virtual ~Material() = default;
  virtual double density() const = 0;
};
struct Rock : Material {
  double density() const override { return 3; }
};
struct Water : Material {
  double salt = 1;
  double density() const override { return 1 + salt; }
};

int main() {
  const int n = 2000, m = 400;
  std::vector<std::unique_ptr<Material>> material;
  for (int i = 0; i < n; ++i)
    material.emplace_back(i % 3 ? static_cast<Material *>(new Rock)
                                : new Water);
  const std::map<int, double> scale = {{0, 2}, {1, 5}};
  std::vector<int> node(n);
  fillIndex(node.data(), n, m - 4, 1);
  std::vector<double> mass(m);
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
      auto *patch = static_cast<double *>(std::malloc(4 * sizeof(double)));
      for (int c = 0; c < 4; ++c)
        patch[c] = c * material[i]->density() * scale.find(i % 2)->second;
      for (int c = 0; c < 4; ++c) {
#pragma omp atomic
        mass[node[i] + c] += patch[c];
      }
      std::free(patch);
    }
  }
  CHECKSUM(mass.data(), m);
}

// RUN: %check %s %t
