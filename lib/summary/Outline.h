// Summarises a unit.
#pragma once

#include "model/Loop.h"
#include "summary/Summary.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>

namespace clang {
class Stmt;
} // namespace clang

namespace ie {

class EffectAnalysis;

/// A summary, with the way back from it to the unit's AST.
struct Outline {
  struct Anchor {
    const clang::FunctionDecl *function;
    const clang::Stmt *stmt;
  };
  using CallPlace = std::tuple<FunctionKey, FunctionKey, unsigned, unsigned>;

  Summary summary;
  /// The statements at each site. A macro or a template may give it several.
  std::multimap<std::string, Anchor> anchors;
  /// By caller, callee, line and column.
  std::map<CallPlace, const clang::Stmt *> calls;
  /// Parallel to the summary's functions; null for those that are not real.
  std::vector<const clang::FunctionDecl *> definitions;
};

/// One instance of a loop that flags should serve.
struct KernelInstance {
  Outline::Anchor loop;
  uint64_t funcID;
};
void addInstancesOf(const Loop &loop, std::vector<KernelInstance> &kernels);

Outline outline(const Unit &unit, llvm::ArrayRef<KernelInstance> kernels);

/// True if this body is the one that calls from other units run.
bool isExported(const clang::FunctionDecl &function);

/// The outline's summary, with the inputs and effects that other units need.
Summary exportSummary(const Unit &unit, Outline outline,
                      EffectAnalysis &effects);

/// The text to put in a guard's block: `stmt`, and the pragmas that belong to
/// it. None where no guard can stand.
std::optional<clang::SourceRange>
guardRange(const Unit &unit, const clang::FunctionDecl &function,
           const clang::Stmt &stmt);

} // namespace ie
