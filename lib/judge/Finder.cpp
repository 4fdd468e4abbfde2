#include "judge/Judge.h"

#include "frontend/Walk.h"

using namespace clang;

namespace ie {

#define IE_FORM(name, word) extern const LoopForm name;
#include "Registry.def"

namespace {

const LoopForm *formOf(const OMPExecutableDirective &directive) {
#define IE_FORM(name, word)                                                    \
  if (name.recognises(directive))                                              \
    return &name;
#include "Registry.def"
  return nullptr;
}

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
    const LoopForm *form = formOf(directive);
    const auto token = unit.tokens.indexOf(directive.getBeginLoc());
    if (form && token)
      add(loopsByToken[*token], *form, {&function, &directive, enclosing});
    enclosing.push_back(&directive);
    search(function, directive);
    enclosing.pop_back();
  }

  static void add(Loop &loop, const LoopForm &form,
                  const LoopInstance &instance) {
    loop.form = &form;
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
