// Whether a loop's index arrays change between its executions on a call path.
// The answer only explains: at run time, guards notice a stale plan.
#ifndef IE_ORIGINS_INDEXWRITES_H
#define IE_ORIGINS_INDEXWRITES_H

#include "origins/Tracer.h"
#include "report/Report.h"
#include "llvm/ADT/ArrayRef.h"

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
    std::vector<Write> writes;
    Tracer::Calls calls;
    bool callsUnseenCode = false;
  };
  class Scanner;

  const Region &regionOf(const clang::Stmt &loop);

  const Unit &unit;
  const Outline &outline;
  const Flows &flows;
  std::map<const clang::Stmt *, Region> regions;
};

} // namespace ie

#endif
