#include "origins/Flows.h"
#include "frontend/Files.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace ie {
namespace {

bool refers(QualType type) {
  return type->isPointerType() || type->isReferenceType();
}

/// The variable or field that an lvalue simply names.
const Decl *namedDecl(const Expr &lvalue) {
  if (const auto *reference = dyn_cast<DeclRefExpr>(lvalue.IgnoreParens()))
    return reference->getDecl()->getCanonicalDecl();
  if (const auto *member = dyn_cast<MemberExpr>(lvalue.IgnoreParens()))
    return member->getMemberDecl()->getCanonicalDecl();
  return nullptr;
}

bool dependsOnCompiler(const Unit &unit) {
  const SourceManager &sources = unit.sources();
  return llvm::any_of(filesOf(sources), [&](FileID file) {
    return !isSystemFile(sources, file) &&
           unit.conditionals.dependsOnCompiler(
               {sources.getLocForStartOfFile(file),
                sources.getLocForEndOfFile(file)});
  });
}

class Collector {
public:
  explicit Collector(Flows &flows) : flows(flows) {}

  void collect(const FunctionDecl &definition) {
    function = &definition;
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
      for (const CXXCtorInitializer *initialiser : constructor->inits()) {
        if (initialiser->isMemberInitializer())
          store(*initialiser->getMember(), initialiser->getInit());
        walk(*initialiser->getInit());
      }
    for (const ParmVarDecl *parameter : function->parameters())
      declare(*parameter);
    walk(*function->getBody());
  }

  void collectGlobal(const Decl &decl) {
    declare(decl);
    if (const auto *variable = dyn_cast<VarDecl>(&decl);
        variable && variable->getInit())
      walk(*variable->getInit());
  }

private:
  void walk(const Stmt &root) {
    pending.emplace_back(&root, false);
    while (!pending.empty()) {
      const auto [stmt, isOnlyRead] = pending.pop_back_val();
      note(*stmt, isOnlyRead);
      const auto *call = dyn_cast<CallExpr>(stmt);
      forEachChild(*stmt, [&, stmt = stmt,
                           isOnlyRead = isOnlyRead](const Stmt &child) {
        if (!call || &child != call->getCallee() || !call->getDirectCallee() ||
            !isa<DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts()))
          pending.emplace_back(&child, onlyReads(*stmt, isOnlyRead, child));
      });
    }
  }

  /// True if `parent` lets nothing store to the lvalue `child` unrecorded.
  static bool onlyReads(const Stmt &parent, bool isOnlyRead,
                        const Stmt &child) {
    const auto *expr = dyn_cast<Expr>(&parent);
    if (!expr)
      return !isa<DeclStmt, ReturnStmt, CoreturnStmt, AsmStmt>(parent);
    if (const auto *cast = dyn_cast<CastExpr>(expr))
      return cast->getCastKind() == CK_LValueToRValue ||
             cast->getCastKind() == CK_ToVoid;
    const bool givesNoAccess = isOnlyRead || expr->isPRValue();
    if (const auto *unary = dyn_cast<UnaryOperator>(expr))
      return unary->isIncrementDecrementOp() && givesNoAccess;
    if (const auto *binary = dyn_cast<BinaryOperator>(expr)) {
      if (binary->isCommaOp())
        return &child == binary->getLHS() || isOnlyRead;
      return binary->isAssignmentOp() && &child == binary->getLHS() &&
             givesNoAccess && namedDecl(*binary->getLHS());
    }
    return isa<UnaryExprOrTypeTraitExpr>(expr) ||
           (isa<ParenExpr, FullExpr, ConditionalOperator>(expr) && isOnlyRead);
  }

