#include "text/SameForCompiler.h"
#include "analysis/Library.h"
#include "analysis/Variables.h"
#include "frontend/Walk.h"
#include "text/Text.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace ie {
namespace {

/// Follows names to their declarations, and those to the types and constants
/// that they use. Types decide what may alias, and how updates add up.
class DifferenceSearch {
public:
  explicit DifferenceSearch(const Unit &unit)
      : unit(unit), sources(unit.sources()), conditionals(unit.conditionals) {}

  void note(std::optional<SourceLocation> at) { found = found ? found : at; }

  void inCode(const Stmt &code) {
    note(findCompilerDependence(unit, code.getSourceRange()));
    inNames(code);
  }

  void inNames(const Stmt &code) {
    forEachDescendant(code, [&](const Stmt &stmt) {
      if (const auto *name = dyn_cast<DeclRefExpr>(&stmt)) {
        inValue(*name->getDecl());
        for (const TemplateArgumentLoc &argument : name->template_arguments())
          inArgument(argument.getArgument());
      } else if (const auto *member = dyn_cast<MemberExpr>(&stmt)) {
        inValue(*member->getMemberDecl());
        for (const TemplateArgumentLoc &argument : member->template_arguments())
          inArgument(argument.getArgument());
      }
      if (const auto *expr = dyn_cast<Expr>(&stmt)) {
        inType(expr->getType());
        if (isa<IntegerLiteral>(expr))
          inMacrosAround(expr->getBeginLoc());
      }
    });
  }

  /// An instance has lost the names of its arguments, which its first use has.
  void inFirstUse(const FunctionDecl &instance) {
    const SourceLocation use = instance.getPointOfInstantiation();
    if (use.isInvalid() || !conditionals.hasDifferences() ||
        !instances.insert(&instance).second)
      return;
    const auto holdsUse = [&](SourceRange range) {
      return range.isValid() &&
             sources.isPointWithin(use, range.getBegin(), range.getEnd());
    };
    for (const FunctionDecl *user : unit.functions()) {
      if (user->isDependentContext() ||
          !holdsUse(user->getBody()->getSourceRange()))
        continue;
      forEachDescendant(*user->getBody(), [&](const Stmt &stmt) {
        if (const auto call = asCall(stmt);
            call && call->callee &&
            declaresSameEntity(call->callee, &instance)) {
          inNames(stmt);
          inFirstUse(*user);
        }
      });
    }
  }

  std::optional<SourceLocation> found;

private:
  void inName(const NamedDecl *decl) {
    if (decl && !isLibrary(*decl) && !decl->getParentFunctionOrMethod())
      note(conditionals.differenceNaming(decl->getIdentifier() ? decl->getName()
                                                               : "operator"));
  }

  /// False if there is no need to look into it, or to look again.
  bool enter(const Decl &decl) {
    if (found || !seen.insert(&decl).second || isLibrary(decl))
      return false;
    if (conditionals.dependsOnCompiler(
            sources.getExpansionLoc(decl.getLocation())))
      note(findCompilerDependence(unit, decl.getLocation()));
    return true;
  }

  void inValue(const ValueDecl &decl) {
    if (!enter(decl))
      return;
    inName(&decl);
    inName(dyn_cast<RecordDecl>(decl.getDeclContext()));
    inType(decl.getType());
    if (const auto *declarator = dyn_cast<DeclaratorDecl>(&decl))
      inSpelling(declarator->getTypeSourceInfo());
    const auto *variable = dyn_cast<VarDecl>(&decl);
    if (variable && variable->hasInit() &&
        variable->getType()->getContainedAutoType())
      inNames(*variable->getInit());
  }

