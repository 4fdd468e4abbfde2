#include "summary/Names.h"
#include "frontend/Unit.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/FileManager.h"
#include "clang/Index/USRGeneration.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace ie {

uint64_t funcIDOf(const FunctionDecl &function) {
  SmallString<256> name;
  if (index::generateUSRForDecl(function.getCanonicalDecl(), name))
    name += function.getQualifiedNameAsString();
  return llvm::xxh3_64bits(name);
}

FunctionKey keyOf(const Unit &unit, const FunctionDecl &function) {
  if (function.isExternallyVisible())
    return funcIDOf(function);
  return funcIDOf(function) ^
         llvm::xxh3_64bits(realPathOf(unit, unit.sources().getMainFileID()));
}

StringRef realPathOf(const Unit &unit, FileID file) {
  const OptionalFileEntryRef entry = unit.sources().getFileEntryRefForID(file);
  return entry ? unit.sources().getFileManager().getCanonicalName(*entry) : "";
}

std::string siteOf(const Unit &unit, SourceLocation location) {
  const auto [file, offset] =
      unit.sources().getDecomposedExpansionLoc(location);
  return (realPathOf(unit, file) + "@" + Twine(offset)).str();
}

bool isLibraryFunction(const FunctionDecl &function) {
  const SourceManager &sources = function.getASTContext().getSourceManager();
  const Stmt *body = function.getBody();
  if (!body && (function.isImplicit() || function.getBuiltinID()))
    return true;
  const SourceLocation at = body && body->getBeginLoc().isValid()
                                ? body->getBeginLoc()
                                : function.getLocation();
  return at.isInvalid() ||
         sources.isInSystemHeader(sources.getExpansionLoc(at));
}

} // namespace ie
