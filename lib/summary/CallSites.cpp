#include "summary/CallSites.h"
#include "analysis/Library.h"
#include "frontend/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace ie {
namespace {

using Kind = Structure::Kind;

std::optional<Kind> kindOf(const OMPExecutableDirective &directive) {
  const OpenMPDirectiveKind kind = directive.getDirectiveKind();
  if (isOpenMPTargetExecutionDirective(kind))
    return Kind::Device;
  if (isOpenMPLoopTransformationDirective(kind))
    return Kind::SerialLoop;
  if (isOpenMPLoopDirective(kind) || isOpenMPWorksharingDirective(kind) ||
      isOpenMPTaskingDirective(kind) || isOpenMPTeamsDirective(kind))
    return isa<OMPSingleDirective, OMPScopeDirective>(directive)
               ? std::nullopt
               : std::optional(Kind::Invalid);
  if (isOpenMPParallelDirective(kind))
    return Kind::Region;
  return std::nullopt;
}

/// The keyword of a serial loop; empty for any other statement.
StringRef loopKeyword(const Stmt &stmt, const ASTContext &ast) {
  if (isa<ForStmt, CXXForRangeStmt>(stmt))
    return "for";
  if (isa<WhileStmt>(stmt))
    return "while";
  const auto *loop = dyn_cast<DoStmt>(&stmt);
  bool repeats = true;
  if (!loop ||
      (loop->getCond()->EvaluateAsBooleanCondition(repeats, ast) && !repeats))
    return "";
  return "do";
}

/// True for the parts of a loop that come before its first iteration.
bool runsOnce(const Stmt &loop, const Stmt &child) {
  if (const auto *plain = dyn_cast<ForStmt>(&loop))
    return &child == plain->getInit();
  const auto *range = dyn_cast<CXXForRangeStmt>(&loop);
  return range &&
         (&child == range->getInit() || &child == range->getRangeStmt() ||
          &child == range->getBeginStmt() || &child == range->getEndStmt());
}

/// True if a block could stand in the place of `child`.
bool isSubstatement(const Stmt &parent, const Stmt &child) {
  if (const auto *branch = dyn_cast<IfStmt>(&parent))
    return &child == branch->getThen() || &child == branch->getElse();
  if (const auto *label = dyn_cast<SwitchCase>(&parent))
    return &child == label->getSubStmt();
  return isa<CompoundStmt, LabelStmt, OMPExecutableDirective>(parent) &&
         !isa<OMPAtomicDirective>(parent);
}

bool startsThread(const FunctionDecl &function) {
  return behaviourOf(function) == Behaviour::StartsThread;
}

const FunctionType *calleeType(const Expr &callee) {
  QualType type = callee.getType();
  if (const auto *member = dyn_cast<BinaryOperator>(callee.IgnoreParens());
      member && member->isPtrMemOp())
    type = member->getRHS()->getType();
  if (!type->getPointeeType().isNull())
    type = type->getPointeeType();
  return type->getAs<FunctionType>();
}

class Finder {
public:
  explicit Finder(const ASTContext &ast) : ast(ast) {}

  void walk(const Stmt &root) {
    pending.push_back({&root, Structure::none, nullptr, false});
    while (!pending.empty()) {
      here = pending.pop_back_val();
      if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(here.stmt))
        continue;
      noteCalls(*here.stmt);
      descend(*here.stmt);
    }
  }

  void destroyParts(const CXXDestructorDecl &destructor) {
    here = {destructor.getBody(), Structure::none, nullptr, false};
    for (const FieldDecl *field : destructor.getParent()->fields())
      destroy(field->getType());
    for (const CXXBaseSpecifier &base : destructor.getParent()->bases())
      destroy(base.getType());
  }

  CallSites result;

private:
  struct Place {
    const Stmt *stmt;
    int enclosure;
    const Stmt *statement;
    bool givesValue; ///< The block of a statement expression.
  };

  int enclosureInside(const Stmt &stmt) {
    std::optional<Kind> kind;
    StringRef name = loopKeyword(stmt, ast);
    if (!name.empty()) {
      result.aroundLoop[&stmt] = here.enclosure;
      kind = Kind::SerialLoop;
    } else if (const auto *directive =
                   dyn_cast<OMPExecutableDirective>(&stmt)) {
      result.aroundLoop[directive] = here.enclosure;
      kind = kindOf(*directive);
      name = llvm::omp::getOpenMPDirectiveName(directive->getDirectiveKind());
    }
    if (!kind)
      return here.enclosure;
    // A directive's own loops are part of it, and nothing may come between.
    if (kind == Kind::SerialLoop && here.enclosure != Structure::none &&
        isa<OMPLoopBasedDirective>(result.enclosures[here.enclosure].stmt))
      return here.enclosure;
    result.enclosures.push_back({*kind, name, &stmt, here.enclosure});
    return int(result.enclosures.size()) - 1;
  }

  void descend(const Stmt &stmt) {
    const int inside = enclosureInside(stmt);
    const auto *call = dyn_cast<CallExpr>(&stmt);
    const size_t siblings = pending.size();
    forEachChild(stmt, [&](const Stmt &child) {
      if (call && &child == call->getCallee() && call->getDirectCallee() &&
          namedFunction(*call->getCallee()))
        return; // Naming a callee does not take its address.
      const Stmt *statement = here.statement;
      if (!here.givesValue && isSubstatement(stmt, child))
        statement = isa<Expr, ReturnStmt>(child) ? &child : nullptr;
      pending.push_back({&child,
                         runsOnce(stmt, child) ? here.enclosure : inside,
                         statement, isa<StmtExpr>(stmt)});
    });
    std::reverse(pending.begin() + siblings, pending.end());
  }

