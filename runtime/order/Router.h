// Makes a route from the rows that an execution traced. The team does so
// together, in steps with a barrier between them.
#pragma once

#include "order/Route.h"

namespace ie {

class Router {
public:
  /// Before the team starts. False if there is no memory.
  [[nodiscard]] bool prepare(const Prospect &prospect, long trips,
                             unsigned threads);
  void release();
  /// What tracing and planning will take of each thread's time, at least.
  static double price(const Prospect &prospect, long trips, unsigned threads);

  unsigned rowsPerIteration() const { return width; }
  /// To be filled, with noRow after the last.
  uint32_t *rowsOf(size_t iteration) const {
    return traced.data<uint32_t>() + iteration * width;
  }
  /// What one thread has filled.
  struct Share {
    size_t iterations = 0;
    Range rows; ///< Their hull.
  };
  /// Before the thread's first step. There is no route unless the shares make
  /// up the loop: any other iteration's rows are whatever the memory held.
  void enrol(unsigned thread, Share share) { members[thread].share = share; }
  /// False, for all threads alike, after the last. The team gives up between
  /// two steps once `deadline` has passed.
  bool step(Route &route, unsigned thread, unsigned threads, double deadline);

  bool isFinished() const { return members[0].stage == Stage::Finished; }
  /// The written order has become as good as any.
  bool isNeedless() const { return members[0].stage == Stage::Needless; }

private:
  enum class Stage : uint8_t {
    Enrolled,
    Seeding,
    Growing,
    Counting,
    Placing,
    Refining,
    Listing,
    Finished,
    Needless,
    Failed
  };
  /// What a thread tells the others. It takes two in turn, so that it can write
  /// one while they read the other.
  struct Word {
    bool givesUp = false;
    size_t unlabelled = 0;
  };
  struct alignas(cacheLine) Member {
    Share share;
    Range hull;
    Stage stage = Stage::Enrolled;
    unsigned steps = 0, shift = 0;
    Word words[2];
  };
  using Label = std::atomic<uint16_t>;

  Stage run(Route &route, unsigned thread, unsigned threads, Word heard,
            Word &said);
  Stage begin(Member &member, unsigned threads) const;
  bool isLocalAsWritten() const;
  bool seed(const Member &member);
  size_t grow(const Member &member, Range part) const;
  template <class Visit>
  void forEachBucket(const Member &member, Range part, Visit visit) const;
  void count(unsigned thread, Range part) const;
  void place(Route &route, unsigned thread, unsigned threads, Range part) const;
  void refine(Route &route, unsigned threads, Range part) const;
  void list(Route &route, Range part) const;

  Method method = Method::None;
  size_t trips = 0, buckets = 0;
  unsigned width = 0;
  Array<Member> members;
  Buffer traced, labels;
  Buffer digits; ///< By position: where in its bucket an iteration belongs.
  Buffer
      counts; ///< For each thread: its iterations by bucket, then its cursors.
};

} // namespace ie
