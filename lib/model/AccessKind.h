// The interface of a kind of irregular access, such as a scatter.
#pragma once

#include "model/Loop.h"
#include "text/Copy.h"

namespace ie {

class Drafter;
struct Frame;

/// A kind's share of an executor, for all instances. It holds no AST pointers.
class Part {
public:
  virtual ~Part() = default;
  virtual std::unique_ptr<Part> clone() const = 0;
  virtual bool isEmpty() const = 0;
  /// True if the later kinds may have a second copy, on top of this one's.
  virtual bool admitsOthers(const Construct &) const { return false; }

  virtual void describe(SiteText &, const Executor &) const = 0;
  /// The lines that a thread runs before its iterations.
  virtual std::string open(const Executor &) const = 0;
  /// What a helper's copy is given: pointers to structs of one type.
  struct Handles {
    llvm::StringRef type;
    std::vector<std::string> names;
  };
  virtual Handles handles(const Executor &) const = 0;
  virtual void change(Copy &, size_t scope, const Executor &) const = 0;
  virtual void print(llvm::raw_ostream &, const Unit &) const = 0;
};

/// Finds one kind's accesses in one instance, as the Body is scanned.
class Reader {
public:
  virtual ~Reader() = default;

  /// Offers statements in a row, whose values are discarded. Gives how many of
  /// the first it has taken, and scanned itself.
  virtual size_t take(llvm::ArrayRef<const clang::Stmt *>, const Frame &) {
    return 0;
  }
  /// Shows each node that no reader took.
  virtual void see(const clang::Stmt &, const Frame &) {}
  /// Shows the first statement that synchronises, if none took it.
  virtual void seeSynchronising(const clang::Stmt &, const Frame &) {}

  // After the scan.

  virtual bool finds() const = 0;
  /// Why the kind cannot lead this loop. It may add to its needs.
  virtual std::optional<Refusal> checkLead(Needs &) const = 0;
  /// Adds this instance to the part, which is null until the first one has.
  virtual std::optional<Refusal> draft(Drafter &, std::unique_ptr<Part> &,
                                       bool leads) = 0;
};

struct AccessKind {
  llvm::StringRef name; ///< Stable: reports have it.
  Needs needs;
  std::unique_ptr<Reader> (*createReader)(Body &);
};

} // namespace ie
