#include "loops/Loop.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace ie {
namespace {

class LoopFinder {
public:
  explicit LoopFinder(const Unit &unit) : unit(unit) {}

  void search(const FunctionDecl &function, const Stmt &root) {
    llvm::SmallVector<const Stmt *> pending = {&root};
    while (!pending.empty())
      forEachChild(*pending.pop_back_val(), [&](const Stmt &child) {
        if (const auto *directive = dyn_cast<OMPExecutableDirective>(&child))
          enter(function, *directive);
        else
          pending.push_back(&child);
      });
  }

  std::map<size_t, Loop> loopsByToken;

private:
  void enter(const FunctionDecl &function,
             const OMPExecutableDirective &directive) {
    const auto *loop = dyn_cast<OMPLoopDirective>(&directive);
    const auto token = unit.tokens.indexOf(directive.getBeginLoc());
    if (loop && token && isOpenMPWorksharingDirective(loop->getDirectiveKind()))
      add(loopsByToken[*token], {&function, loop, enclosing});
    enclosing.push_back(&directive);
    search(function, directive);
    enclosing.pop_back();
  }

  static void add(Loop &loop, const LoopInstance &instance) {
    const bool isPattern = instance.function->isDependentContext();
    if (!loop.written.directive ||
        (isPattern && !loop.written.function->isDependentContext()))
      loop.written = instance;
    if (!isPattern)
      loop.instances.push_back(instance);
  }

  const Unit &unit;
  std::vector<const OMPExecutableDirective *> enclosing;
};

} // namespace

std::vector<Loop> findLoops(const Unit &unit) {
  LoopFinder finder(unit);
  for (const FunctionDecl *function : definedFunctions(unit.ast))
    if (!unit.sources().isInSystemHeader(
            unit.sources().getExpansionLoc(function->getBody()->getBeginLoc())))
      finder.search(*function, *function->getBody());
  std::vector<Loop> loops;
  for (auto &[token, loop] : finder.loopsByToken)
    loops.push_back(std::move(loop));
  return loops;
}

} // namespace ie
