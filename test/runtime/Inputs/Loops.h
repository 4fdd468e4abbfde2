// Loops in the form that the rewriter gives them, each beside a serial model.
#ifndef IE_TEST_LOOPS_H
#define IE_TEST_LOOPS_H

#include <cstdio>
#include <cstdlib>
#include <ie/ie.h>
#include <unistd.h>
#include <vector>

#define REQUIRE(condition)                                                     \
  ((condition)                                                                 \
       ? void()                                                                \
       : (std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), \
          _exit(1)))

enum class Shape { Combined, Team, Solo };
constexpr Shape shapes[] = {Shape::Combined, Shape::Team, Shape::Solo};

/// `y[index[i]] += i + 1`, and `x[index[i]]`, for `i` under `trips`.
struct Loop {
  const int *index;
  int trips, threads;
  Shape shape = Shape::Combined;
  /// Runs before each iteration, and hears whether that is the executor's.
  void (*visit)(int, bool) = [](int, bool) {};

  /// Loops with different numbers have different sites.
  ie_u64 number = 0;

  void addSerially(long *y) const {
    for (int i = 0; i < trips; ++i)
      y[index[i]] += i + 1;
  }

  void scatter(long *y) const {
    constexpr unsigned traits =
        IE_OWN_OUTER_LOOP | IE_ORDERABLE | IE_REPLAYABLE | IE_SLICED;
    static constexpr ie_site sites[] = {
        {1, 1, "loops", "combined", 1, traits, 1, 0},
        {2, 2, "loops", "team", 2, traits, 1, 0},
        {3, 3, "loops", "solo", 3, traits | IE_NOWAIT, 1, 0}};
    ie_site numbered = sites[int(shape)];
    numbered.ie_id += 8 * number;
    const ie_site *site = number ? &numbered : &sites[int(shape)];
    if (shape == Shape::Combined) {
      ie_run run;
      ie_begin(&run, site, 1, pattern(), threads);
#pragma omp parallel num_threads(threads)
      scatterShare(run, y);
      return ie_end(&run);
    }
#pragma omp parallel num_threads(threads)
    {
      ie_run run;
      ie_rest rest = {};
      (shape == Shape::Team ? ie_beginTeam : ie_beginSolo)(
          &run, site, 1 | IE_MAY_REVIEW, pattern());
      scatterShare(run, y);
      ie_finish(&run, site, &rest, 1, pattern());
    }
  }

  void gather(long *y, const long *x) const {
    constexpr unsigned traits =
        IE_OWN_OUTER_LOOP | IE_REMAPPABLE | IE_COPIES | IE_SLICED;
    static constexpr ie_site site = {4, 4, "loops", "gather", 4, traits, 0, 1};
    ie_run run;
    if (ie_begin(&run, &site, 1, pattern(), threads)) {
#pragma omp parallel num_threads(threads)
      {
        ie_lane *const lane = ie_openLane(&run);
        IE_SOURCE(source, lane, 0, 1);
        IE_PACE(pace, lane);
#pragma omp for schedule(static, ie_chunk(lane, 0)) nowait
        for (int i = 0; i < trips; ++i) {
          const bool executes = ie_step(&pace);
          visit(i, executes);
          if (executes)
            IE_WATCHED(source, y[i]) = IE_LOAD(source, x[index[i]]);
          else
            y[i] = x[index[i]];
        }
        ie_closeLane(lane);
      }
    } else {
#pragma omp parallel for num_threads(threads)
      for (int i = 0; i < trips; ++i) {
        visit(i, false);
        y[i] = x[index[i]];
      }
    }
    ie_end(&run);
  }

  void checkScatter(std::vector<long> &y) const {
    std::vector<long> expected = y;
    addSerially(expected.data());
    scatter(y.data());
    REQUIRE(y == expected);
  }

  void checkGather(const long *x) const {
    std::vector<long> y(trips);
    gather(y.data(), x);
    for (int i = 0; i < trips; ++i)
      REQUIRE(y[i] == x[index[i]]);
  }

private:
  ie_pattern pattern() const { return ie_patternOf(trips, ie_mix(0, index)); }

  void scatterShare(const ie_run &run, long *y) const {
    ie_lane *const lane = ie_openLane(&run);
    IE_TARGET(target, lane, 0, y);
    IE_PACE(pace, lane);
#pragma omp for nowait
    for (int i = 0; i < trips; ++i) {
      const bool executes = lane && ie_step(&pace);
      visit(i, executes);
      if (executes) {
        IE_UPDATE(target, ADD, (y[index[i]]), (i + 1));
      } else {
#pragma omp atomic
        y[index[i]] += i + 1;
      }
    }
    ie_closeLane(lane);
    if (!lane && shape == Shape::Team) {
#pragma omp barrier
    }
  }
};

#endif
