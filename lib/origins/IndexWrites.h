// Whether a loop's index arrays change between its executions on a call path.
// The answer only explains: at run time, guards notice a stale plan.
#pragma once

#include "origins/Tracer.h"
#include "report/Report.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/MapVector.h"

namespace clang {
class Type;
} // namespace clang

namespace ie {

struct CallPath;
struct Outline;

class IndexWrites {
public:
  IndexWrites(const Unit &unit, const Outline &outline, const Flows &flows)
      : unit(unit), outline(outline), flows(flows) {}

  /// Sets `index` and `writtenAt`. They stay unknown if the path's outer loop,
  /// or code that it calls, is in another unit.
  void explain(const CallPath &path,
               llvm::ArrayRef<const clang::Expr *> indexLoads,
               CallPathReport &report);

private:
  struct Write {
    const clang::Expr *target; ///< An lvalue, a pointer or an iterator.
    bool ofElements;           ///< Of the vector that it names.
    const clang::Stmt *stmt;
  };
  /// What a serial loop may do, with all that it calls.
  struct Region {
    /// Sorted, so that each of many loops looks only at what may concern it:
    /// by the scalar variable or field that they name, or else by stored type.
    std::map<const clang::ValueDecl *, std::vector<Write>> scalarWrites;
    llvm::MapVector<const clang::Type *, std::vector<Write>> otherWrites;
    llvm::DenseSet<const clang::Stmt *> calls;
    bool callsUnseenCode = false;
  };
  class Scanner;

  const Region &regionOf(const clang::Stmt &loop);
  std::vector<Write> writesThatMayChange(const Region &region,
                                         const clang::Expr &load) const;

  const Unit &unit;
  const Outline &outline;
  const Flows &flows;
  std::map<const clang::Stmt *, Region> regions;
};

} // namespace ie
