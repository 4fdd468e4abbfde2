#include "model/Loop.h"
#include "text/Copy.h"
#include "llvm/Support/FormatVariadic.h"

namespace ie {

std::string Construct::Bounds::trips(const Unit &unit) const {
  return llvm::formatv("IE_COUNT({0}, ({1}), ({2}), {3})", type,
                       plainText(unit, first), plainText(unit, bound),
                       int(includesBound));
}

} // namespace ie
