// The slices of a team's scatter: a first one as written, which times the
// original; then the executor; and the rest as written, if it loses its stake.
#pragma once

#include "Execution.h"
#include "Stride.h"

namespace ie {

class Pace {
public:
  /// What each thread keeps for itself.
  struct Runner {
    Stride stride;
    enum class Stage : uint8_t { Ready, Timing, Executing, AsWritten } stage;
    long executed;
    double spare;        ///< What is left of the stake's first half.
    double faultSeconds; ///< Of the copies that it has made on the way.
  };

  /// `iterations` are the whole team's, or 0 if unknown. If threads `mustMeet`,
  /// none may execute while another runs as written.
  void start(const Execution &execution, long iterations, bool mustMeet);
  /// `owedSeconds` are what the thread has yet to pay, or paid before timing
  /// began. An executor that is told
  /// restAsWritten must first apply its updates.
  long next(Runner &runner, unsigned threads, double owedSeconds);
  /// The thread has no more iterations.
  void finish(Runner &runner);
  /// Whatever is left of the stake, the execution no longer counts as whole.
  void retreat() { retreatAt({now(), done}); }
  void noteRetreated() { retreatEnded = now(); }

  bool hasRetreated() const { return stage == Stage::Retreating; }
  /// False if the executor saw only a part of the loop, or none.
  bool hasExecutedToEnd() const { return stage == Stage::Executing; }
  long iterationsInAll() const { return iterations; }
  long iterationsDone() const { return done; }
  /// After the execution. `outcome` has the whole of its time.
  void report(Outcome &outcome, double ended) const;

private:
  enum class Stage : uint8_t {
    Warming,  ///< As written, with cold caches or threads yet to start.
    Marking,  ///< One thread is moving the stage on.
    Timing,   ///< As written, and timed.
    Meeting,  ///< Threads wait for each other to stop running as written.
    Declined, ///< All of the loop runs as written.
    Executing,
    Retreating,
  };
  struct Mark {
    double time = 0;
    long done = 0;
  };

  bool advance(Stage from, Stage to) {
    return stage.compare_exchange_strong(from, to);
  }
  void timeSlice(Mark reached, unsigned threads);
  bool meet(unsigned threads);
  double debtAt(Mark reached) const;
  void retreatAt(Mark reached);

  const Execution *execution = nullptr;
  long iterations = 0;
  bool mustMeet = false;
  double began = 0, stake = 0, secondsPerIteration = 0;
  Mark warm, timed;
  long faultsWhenWarm = 0;
  Mark early; ///< Of the executor, to tell whether all iterations are alike.
  Mark retreated;
  double debtAtRetreat = 0;

  alignas(cacheLine) std::atomic<Stage> stage{Stage::Declined};
  std::atomic<long> done{0};
  std::atomic<unsigned> started{0}, arrived{0};
  std::atomic<bool> hasEarly{false};
  std::atomic<double> retreatEnded{0};
};

} // namespace ie
