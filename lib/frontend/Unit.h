// One parsed translation unit: what every per-unit stage reads.
#pragma once

#include "frontend/Conditionals.h"
#include "frontend/Directives.h"
#include "frontend/TokenLog.h"
#include "frontend/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include <map>

namespace clang {
class Preprocessor;
} // namespace clang

namespace ie {

struct Unit {
  clang::ASTContext &ast;
  clang::Preprocessor &preprocessor;
  const TokenLog &tokens;
  const Conditionals &conditionals;
  const Directives &directives;
  /// False under -fno-strict-aliasing: types then say nothing about overlap.
  bool hasStrictAliasing = true;
  /// The first of the command's options that is not on the allow-list.
  std::string unknownOption;
  /// As in Command.
  std::vector<std::string> libraryDirectories = {};
  std::map<std::string, bool> pragmaChoices = {};

  const clang::SourceManager &sources() const { return ast.getSourceManager(); }
  /// As definedFunctions gives them.
  llvm::ArrayRef<const clang::FunctionDecl *> functions() const {
    if (knownFunctions.empty())
      knownFunctions = definedFunctions(ast);
    return knownFunctions;
  }
  mutable std::vector<const clang::FunctionDecl *> knownFunctions = {};
};

} // namespace ie
