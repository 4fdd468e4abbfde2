#include "frontend/TokenLog.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace ie {

bool TokenLog::hasTwice(FileID file, const SourceManager &sources) const {
  if (readings.empty()) {
    llvm::DenseSet<FileID> files;
    for (const Token &token : tokens)
      if (const SourceLocation at = token.getLocation(); at.isValid())
        files.insert(sources.getDecomposedExpansionLoc(at).first);
    for (const FileID read : files)
      ++readings[sources.getFileEntryForID(read)];
  }
  const FileEntry *entry = sources.getFileEntryForID(file);
  return !entry || readings.lookup(entry) > 1;
}

} // namespace ie
