// Diffusion on a ring of nodes that MPI splits among ranks. Threads scatter the
// flow along a rank's edges, some of which end in a halo: a copy of the first
// nodes of the next rank. The result is the same for any number of ranks.
//
//   ie-wrap mpicc -O3 -fopenmp halo.c -o halo
//   IE_STATS=stats.%r.json mpirun -n 2 ./halo
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { nodes = 1 << 18, halo = 64, edgesPerNode = 4, steps = 40 };

struct Part {
  int previous, next; // Ranks.
  int first, count;   // The nodes that this rank owns. The halo follows them.
  int *target;        // Of each edge.
  long *heat, *flow;
};

static void *allocate(int count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) {
    perror("halo");
    exit(1);
  }
  return memory;
}

static struct Part partOf(int rank, int ranks) {
  struct Part part = {.previous = (rank + ranks - 1) % ranks,
                      .next = (rank + 1) % ranks,
                      .first = rank * (nodes / ranks)};
  part.count = rank == ranks - 1 ? nodes - part.first : nodes / ranks;
  part.target = allocate(part.count * edgesPerNode, sizeof(int));
  part.heat = allocate(part.count + halo, sizeof(long));
  part.flow = allocate(part.count + halo, sizeof(long));
  for (int node = 0; node < part.count; ++node) {
    const int global = part.first + node;
    part.heat[node] = (global % 1009) * 1000L;
    for (int k = 0; k < edgesPerNode; ++k)
      part.target[node * edgesPerNode + k] =
          node + 1 + (global * 7 + k * 19) % halo;
  }
  return part;
}

static void scatterFlow(int edges, const int *target, const long *heat,
                        long *flow) {
#pragma omp parallel for
  for (int edge = 0; edge < edges; ++edge) {
    const int source = edge / edgesPerNode;
    const long amount = (heat[source] - heat[target[edge]]) / 16;
#pragma omp atomic
    flow[source] -= amount;
#pragma omp atomic
    flow[target[edge]] += amount;
  }
}

static void shift(const long *sent, int to, long *received, int from) {
  MPI_Sendrecv(sent, halo, MPI_LONG, to, 0, received, halo, MPI_LONG, from, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void advance(const struct Part *part) {
  long inflow[halo];
  shift(part->heat, part->previous, part->heat + part->count, part->next);
  scatterFlow(part->count * edgesPerNode, part->target, part->heat, part->flow);
  shift(part->flow + part->count, part->next, inflow, part->previous);
  for (int node = 0; node < part->count + halo; ++node) {
    part->heat[node] += part->flow[node] + (node < halo ? inflow[node] : 0);
    part->flow[node] = 0;
  }
}

int main(int argc, char **argv) {
  int provided, rank, ranks;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const struct Part part = partOf(rank, ranks);
  for (int step = 0; step < steps; ++step)
    advance(&part);

  long sum = 0, checksum = 0;
  for (int node = 0; node < part.count; ++node)
    sum += part.heat[node] * ((part.first + node) % 97);
  MPI_Reduce(&sum, &checksum, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("checksum %ld\n", checksum);

  free(part.target);
  free(part.heat);
  free(part.flow);
  MPI_Finalize();
}
