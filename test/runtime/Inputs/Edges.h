// A guided loop in the form that the rewriter gives it, beside a serial model.
#ifndef IE_TEST_EDGES_H
#define IE_TEST_EDGES_H

#include "Loops.h"
#include <array>

/// Each edge adds to both of its nodes, or else adds both to its own sum.
struct Edges {
  std::vector<std::array<int, 2>> nodes;
  int threads;
  bool scatters;
  long chunk = 0; ///< Of a dynamic schedule; 0 for none.
  /// Runs before each iteration, and hears whether that is the executor's.
  void (*visit)(int, bool) = [](int, bool) {};

  void run(long *values, long *sums) const {
    constexpr unsigned traits =
        IE_OWN_OUTER_LOOP | IE_SLICED | IE_GUIDED | IE_INDEPENDENT;
    static constexpr ie_site sites[] = {
        {5, 5, "edges", "gather", 1, traits, 0, 2},
        {5, 6, "edges", "scatter", 2, traits, 1, 0},
        {5, 7, "edges", "dynamic", 3, traits | IE_DYNAMIC, 1, 0}};
    const int trips = int(nodes.size());
    ie_run run;
    if (ie_begin(&run, &sites[scatters ? 1 + (chunk > 0) : 0], 1,
                 ie_patternOf(trips, ie_mix(0, nodes.data())), threads)) {
#pragma omp parallel num_threads(threads)
      execute(run, values, sums);
    } else {
#pragma omp parallel for num_threads(threads)
      for (int i = 0; i < trips; ++i)
        runAsWritten(i, values, sums);
    }
    ie_end(&run);
  }

  void check(std::vector<long> &values) const {
    std::vector<long> expected = values, sums(nodes.size()),
                      expectedSums = sums;
    for (size_t i = 0; i < nodes.size(); ++i)
      for (const int node : nodes[i])
        (scatters ? expected[node] : expectedSums[i]) +=
            scatters ? long(i) + 1 : values[node];
    run(values.data(), sums.data());
    REQUIRE(values == expected && sums == expectedSums);
  }

private:
  void runAsWritten(int i, long *values, long *sums) const {
    visit(i, false);
    for (const int node : nodes[i]) {
      if (scatters) {
#pragma omp atomic
        values[node] += i + 1;
      } else {
        sums[i] += values[node];
      }
    }
  }

  void execute(const ie_run &run, long *values, long *sums) const {
    IE_LANE(lane, run);
    IE_GUIDE(guide, lane, scatters ? 1 : 3);
    IE_TARGET(target, scatters ? lane : nullptr, 0, values);
    IE_SOURCE(first, scatters ? nullptr : lane, 0, 1);
    IE_SOURCE(second, scatters ? nullptr : lane, 1, 1);
    if (guide) {
      IE_SHOW_ROWS(guide, values, 1);
      IE_SHOW_OWN(guide, nodes.data(), 0, 1, 1);
    }
    IE_PACE(pace, lane);
    IE_STRIPS(strips, lane, IE_GUIDED_CHUNK(guide, chunk));
    const auto runStrip = [&](long strip) {
      IE_FOR_SLICES(slice, strips, strip, pace) {
        IE_FOR_GUIDED(int, i, 0, slice, guide) {
          if (!pace.ie_executes) {
            runAsWritten(i, values, sums);
            continue;
          }
          visit(i, true);
          if (scatters)
            for (const int node : nodes[i])
              IE_UPDATE(target, ADD, (values[node]), (i + 1));
          else
            sums[i] += IE_LOAD(first, values[nodes[i][0]]) +
                       IE_LOAD(second, values[nodes[i][1]]);
        }
      }
    };
    // NOLINTNEXTLINE(bugprone-branch-clone): the schedules differ.
    if (chunk) {
#pragma omp for schedule(monotonic : dynamic, 1) nowait
      for (long strip = 0; strip < strips.ie_count; ++strip)
        runStrip(strip);
    } else {
#pragma omp for schedule(static, 1) nowait
      for (long strip = 0; strip < strips.ie_count; ++strip)
        runStrip(strip);
    }
    ie_closeLane(lane);
    ie_closeGuide(guide);
  }
};

#endif
