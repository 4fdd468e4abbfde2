#include "remote/Shims.h"
#include "analysis/Traffic.h"
#include "analysis/Variables.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "remote/Calls.h"
#include "remote/Units.h"
#include "summary/Names.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace ie {
namespace {

/// The text of the function, or of the one that its lambda or class stands in.
const FunctionDecl &outermost(const FunctionDecl &function) {
  const FunctionDecl *outer = &function;
  while (const auto *next = dyn_cast_or_null<FunctionDecl>(
             outer->getParentFunctionOrMethod(/*LexicalParent=*/true)))
    outer = next;
  return patternOf(*outer);
}

/// The first token of the declaration at file scope that holds `function`.
std::optional<size_t> startOfDeclaration(const Unit &unit,
                                         const FunctionDecl &function) {
  const Decl *top = &function;
  for (const DeclContext *scope = function.getLexicalDeclContext();
       !scope->isTranslationUnit(); scope = scope->getLexicalParent())
    if (!isa<LinkageSpecDecl>(scope))
      top = cast<Decl>(scope);
  if (const TemplateDecl *described = top->getDescribedTemplate())
    top = described;
  std::optional<size_t> first = unit.tokens.indexOf(top->getBeginLoc());
  const auto expansionOf = [&](size_t index) {
    return unit.sources().getExpansionLoc(unit.tokens[index].getLocation());
  };
  // Attributes and pragmas stand before what Clang takes for its start.
  while (first && *first > 0 &&
         (!unit.tokens[*first - 1].isOneOf(tok::semi, tok::l_brace,
                                           tok::r_brace) ||
          expansionOf(*first - 1) == expansionOf(*first)) &&
         !unit.sources().isInSystemHeader(expansionOf(*first - 1)))
    --*first;
  return first;
}

bool isMacro(const Unit &unit, StringRef name, SourceLocation at) {
  return unit.preprocessor
      .getMacroDefinitionAtLoc(unit.preprocessor.getIdentifierInfo(name), at)
      .getMacroInfo();
}

struct Region {
  ShimPlace place;
  std::map<std::string, LibraryCall> callees;
};

std::string spellDefinitions(const Region &region,
                             std::set<std::string> &defined) {
  std::string text;
  for (const auto &[name, callee] : region.callees) {
    const std::string header =
        callee.does & Traffic::UsesShmem ? "shmem" : "mpi";
    if (defined.insert(header).second)
      text += "#include <ie/" + header + ".h>\n";
    if (!callee.shim.empty() && defined.insert(name).second)
      text +=
          llvm::formatv("#ifndef IE_HAS_{0}\n#define IE_HAS_{0}\n{1}\n#endif\n",
                        name, callee.shim);
  }
  return text;
}

} // namespace

std::optional<ShimPlace> placeShim(const Unit &unit,
                                   const FunctionDecl &function,
                                   const CallExpr &call) {
  const SourceManager &sources = unit.sources();
  const FunctionDecl &outer = outermost(function);
  const FunctionDecl &callee = *call.getDirectCallee();
  const Stmt *const body = outer.getBody();
  const std::optional<size_t> start = startOfDeclaration(unit, outer),
                              at = unit.tokens.indexOf(call.getRParenLoc());
  const std::optional<TokenRange> tokens =
      body ? tokensOf(unit, body->getSourceRange()) : std::nullopt;
  if (!start || !at || !tokens || *at < tokens->first || *at > tokens->last)
    return std::nullopt;
  const SourceRange range =
      sources.getExpansionRange(body->getSourceRange()).getAsRange();
  const ShimPlace place = {
      sources.getExpansionLoc(unit.tokens[*start].getLocation()),
      {range.getBegin(), endOfToken(unit, range.getEnd())}};
  // The shims need OpenSHMEM 1.4 or MPI 3, and its macros.
  const StringRef proof = callee.getName().starts_with("MPI_")
                              ? "MPI_MESSAGE_NULL"
                              : "SHMEM_CTX_PRIVATE";
  if (!sources.isWrittenInSameFile(place.definitions, range.getBegin()) ||
      !sources.isWrittenInSameFile(place.definitions, range.getEnd()) ||
      !isEditable(unit, place.definitions) ||
      !isMacro(unit, proof, place.definitions) ||
      isMacro(unit, callee.getName(), place.definitions) ||
      isMacro(unit, callee.getName(), range.getEnd()))
    return std::nullopt;
  return place;
}

std::vector<Wrap> editShims(const Unit &unit, bool forAccesses,
                            bool forWindows) {
  using Role = LibraryCall::Role;
  std::map<SourceLocation, Region> regions;
  std::set<SourceLocation> mayMixUnits;
  const DisplacementUnits units(unit);
  for (const FunctionDecl *function : unit.functions()) {
    if (function->isDependentContext() || isLibraryFunction(*function))
      continue;
    forEachLibraryCall(*function->getBody(), [&](const CallExpr &call,
                                                 const LibraryCall &known) {
      const bool isWanted = known.role == Role::Access ? forAccesses
                            : known.role == Role::Flush
                                ? forAccesses || forWindows
                                : forWindows && (known.role == Role::Closes ||
                                                 known.role == Role::Creates);
      const auto place =
          isWanted ? placeShim(unit, *function, call) : std::nullopt;
      if (!place)
        return;
      Region &region = regions[place->renamed.getBegin()];
      region.place = *place;
      region.callees[call.getDirectCallee()->getName().str()] = known;
      if (known.role == Role::Creates && !units.isSameForAll(call, *function))
        mayMixUnits.insert(place->renamed.getBegin());
    });
  }

  std::vector<Wrap> wraps;
  std::map<FileID, std::set<std::string>> defined;
  size_t lastDefinitions = 0;
  for (auto &[start, region] : regions) {
    if (mayMixUnits.count(start))
      for (const char *name : {"MPI_Win_create", "MPI_Win_allocate"})
        region.callees.erase(name);
    if (region.callees.empty())
      continue;
    const std::string definitions =
        spellDefinitions(region, defined[unit.sources().getFileID(start)]);
    // The functions of one namespace or class share a place.
    if (wraps.empty() ||
        wraps[lastDefinitions].range.getBegin() != region.place.definitions) {
      lastDefinitions = wraps.size();
      wraps.push_back({region.place.definitions, "", ""});
    }
    wraps[lastDefinitions].before += definitions;
    wraps[lastDefinitions].range.setEnd(region.place.renamed.getEnd());
    Wrap &renaming = wraps.emplace_back(Wrap{region.place.renamed, "", ""});
    for (const std::string &name : llvm::make_first_range(region.callees)) {
      renaming.before += llvm::formatv("#define {0} ie_{0}\n", name);
      renaming.after += "#undef " + name + "\n";
    }
  }
  llvm::erase_if(wraps, [](const Wrap &wrap) { return wrap.before.empty(); });
  if (units.createsWindows())
    wraps.push_back(
        {unit.sources().getLocForEndOfFile(unit.sources().getMainFileID()),
         llvm::formatv("IE_REMOTE_UNITS({0})", units.common()), ""});
  return wraps;
}

} // namespace ie
