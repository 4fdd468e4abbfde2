#include "judge/Judge.h"

#include "analysis/Library.h"
#include "frontend/Walk.h"
#include "judge/Bodies.h"
#include "clang/AST/DeclTemplate.h"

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

/// A partial specialisation would be named with its unnamed parameters.
std::string titleOf(const FunctionDecl &function) {
  const auto *partial =
      dyn_cast<ClassTemplatePartialSpecializationDecl>(function.getParent());
  return partial ? partial->getQualifiedNameAsString() +
                       "::" + function.getNameAsString()
                 : function.getQualifiedNameAsString();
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
  for (const FunctionDecl *function : unit.functions()) {
    const SourceLocation at =
        unit.sources().getExpansionLoc(function->getBody()->getBeginLoc());
    if (!unit.sources().isInSystemHeader(at) || isInLibraryHeader(unit, at))
      finder.search(*function, *function->getBody());
  }
  std::vector<Loop> loops;
  for (auto &[token, loop] : finder.loopsByToken) {
    loop.title = titleOf(*loop.written.function);
    std::vector<Loop> parts = splitByBody(unit, loop);
    // Of other libraries, only the loops that run the user's code are served.
    if (isInLibraryHeader(unit, loop.written.directive->getBeginLoc()) &&
        (!isLibrary(*loop.written.function) || loop.instances.empty())) {
      llvm::copy_if(parts, std::back_inserter(loops),
                    [](const Loop &part) { return part.instances[0].given; });
    } else if (parts.size() == 1) {
      loops.push_back({loop.form,
                       loop.written,
                       parts[0].instances,
                       "",
                       {},
                       parts[0].title});
    } else {
      loops.push_back(std::move(loop));
    }
  }
  return loops;
}

std::vector<JudgedLoop>
judgeEachBody(const Unit &unit, const Loop &loop,
              llvm::function_ref<Verdict(const Loop &)> judgeOne) {
  const Verdict whole = judgeOne(loop);
  const std::vector<Loop> parts =
      loop.condition.empty() ? splitByBody(unit, loop) : std::vector<Loop>();
  const auto isMarked = [&](const Loop &part) {
    return part.instances[0].isOptedOut(unit);
  };
  if (parts.size() < 2 || (!whole.refusal && llvm::none_of(parts, isMarked)))
    return {{loop, whole}};
  std::vector<JudgedLoop> judged;
  for (const Loop &part : parts)
    judged.push_back({part, judgeOne(part)});
  const auto saysTheSame = [&](const JudgedLoop &part) {
    const std::optional<Refusal> &refusal = part.verdict.refusal;
    return refusal && whole.refusal &&
           refusal->reason == whole.refusal->reason &&
           refusal->position.line == whole.refusal->position.line;
  };
  if (llvm::all_of(judged, saysTheSame))
    return {{loop, whole}};
  return judged;
}

} // namespace ie
