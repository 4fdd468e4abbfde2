#include "model/Loop.h"
#include "text/Copy.h"
#include "text/Text.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/Support/FormatVariadic.h"

namespace ie {

bool LoopInstance::isMarked(const Unit &unit, llvm::StringRef word) const {
  return ie::isMarked(unit, directive->getBeginLoc(), word) ||
         (given && ie::isMarked(unit, given->getLocation(), word));
}

std::string Construct::Bounds::trips(const Unit &unit) const {
  return llvm::formatv("IE_COUNT({0}, ({1}), ({2}), {3})", type,
                       plainText(unit, first), plainText(unit, bound),
                       int(includesBound));
}

} // namespace ie
