// Eigen vectors as targets and inputs, and Eigen expressions in the body.
#include "case.h"
#include <Eigen/Core>
#include <vector>

static void assemble(Eigen::VectorXd &force, const Eigen::VectorXi &node,
                     const std::vector<Eigen::Vector3d> &position,
                     const Eigen::VectorXd &weight) {
  // ie: scatter
#pragma omp parallel for
  for (int e = 0; e < node.size(); ++e) {
    const Eigen::Vector3d d = 2 * position[node(e)] - position[e % 7];
#pragma omp atomic
    force(node[e]) += d.dot(d) * weight[e] + d.x();
  }
  // ie: scatter
#pragma omp parallel for
  for (int e = 0; e < node.size(); ++e) {
    const double length = weight.segment<2>(e / 2).squaredNorm();
#pragma omp atomic
    force[node[e]] -= length;
  }
}

int main() {
  const int n = 3000, m = 400;
  Eigen::VectorXi node(n);
  Eigen::VectorXd force = Eigen::VectorXd::Zero(m), weight(n);
  std::vector<Eigen::Vector3d> position(m);
  fillIndex(node.data(), n, m, 1);
  fillValues(weight.data(), n, 2);
  for (int j = 0; j < m; ++j)
    position[j] = {double(j % 5), 1, double(j % 3)};
  for (int step = 0; step < 6; ++step)
    assemble(force, node, position, weight);
  CHECKSUM(force.data(), m);
}

// RUN: %check %s %t -O0 -I/usr/include/eigen3
