// The indices are in a struct of arrays, and the targets are fields of an array
// of structs. Their ranges interleave with a field that the loop only reads.
#include "case.h"

enum { N = 4000, M = 700 };

struct Node {
  double force;
  double mass;
  long hits;
};

struct Mesh {
  int edges;
  int *head;
  struct Node *nodes;
};

static void accumulate(struct Mesh *mesh) {
  // ie: scatter
#pragma omp parallel for
  for (int e = 0; e < mesh->edges; ++e) {
    const double weight = mesh->nodes[mesh->head[e]].mass * (e % 3);
#pragma omp atomic
    mesh->nodes[mesh->head[e]].force += weight;
#pragma omp atomic
    mesh->nodes[mesh->head[e]].hits++;
  }
}

int main(void) {
  static int head[N];
  static struct Node nodes[M];
  struct Mesh mesh = {N, head, nodes};
  fillIndex(head, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    for (int j = 0; j < M; ++j)
      nodes[j].mass = 1 + (j + step) % 6;
    accumulate(&mesh);
  }
  CHECKSUM(nodes, M);
  return 0;
}

// RUN: %check %s %t
