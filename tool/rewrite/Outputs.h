// The files that ie-rewrite writes: all of them or none, and never an input.
#pragma once

#include "Pipeline.h"
#include "rewrite/Inputs.h"

namespace ie {

void warnOfStrayComments(llvm::StringRef tool, const UnitResult &result);

/// The edited files of all units, by their real paths.
FileTexts editedFiles(llvm::ArrayRef<UnitResult> results);

/// The real paths of the sources and of the user's headers.
std::set<std::string> userFiles(llvm::ArrayRef<Input> inputs);

/// A tree to compile instead of the user's: the sources, the edited headers,
/// and the other headers between them, from their common ancestor down.
llvm::Expected<FileTexts> layOut(llvm::StringRef directory,
                                 llvm::ArrayRef<Input> inputs,
                                 const FileTexts &edited);

/// Creates missing directories. "-" is standard output. Writing over a file in
/// `kept`, which holds real paths, is an error.
llvm::Error writeAll(const FileTexts &files, const std::set<std::string> &kept);

} // namespace ie
