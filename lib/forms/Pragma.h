// What the forms that OpenMP directives make have in common: their clauses.
#pragma once

#include "body/Body.h"
#include "executor/Executor.h"
#include "forms/Itinerary.h"

namespace ie {

struct Clause {
  std::string name;
  TokenRange tokens;
};

struct Pragma : Construct {
  std::optional<Refusal> read(const Body &, const Needs &) override;
  bool meet(const Construct &other) override;

  // Clauses.cpp
  void describe(SiteText &, const Executor &) const override;
  bool has(llvm::StringRef clause) const;
  bool isDynamic() const { return schedule >= Schedule::Dynamic; }
  /// An upper bound on the size of the team that the directive starts.
  std::string teamSize(const Executor &) const;
  /// The directive's own line, with `more` clauses.
  std::string asWritten(const Executor &, llvm::StringRef more = "") const;
  Executor::Branch branchOn(const Executor &, std::string begin,
                            std::string prologue = "") const;
  /// The kept clauses that a `parallel` takes, or else the others.
  std::string keptClauses(const Executor &, bool ofRegion) const;
  /// What a new region adds to those: copies of invariants, and the reductions.
  std::string sharingClauses(const Executor &) const;
  /// The clause, as written but for the order that deterministic mode needs.
  std::string keptSchedule(const Executor &) const;

  // Slices.cpp
  /// The loop's text in that copy, from its header on. The first copy may run
  /// each iteration as written instead.
  std::string loopText(const Executor &, size_t copy,
                       const Copy &changes) const;
  /// Both bodies, in a branch on `condition`, each after the lines of `header`.
  std::string eitherBody(const Executor &, llvm::StringRef condition,
                         llvm::StringRef header) const;
  /// The loop's headers, with `text` for their body.
  std::string aroundBody(const Executor &, const std::string &text,
                         const Copy &changes) const;
  /// Declares what those need.
  std::string pace(const Executor &, size_t copy) const;
  bool isSliced() const { return canSlice && reducedArrays.empty(); }

  // Strips.cpp
  /// True if the first copy could count the iterations itself.
  bool canCount() const;
  void readItinerary(const Body &instance, const Needs &needs);
  bool isGuided(const Executor &) const;
  void describeStrips(SiteText &, const Executor &) const;
  /// Declares what those need from outside a new region.
  std::string beforeStrips(const Executor &) const;
  /// The loop in strips, between its lane's opening and closing. With
  /// `staticChunk`, they have that size and are dealt out in turn, whatever the
  /// schedule.
  std::string strips(const Executor &, llvm::StringRef staticChunk = "") const;

  TokenRange words; ///< All after `omp`.
  /// Those that the copy keeps as they are.
  std::vector<Clause> clauses;
  /// What is left of each reduction clause once its arrays are taken out.
  struct Reduction {
    TokenRange modifiers;
    std::vector<TokenRange> items;
  };
  std::vector<Reduction> reductions;
  /// Each such array, and the length of its section if it has one.
  std::vector<std::pair<TokenRange, std::optional<TokenRange>>> reducedArrays;

  enum class Schedule { Default, Static, Dynamic, Guided, Other };
  Schedule schedule = Schedule::Default;
  std::optional<TokenRange> scheduleClause, chunk, threads, condition;
  bool hasUnitChunk = true; ///< Or none.
  bool hasNowait = false;
  /// No clause ties a value to a thread or to the order of iterations.
  bool isStateless = true;
  bool mindsThread = false; ///< The body can tell which thread runs it.
  bool mayWait = false;     ///< One iteration may wait for another.
  bool canSlice = false;    ///< The body can stand twice under its header.
  Itinerary itinerary;

private:
  /// A `num_threads` with effects is evaluated once, before the frame.
  std::string threadCount(const Executor &) const;
};

/// The executor shares a stack frame with the body as written, so what both
/// have counts twice.
bool needsLargeFrame(const Body &body);

/// Clang moves a clause's expression into a variable of its own.
const clang::Expr *writtenExpression(const clang::Expr *expr);

} // namespace ie
