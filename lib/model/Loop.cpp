#include "model/Loop.h"
#include "frontend/Unit.h"
#include "text/Copy.h"
#include "text/Text.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/Support/FormatVariadic.h"

namespace ie {

bool LoopInstance::isOptedOut(const Unit &unit) const {
  const auto isBefore = [&](clang::SourceLocation start) {
    return unit.directives.apply(Directives::Word::Off, start, 0,
                                 unit.sources());
  };
  return ie::isOptedOut(unit, *directive) ||
         (given && isBefore(given->getLocation())) ||
         llvm::any_of(enclosing, [&](const clang::Stmt *region) {
           return isBefore(region->getBeginLoc());
         });
}

bool LoopInstance::isTrusted(const Unit &unit) const {
  return ie::isTrusted(unit, directive->getBeginLoc()) ||
         (given && ie::isTrusted(unit, given->getLocation()));
}

std::string Construct::Bounds::trips(const Unit &unit) const {
  return llvm::formatv("IE_COUNT({0}, ({1}), ({2}), {3})", type,
                       plainText(unit, first), plainText(unit, bound),
                       int(includesBound));
}

} // namespace ie
