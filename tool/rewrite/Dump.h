// What each stage of the rewriter makes of a unit, as text for people and
// tests.
#pragma once

#include "Pipeline.h"

namespace ie {

/// In their order. The formats may change in any release.
inline constexpr llvm::StringLiteral dumpStages[] = {
    "frontend", "loops", "effects", "body",  "verdict",
    "summary",  "paths", "edits",   "verify"};

/// Any stage but `paths`, which is the program's and not one unit's.
llvm::Expected<std::string> dump(llvm::StringRef stage, const Command &command,
                                 const RewriteOptions &options);

/// The functions that lead to a rewritten loop, with their flags, as DOT.
std::string drawCallGraph(const Program &program);

} // namespace ie
