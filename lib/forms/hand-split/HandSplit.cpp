// A `parallel` region whose threads split the work by their numbers.

#include "analysis/Library.h"
#include "forms/Pragma.h"
#include "frontend/Walk.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace ie {
namespace {

/// Programs often wrap the call, so that they also build without OpenMP.
bool asksThread(const Stmt &code, unsigned callsLeft) {
  bool asks = false;
  forEachDescendant(code, [&](const Stmt &stmt) {
    const std::optional<CallParts> call = asCall(stmt);
    if (!asks && call && call->callee && !isLibrary(*call->callee))
      asks =
          call->callee->hasBody()
              ? callsLeft && asksThread(*call->callee->getBody(), callsLeft - 1)
              : behaviourOf(*call->callee) == Behaviour::AsksThread &&
                    call->callee->getName().starts_with("omp_");
  });
  return asks;
}

/// A region with other directives than guards shares its work by those.
bool recognises(const OMPExecutableDirective &directive) {
  if (!isa<OMPParallelDirective>(directive))
    return false;
  const Stmt &code = *directive.getRawStmt();
  bool hasOtherDirective = false;
  forEachDescendant(code, [&](const Stmt &stmt) {
    hasOtherDirective |=
        isa<OMPExecutableDirective>(stmt) &&
        !isa<OMPAtomicDirective, OMPCriticalDirective, OMPSimdDirective>(stmt);
  });
  constexpr unsigned deepestCall = 2;
  return !hasOtherDirective &&
         holds<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(code) &&
         asksThread(code, deepestCall);
}

/// Each thread runs the whole region once, between its lane's opening and
/// closing, so its share stays its own. Nothing tells the serial order.
class HandSplit : public Pragma {
  std::optional<Refusal> read(const Body &instance,
                              const Needs &needs) override {
    startsTeam = teamMeets = true;
    // A callee may have the team's own barriers or worksharing loops.
    if (instance.synchronises)
      return refusalAt(instance.unit, Reason::Synchronises,
                       *instance.synchronises);
    return Pragma::read(instance, needs);
  }

  std::vector<Wrap> spell(const Executor &executor) const override {
    const std::string begin =
        formatv("IE_BEGIN({0}, {1})", executor.arguments(), teamSize(executor));
    return {executor.branch(branchOn(executor, begin), [&](size_t copy) {
      return "#pragma omp parallel" + keptClauses(executor, true) +
             keptClauses(executor, false) + sharingClauses(executor) + "\n{\n" +
             executor.openLane(copy) +
             executor.copyOf(code, copy, Copy(executor.unit)) +
             executor.closeLane() + "}\n";
    })};
  }
};

} // namespace

extern const LoopForm handSplitForm = {"hand-split", recognises,
                                       []() -> std::unique_ptr<Construct> {
                                         return std::make_unique<HandSplit>();
                                       }};

} // namespace ie