  void noteCalls(const Stmt &stmt) {
    if (const auto *reference = dyn_cast<DeclRefExpr>(&stmt)) {
      if (const FunctionDecl *function = namedFunction(*reference))
        result.addressTaken.push_back(function);
    } else if (const auto *expr = dyn_cast<CallExpr>(&stmt)) {
      noteCall(*expr);
    } else if (const auto *construct = dyn_cast<CXXConstructExpr>(&stmt)) {
      callWith(*construct->getConstructor(),
               {construct->getArgs(), construct->getNumArgs()});
    } else if (const auto *inherited =
                   dyn_cast<CXXInheritedCtorInitExpr>(&stmt)) {
      call(inherited->getConstructor());
    } else if (const auto *temporary = dyn_cast<CXXBindTemporaryExpr>(&stmt)) {
      destroy(temporary->getType());
    } else if (const auto *allocation = dyn_cast<CXXNewExpr>(&stmt)) {
      call(allocation->getOperatorNew());
    } else if (const auto *deletion = dyn_cast<CXXDeleteExpr>(&stmt)) {
      destroy(deletion->getDestroyedType(), /*dynamically=*/true);
      call(deletion->getOperatorDelete());
    } else if (const auto *declaration = dyn_cast<DeclStmt>(&stmt)) {
      for (const Decl *decl : declaration->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          endLifetime(*variable);
    }
  }

  void noteCall(const CallExpr &expr) {
    const FunctionDecl *callee = expr.getDirectCallee();
    if (!callee) {
      if (const FunctionType *type = calleeType(*expr.getCallee()))
        add({nullptr, false, type});
      return;
    }
    const auto *method = dyn_cast<CXXMethodDecl>(callee);
    const auto *member = dyn_cast<MemberExpr>(expr.getCallee()->IgnoreParens());
    if (!method || !method->isVirtual() || (member && member->hasQualifier()))
      callWith(*callee, {expr.getArgs(), expr.getNumArgs()});
    else if (const CXXMethodDecl *exact =
                 member
                     ? method->getDevirtualizedMethod(member->getBase(), false)
                     : nullptr)
      call(exact);
    else
      add({method, true});
  }

  void callWith(const FunctionDecl &callee, ArrayRef<const Expr *> arguments) {
    if (startsThread(callee)) {
      startThread(arguments);
      return;
    }
    call(&callee);
  }

  void startThread(ArrayRef<const Expr *> arguments) {
    for (const Expr *argument : arguments) {
      if (const FunctionDecl *entry = namedFunction(*argument)) {
        result.threadEntries.push_back(entry);
        return;
      }
      const CXXRecordDecl *object = argument->getType()->getAsCXXRecordDecl();
      if (!object || !object->hasDefinition())
        continue;
      for (const CXXMethodDecl *method : object->methods())
        if (method->getOverloadedOperator() == OO_Call) {
          result.threadEntries.push_back(method);
          return;
        }
    }
    result.startsUnnamedThread |=
        llvm::any_of(arguments, [](const Expr *argument) {
          return calleeType(*argument) != nullptr;
        });
  }

  void endLifetime(const VarDecl &variable) {
    if (variable.hasLocalStorage())
      destroy(variable.getType());
    if (const auto *cleanup = variable.getAttr<CleanupAttr>())
      call(cleanup->getFunctionDecl());
  }

  void destroy(QualType type, bool dynamically = false) {
    const CXXRecordDecl *record =
        type.isNull() ? nullptr
                      : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition() || record->hasTrivialDestructor())
      return;
    if (const CXXDestructorDecl *destructor = record->getDestructor())
      add({destructor, dynamically && destructor->isVirtual()});
  }

  void call(const FunctionDecl *function) {
    if (function && !function->isTrivial())
      add({function});
  }

  void add(const CallSites::Callee &callee) {
    result.calls.push_back({callee, here.stmt, here.enclosure, here.statement});
  }

  const ASTContext &ast;
  SmallVector<Place, 32> pending;
  Place here = {};
};

} // namespace

const FunctionDecl *namedFunction(const Expr &expr) {
  const Expr *bare = expr.IgnoreParenCasts();
  if (const auto *address = dyn_cast<UnaryOperator>(bare))
    bare = address->getSubExpr()->IgnoreParenCasts();
  const auto *reference = dyn_cast<DeclRefExpr>(bare);
  if (!reference)
    return nullptr;
  // What a lambda converts to has an empty body, and stands for the lambda.
  const auto *method = dyn_cast<CXXMethodDecl>(reference->getDecl());
  if (method && method->isLambdaStaticInvoker())
    return method->getParent()->getLambdaCallOperator();
  return dyn_cast<FunctionDecl>(reference->getDecl());
}

CallSites findCallSites(const FunctionDecl &function) {
  Finder finder(function.getASTContext());
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer *initialiser : constructor->inits())
      finder.walk(*initialiser->getInit());
  finder.walk(*function.getBody());
  if (const auto *destructor = dyn_cast<CXXDestructorDecl>(&function))
    finder.destroyParts(*destructor);
  return std::move(finder.result);
}

CallSites findStartupCallSites(const DeclContext &scope) {
  Finder finder(scope.getParentASTContext());
  forEachGlobalDecl(scope, [&](const Decl &decl) {
    const auto *variable = dyn_cast<VarDecl>(&decl);
    if (variable && variable->getInit())
      finder.walk(*variable->getInit());
  });
  return std::move(finder.result);
}

} // namespace ie