  void inType(QualType written) {
    const Type *type = written.getTypePtrOrNull();
    if (!type || found || !seen.insert(type).second)
      return;
    if (const auto *alias = dyn_cast<TypedefType>(type)) {
      if (enter(*alias->getDecl()))
        inSpelling(alias->getDecl()->getTypeSourceInfo());
    } else if (const auto *instance =
                   dyn_cast<TemplateSpecializationType>(type)) {
      for (const TemplateArgument &argument : instance->template_arguments())
        inArgument(argument);
      if (instance->isTypeAlias())
        enter(*instance->getTemplateName().getAsTemplateDecl());
    } else if (const auto *qualified = dyn_cast<ElaboratedType>(type)) {
      for (const NestedNameSpecifier *scope = qualified->getQualifier(); scope;
           scope = scope->getPrefix())
        inType({scope->getAsType(), 0});
    } else if (const auto *derived = dyn_cast<DecltypeType>(type)) {
      inNames(*derived->getUnderlyingExpr());
    } else if (const auto *function = dyn_cast<FunctionType>(type)) {
      inType(function->getReturnType());
    } else if (const auto *array = dyn_cast<ArrayType>(type)) {
      inType(array->getElementType());
    } else if (const auto *atomic = dyn_cast<AtomicType>(type)) {
      inType(atomic->getValueType());
    } else if (const auto *record = dyn_cast<RecordType>(type)) {
      const auto *cxx =
          dyn_cast_or_null<CXXRecordDecl>(record->getDecl()->getDefinition());
      if (cxx && !isLibrary(*cxx))
        for (const CXXBaseSpecifier &base : cxx->bases())
          inType(base.getType());
    }
    inType(type->getPointeeType());
    inType(type->getLocallyUnqualifiedSingleStepDesugaredType());
  }

  void inArgument(const TemplateArgument &argument) {
    if (argument.getKind() == TemplateArgument::Type)
      inType(argument.getAsType());
    else if (argument.getKind() == TemplateArgument::Expression)
      inNames(*argument.getAsExpr());
  }

  /// A macro may give a type, or a number in one. Qualifiers and attributes,
  /// which often differ, do not count.
  void inSpelling(const TypeSourceInfo *type) {
    if (!type || type->getType()->isFunctionType())
      return;
    const auto tokens = tokensOf(unit, type->getTypeLoc().getSourceRange());
    if (!tokens)
      return;
    for (size_t at = tokens->first; at <= tokens->last; ++at)
      if (const Token &token = unit.tokens[at];
          token.is(tok::numeric_constant) ||
          token.isSimpleTypeSpecifier(unit.ast.getLangOpts()) ||
          token.is(tok::identifier))
        inMacrosAround(token.getLocation());
  }

  void inMacrosAround(SourceLocation token) {
    if (sources.isInSystemHeader(sources.getExpansionLoc(token)))
      return;
    for (SourceLocation at = token; at.isMacroID();
         at = sources.getImmediateMacroCallerLoc(at))
      if (!sources.isMacroArgExpansion(at) &&
          conditionals.expandsDifferently(Lexer::getImmediateMacroName(
              at, sources, unit.ast.getLangOpts())))
        note(sources.getExpansionLoc(token));
  }

  const Unit &unit;
  const SourceManager &sources;
  const Conditionals &conditionals;
  llvm::DenseSet<const void *> seen; ///< Declarations and types.
  llvm::DenseSet<const FunctionDecl *> instances;
};

} // namespace

std::optional<Refusal>
checkSameForCompiler(const Unit &unit, const Stmt &loop,
                     const FunctionDecl &function,
                     const std::set<const FunctionDecl *> &callees) {
  DifferenceSearch search(unit);
  search.note(unit.conditionals.differenceIn(
      unit.sources()
          .getExpansionRange(function.getSourceRange())
          .getAsRange()));
  if (const auto tokens = tokensOf(unit, loop))
    search.note(findCompilerDependence(
        unit, {unit.tokens[tokens->first].getLocation(),
               unit.tokens[tokens->last].getLocation()}));
  search.inNames(loop);
  if (isa<OMPExecutableDirective>(loop))
    search.inFirstUse(function);
  for (const FunctionDecl *callee : callees) {
    if (search.found)
      break;
    if (!callee->getBody() || isLibrary(*callee))
      continue;
    search.inCode(*callee->getBody());
    if (callee->getIdentifier() &&
        unit.conditionals.mayHaveHiddenDeclaration(callee->getName()) &&
        callee->getTemplatedKind() != FunctionDecl::TK_NonTemplate)
      search.note(callee->getLocation());
  }
  return search.found ? std::optional(refusalAt(unit, Reason::CompilerDependent,
                                                SourceRange(*search.found)))
                      : std::nullopt;
}

} // namespace ie
