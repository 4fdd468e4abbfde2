#include "frontend/Walk.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace ie {
namespace {

/// The program's own functions may assert, and the library's say so.
bool mayNotReturn(const Stmt &stmt) {
  const auto *call = dyn_cast<CallExpr>(&stmt);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return (call || isa<CXXConstructExpr>(stmt)) &&
         (!callee || callee->isNoReturn() ||
          !(callee->getBuiltinID() || callee->isInStdNamespace() ||
            callee->getASTContext().getSourceManager().isInSystemHeader(
                callee->getLocation())));
}

struct FunctionCollector : RecursiveASTVisitor<FunctionCollector> {
  static bool shouldVisitTemplateInstantiations() { return true; }
  static bool shouldVisitImplicitCode() { return true; }
  static bool TraverseTypeLoc(TypeLoc, bool = true) { return true; }

  bool VisitFunctionDecl(FunctionDecl *function) {
    if (function->doesThisDeclarationHaveABody() && function->getBody())
      functions.insert(function);
    return true;
  }

  llvm::SetVector<const FunctionDecl *, std::vector<const FunctionDecl *>>
      functions;
};

} // namespace

void forEachChild(const Stmt &parent,
                  llvm::function_ref<void(const Stmt &)> visit) {
  const auto visitIfAny = [&](const Stmt *child) {
    if (child)
      visit(*child);
  };
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(&parent)) {
    if (directive->hasAssociatedStmt() && !directive->isStandaloneDirective())
      visitIfAny(directive->getRawStmt());
  } else if (const auto *captured = dyn_cast<CapturedStmt>(&parent)) {
    visitIfAny(captured->getCapturedStmt());
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(&parent)) {
    llvm::for_each(lambda->capture_inits(), visitIfAny);
  } else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&parent)) {
    visitIfAny(argument->getExpr());
  } else if (const auto *member = dyn_cast<CXXDefaultInitExpr>(&parent)) {
    visitIfAny(member->getExpr());
  } else {
    if (const auto *copy = dyn_cast<ArrayInitLoopExpr>(&parent))
      visitIfAny(copy->getCommonExpr()->getSourceExpr());
    llvm::for_each(parent.children(), visitIfAny);
    if (const auto *list = dyn_cast<InitListExpr>(&parent))
      visitIfAny(list->getArrayFiller());
    else if (const auto *list = dyn_cast<CXXParenListInitExpr>(&parent))
      visitIfAny(list->getArrayFiller());
  }
}

void forEachDescendant(const Stmt &root,
                       llvm::function_ref<void(const Stmt &)> visit) {
  llvm::SmallVector<const Stmt *, 32> pending = {&root};
  while (!pending.empty()) {
    const Stmt &next = *pending.pop_back_val();
    visit(next);
    const size_t siblings = pending.size();
    forEachChild(next, [&](const Stmt &child) { pending.push_back(&child); });
    std::reverse(pending.begin() + siblings, pending.end());
  }
}

bool jumpsOut(const Stmt &code, bool isLoopBody, bool takesBreak) {
  const bool isLoop = isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(code);
  bool jumps =
      isa<ReturnStmt, GotoStmt, IndirectGotoStmt, CXXThrowExpr, CoreturnStmt>(
          code) ||
      (isa<BreakStmt>(code) && !takesBreak) ||
      (isa<ContinueStmt>(code) && !isLoopBody);
  forEachChild(code, [&](const Stmt &child) {
    jumps = jumps || jumpsOut(child, isLoopBody || isLoop,
                              takesBreak || isLoop || isa<SwitchStmt>(code));
  });
  return jumps;
}

bool forEachCertain(const Stmt &code,
                    llvm::function_ref<void(const Stmt &)> visit) {
  const auto *operation = dyn_cast<BinaryOperator>(&code);
  if (!isa<Expr, CompoundStmt, DeclStmt, OMPAtomicDirective>(code) ||
      isa<AbstractConditionalOperator, UnaryExprOrTypeTraitExpr, StmtExpr,
          GenericSelectionExpr, ChooseExpr, CXXNoexceptExpr>(code) ||
      (operation && operation->isLogicalOp()))
    return !jumpsOut(code) && !anyIn(code, mayNotReturn);
  // Some builtins do not evaluate their arguments.
  if (const auto *call = dyn_cast<CallExpr>(&code);
      call && call->getBuiltinCallee())
    return !anyIn(code, mayNotReturn);
  bool goesOn = true;
  forEachChild(code, [&](const Stmt &child) {
    goesOn = goesOn && forEachCertain(child, visit);
  });
  if (goesOn)
    visit(code);
  return goesOn && !mayNotReturn(code);
}

std::vector<const FunctionDecl *> definedFunctions(ASTContext &ast) {
  FunctionCollector collector;
  collector.TraverseAST(ast);
  return collector.functions.takeVector();
}

void forEachGlobalDecl(const DeclContext &scope,
                       llvm::function_ref<void(const Decl &)> visit) {
  for (const Decl *decl : scope.decls()) {
    if (const auto *variables = dyn_cast<VarTemplateDecl>(decl)) {
      for (const Decl *instance : variables->specializations())
        visit(*instance);
    } else if (const auto *classes = dyn_cast<ClassTemplateDecl>(decl)) {
      if (classes->isCanonicalDecl())
        for (const CXXRecordDecl *instance : classes->specializations())
          forEachGlobalDecl(*instance, visit);
    } else if (decl->isTemplated() ||
               isa<ClassTemplateSpecializationDecl>(decl)) {
      continue;
    } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, RecordDecl>(
                   decl)) {
      forEachGlobalDecl(*cast<DeclContext>(decl), visit);
    } else {
      visit(*decl);
    }
  }
}

void forEachClass(const ASTContext &ast,
                  llvm::function_ref<void(const CXXRecordDecl &)> visit) {
  // By position, since visiting may create types.
  for (size_t i = 0; i < ast.getTypes().size(); ++i) {
    const auto *type = dyn_cast<RecordType>(ast.getTypes()[i]);
    const CXXRecordDecl *record = type ? type->getAsCXXRecordDecl() : nullptr;
    if (record && record->hasDefinition() && !record->isDependentContext())
      visit(*record->getDefinition());
  }
}

} // namespace ie
