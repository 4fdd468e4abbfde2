// A mesh behind one pointer, in a region, with private variables that each
// iteration sets first. Its nodes are numbered at random.
#include "case.h"

enum { Elements = 6000, Nodes = 5000 };
struct Mesh {
  int count, width, *corners;
  long *at, *force, *strain;
};

static void relax(const struct Mesh *mesh) {
  int corner, node;
#pragma omp parallel
  for (int step = 0; step < 10; ++step) {
    // ie: reordered
#pragma omp for private(corner, node)
    for (int e = 0; e < mesh->count; ++e) {
      for (corner = 0; corner < 3; ++corner) {
        node = mesh->corners[3 * e + corner];
        mesh->strain[3 * e + corner] += mesh->at[node];
      }
    }
    // ie: reordered
#pragma omp for
    for (int e = 0; e < mesh->count; ++e) {
      for (int k = 0; k < 3; ++k) {
#pragma omp atomic
        mesh->force[mesh->corners[mesh->width * e + k]] +=
            mesh->strain[3 * e + k];
      }
    }
#pragma omp for
    for (int k = 0; k < Nodes; ++k)
      mesh->at[k] = mesh->force[k] % 11 + k % 3;
  }
}

int main(void) {
  static int corners[3 * Elements];
  static long at[Nodes], force[Nodes], strain[3 * Elements];
  const struct Mesh mesh = {Elements, 3, corners, at, force, strain};
  fillIndex(corners, 3 * Elements, Nodes, 1);
  relax(&mesh);
  CHECKSUM(force, Nodes);
  return 0;
}

// RUN: %check %s %t