  void note(const Stmt &stmt, bool isOnlyRead) {
    if (isa<DeclRefExpr, MemberExpr>(stmt)) {
      const Decl *decl = namedDecl(cast<Expr>(stmt));
      if (const auto *clause = dyn_cast<OMPCapturedExprDecl>(decl);
          clause && clause->getInit())
        pending.emplace_back(clause->getInit(), true);
      if (!isOnlyRead || isa<FunctionDecl>(decl))
        flows.escaped.insert(decl);
    } else if (const auto *assignment = dyn_cast<BinaryOperator>(&stmt)) {
      const auto *target =
          dyn_cast_or_null<ValueDecl>(namedDecl(*assignment->getLHS()));
      if (assignment->getOpcode() == BO_Assign && target &&
          target->getType()->isPointerType())
        store(*target, assignment->getRHS());
    } else if (const auto *call = dyn_cast<CallExpr>(&stmt)) {
      if (const FunctionDecl *callee = call->getDirectCallee())
        flows.calls[callee->getCanonicalDecl()].push_back(call);
    } else if (const auto *construct = dyn_cast<CXXConstructExpr>(&stmt)) {
      flows.calls[construct->getConstructor()->getCanonicalDecl()].push_back(
          construct);
    } else if (const auto *list = dyn_cast<InitListExpr>(&stmt)) {
      initialiseFields(*list);
    } else if (const auto *result = dyn_cast<ReturnStmt>(&stmt)) {
      if (function && result->getRetValue() &&
          refers(function->getReturnType()))
        flows.values[function->getCanonicalDecl()].push_back(
            result->getRetValue());
    } else if (const auto *declaration = dyn_cast<DeclStmt>(&stmt)) {
      for (const Decl *decl : declaration->decls())
        declare(*decl);
    } else if (isa<BlockExpr>(stmt)) {
      flows.isComplete = false;
    } else if (const auto *handler = dyn_cast<CXXCatchStmt>(&stmt)) {
      flows.escaped.insert(handler->getExceptionDecl());
    } else if (const auto *directive =
                   dyn_cast<OMPExecutableDirective>(&stmt)) {
      for (const OMPClause *clause : directive->clauses())
        for (const Stmt *operand : clause->children())
          if (operand)
            pending.emplace_back(operand, true);
    }
  }

  void declare(const Decl &decl) {
    if (isa<FileScopeAsmDecl, OMPDeclareReductionDecl>(decl) ||
        decl.hasAttr<AliasAttr>() || decl.hasAttr<IFuncAttr>() ||
        decl.hasAttr<OMPDeclareVariantAttr>())
      flows.isComplete = false;
    if (decl.hasAttr<UsedAttr>())
      flows.escaped.insert(decl.getCanonicalDecl());
    if (const auto *cleanup = decl.getAttr<CleanupAttr>())
      flows.escaped.insert(cleanup->getFunctionDecl()->getCanonicalDecl());
    const auto *variable = dyn_cast<VarDecl>(&decl);
    if (!variable)
      return;

    // The sizes of `int (*rows)[n]` are no statement's children.
    for (QualType type = variable->getType();
         !type.isNull() && type->isVariablyModifiedType();) {
      const auto *array =
          dyn_cast_or_null<VariableArrayType>(type->getAsArrayTypeUnsafe());
      if (array && array->getSizeExpr())
        pending.emplace_back(array->getSizeExpr(), true);
      type = type->isArrayType()
                 ? type->getAsArrayTypeUnsafe()->getElementType()
                 : type->getPointeeType();
    }
  }

  void initialiseFields(const InitListExpr &list) {
    const RecordDecl *record = list.getType()->getAsRecordDecl();
    if (record && !record->isUnion() && !list.isTransparent() &&
        list.getNumInits() ==
            size_t(std::distance(record->field_begin(), record->field_end())))
      for (const FieldDecl *field : record->fields())
        store(*field, list.getInit(field->getFieldIndex()));
  }

  void store(const ValueDecl &target, const Expr *value) {
    if (value && refers(target.getType()))
      flows.values[target.getCanonicalDecl()].push_back(value);
  }

  Flows &flows;
  const FunctionDecl *function = nullptr;
  SmallVector<std::pair<const Stmt *, bool>, 32> pending;
};

} // namespace

Flows::Flows(const Unit &unit) : isComplete(!dependsOnCompiler(unit)) {
  Collector collector(*this);
  forEachGlobalDecl(*unit.ast.getTranslationUnitDecl(),
                    [&](const Decl &decl) { collector.collectGlobal(decl); });
  for (const FunctionDecl *function : unit.functions())
    if (!function->isDependentContext())
      collector.collect(*function);
}

const Expr *argumentOf(const Expr &call, unsigned parameter) {
  if (const auto *construct = dyn_cast<CXXConstructExpr>(&call))
    return parameter < construct->getNumArgs() ? construct->getArg(parameter)
                                               : nullptr;
  const auto &expr = cast<CallExpr>(call);
  if (isa<CXXOperatorCallExpr>(expr) &&
      isa<CXXMethodDecl>(expr.getDirectCallee()))
    ++parameter; // The object comes first.
  return parameter < expr.getNumArgs() ? expr.getArg(parameter) : nullptr;
}

} // namespace ie
