#include "origins/Tracer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace ie {
namespace {

using Kind = Origin::Kind;

bool isNamed(const NamedDecl &decl, ArrayRef<StringRef> names) {
  return decl.getIdentifier() && llvm::is_contained(names, decl.getName());
}

bool isStandard(const CXXRecordDecl *record, StringRef name) {
  return record && record->isInStdNamespace() && isNamed(*record, name);
}

/// Another allocator could take the elements from a declared array.
bool isPlainVector(const CXXRecordDecl *record) {
  const auto *vector =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(record);
  return isStandard(vector, "vector") &&
         isStandard(
             vector->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl(),
             "allocator");
}

bool isAllocator(const FunctionDecl &function) {
  return !function.hasBody() && function.isExternC() &&
         isNamed(function, {"malloc", "calloc", "aligned_alloc", "memalign"});
}

bool givesElement(const CXXMethodDecl &method) {
  return method.getOverloadedOperator() == OO_Subscript ||
         isNamed(method, {"at", "front", "back", "data", "begin", "end"});
}

/// True if the linker may put another definition or name in its place, or if it
/// only stands for a member in a clause.
bool isRedirectable(const ValueDecl &decl) {
  const Decl &latest = *decl.getMostRecentDecl();
  return decl.isWeak() || decl.getKind() == Decl::OMPCapturedExpr ||
         latest.hasAttr<AsmLabelAttr>();
}

} // namespace

/// Answers one question with origins, and with further questions.
class Tracer::Step {
public:
  Step(const Tracer &tracer, Origins &found, SmallVectorImpl<Question> &pending)
      : tracer(tracer), flows(tracer.flows), found(found), pending(pending) {}

  void take(const Question &question) {
    ofElements = question.ofElements;
    if (question.decl)
      valuesOf(*question.decl);
    else if (!follow(*question.expr->IgnoreParens()))
      add(Kind::Unknown);
  }

private:
  // Each of these returns false if the expression may refer to anything.

  bool follow(const Expr &expr) {
    if (const auto *reference = dyn_cast<DeclRefExpr>(&expr))
      return followName(*reference->getDecl());
    if (const auto *member = dyn_cast<MemberExpr>(&expr))
      return followMember(*member);
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expr))
      return subscript->isGLValue() && ask(*subscript->getBase());
    if (const auto *cast = dyn_cast<CastExpr>(&expr))
      return followCast(*cast);
    if (const auto *unary = dyn_cast<UnaryOperator>(&expr))
      return followUnary(*unary);
    if (const auto *binary = dyn_cast<BinaryOperator>(&expr))
      return followBinary(*binary);
    if (const auto *choice = dyn_cast<ConditionalOperator>(&expr))
      return ask(*choice->getTrueExpr()) && ask(*choice->getFalseExpr());
    if (const auto *call = dyn_cast<CallExpr>(&expr))
      return followCall(*call);
    if (const auto *allocation = dyn_cast<CXXNewExpr>(&expr))
      return allocation->getNumPlacementArgs() == 0 &&
             !allocation->getOperatorNew()->hasBody() &&
             allocation->getOperatorNew()
                 ->isReplaceableGlobalAllocationFunction() &&
             add(Kind::Allocation, allocation);
    if (const auto *full = dyn_cast<FullExpr>(&expr))
      return ask(*full->getSubExpr());
    if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&expr))
      return ask(*argument->getExpr());
    const auto *list = dyn_cast<InitListExpr>(&expr);
    return list && list->getNumInits() == 1 && list->isTransparent() &&
           ask(*list->getInit(0));
  }

  bool followName(const ValueDecl &decl) {
    const auto *variable = dyn_cast<VarDecl>(&decl);
    if (variable && variable->getType()->isReferenceType())
      return ask(*variable);
    // A returned local may be the caller's own object.
    return variable && !isRedirectable(*variable) &&
           (ofElements || !variable->isNRVOVariable()) &&
           add(Kind::Variable, variable->getCanonicalDecl());
  }

  bool followMember(const MemberExpr &member) {
    const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl());
    if (!field)
      return followName(*member.getMemberDecl());
    if (field->getType()->isReferenceType())
      return ask(*field);
    if (ofElements)
      return add(Kind::Elements, field);
    return member.isGLValue() && ask(*member.getBase());
  }

  bool followCast(const CastExpr &cast) {
    switch (cast.getCastKind()) {
    case CK_LValueToRValue:
      return load(*cast.getSubExpr());
    case CK_NullToPointer:
      return true;
    case CK_ArrayToPointerDecay:
    case CK_BitCast:
    case CK_LValueBitCast:
    case CK_NoOp:
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived:
      return ask(*cast.getSubExpr());
    default:
      return false;
    }
  }

  bool followUnary(const UnaryOperator &unary) {
    if (unary.isIncrementDecrementOp())
      return unary.isGLValue() ? ask(*unary.getSubExpr())
                               : load(*unary.getSubExpr());
    return (unary.getOpcode() == UO_Deref || unary.getOpcode() == UO_AddrOf) &&
           ask(*unary.getSubExpr());
  }

  bool followBinary(const BinaryOperator &binary) {
    const Expr &left = *binary.getLHS(), &right = *binary.getRHS();
    if (binary.isCommaOp())
      return ask(right);
    if (binary.isAssignmentOp())
      return binary.isGLValue() ? ask(left) : load(left);
    // Arithmetic may not leave its object.
    return binary.isAdditiveOp() && binary.getType()->isPointerType() &&
           ask(left.getType()->isPointerType() ? left : right);
  }

  bool followCall(const CallExpr &call) {
    const FunctionDecl *callee = call.getDirectCallee();
    if (!callee)
      return false;
    if (isAllocator(*callee))
      return add(Kind::Allocation, &call);
    if (callee->isInStdNamespace() && call.getNumArgs() == 1 &&
        isNamed(*callee, {"move", "forward", "addressof"}))
      return ask(*call.getArg(0));
    if (const auto *method = dyn_cast<CXXMethodDecl>(callee)) {
      const auto *member = dyn_cast<CXXMemberCallExpr>(&call);
      const auto object = [&]() -> const Expr & {
        return member ? *member->getImplicitObjectArgument() : *call.getArg(0);
      };
      if (givesElement(*method) && isPlainVector(method->getParent()) &&
          (call.isGLValue() || method->getOverloadedOperator() == OO_None)) {
        ofElements = true;
        return ask(object());
      }
      if (givesElement(*method) && isStandard(method->getParent(), "array"))
        return ask(object());
      if (method->isVirtual())
        return false;
    }
    const Stmt *body = callee->getBody();
    return isa_and_nonnull<CompoundStmt>(body) && !isRedirectable(*callee) &&
           flows.values.contains(callee->getCanonicalDecl()) && ask(*callee);
  }

  /// Follows the pointer that is stored in `lvalue`.
  bool load(const Expr &lvalue) {
    const Expr *bare = lvalue.IgnoreParens();
    if (const auto *choice = dyn_cast<ConditionalOperator>(bare))
      return load(*choice->getTrueExpr()) && load(*choice->getFalseExpr());
    const ValueDecl *holder = nullptr;
    if (const auto *reference = dyn_cast<DeclRefExpr>(bare))
      holder = reference->getDecl();
    else if (const auto *member = dyn_cast<MemberExpr>(bare))
      holder = member->getMemberDecl();
    return isa_and_nonnull<VarDecl, FieldDecl>(holder) &&
           holder->getType()->isPointerType() && ask(*holder);
  }

  void valuesOf(const ValueDecl &decl) {
    if (const auto values = flows.values.find(&decl);
        values != flows.values.end())
      for (const Expr *value : values->second)
        ask(*value);
    if (isa<FieldDecl>(decl))
      add(Kind::Member, &decl);
    const auto *variable = dyn_cast<VarDecl>(&decl);
    if (!variable)
      return;
    const bool isReference = variable->getType()->isReferenceType();
    const bool mayChangeUnseen =
        isRedirectable(*variable) || flows.escaped.contains(variable) ||
        variable->getType().isVolatileQualified() ||
        (!variable->hasLocalStorage() && variable->isExternallyVisible());
    if (const auto *parameter = dyn_cast<ParmVarDecl>(variable))
      argumentsFor(*parameter);
    else if (const Expr *initialiser = variable->getAnyInitializer())
      ask(*initialiser);
    else if (isReference || !flows.values.contains(variable))
      add(Kind::Unknown);
    if (!isReference && mayChangeUnseen)
      add(Kind::Unknown);
  }

  void argumentsFor(const ParmVarDecl &parameter) {
    const auto *function = dyn_cast<FunctionDecl>(parameter.getDeclContext());
    if (!function) {
      add(Kind::Unknown);
      return;
    }
    auto calls = flows.calls.lookup(function->getCanonicalDecl());
    if (tracer.context && llvm::any_of(calls, tracer.context))
      llvm::erase_if(calls, std::not_fn(tracer.context));
    else if (function->isExternallyVisible() || isa<CXXMethodDecl>(function) ||
             function->isOverloadedOperator() ||
             flows.escaped.contains(function->getCanonicalDecl()))
      add(Kind::Unknown);
    for (const Expr *call : calls) {
      const Expr *argument =
          argumentOf(*call, parameter.getFunctionScopeIndex());
      if (argument)
        ask(*argument);
      else
        add(Kind::Unknown);
    }
  }

  bool ask(const Expr &expr) {
    pending.push_back({&expr, nullptr, ofElements});
    return true;
  }

  bool ask(const ValueDecl &decl) {
    pending.push_back(
        {nullptr, cast<ValueDecl>(decl.getCanonicalDecl()), ofElements});
    return true;
  }

  bool add(Kind kind, const void *name = nullptr) {
    found.insert({ofElements ? Kind::Elements : kind, name});
    return true;
  }

  const Tracer &tracer;
  const Flows &flows;
  Origins &found;
  SmallVectorImpl<Question> &pending;
  bool ofElements = false;
};

const Origins &Tracer::solve(const Question &question) {
  Origins found;
  std::set<Question> asked;
  SmallVector<Question> pending = {question};
  Step step(*this, found, pending);
  while (!pending.empty()) {
    const Question next = pending.pop_back_val();
    if (const auto answer = answers.find(next); answer != answers.end())
      found.insert(answer->second.begin(), answer->second.end());
    else if (asked.insert(next).second)
      step.take(next);
  }
  return answers.try_emplace(question, std::move(found)).first->second;
}

bool Tracer::areDisjoint(const FunctionDecl &function, const Expr &a,
                         const Expr &b) {
  // Other units may give a header's text other instances and other callers.
  const SourceManager &sources = function.getASTContext().getSourceManager();
  if (!flows.isComplete || context || function.isDependentContext() ||
      !a.isGLValue() || !b.isGLValue() ||
      sources.getFileID(sources.getExpansionLoc(a.getBeginLoc())) !=
          sources.getMainFileID())
    return false;
  const auto mayMeet = [](const Origin &x, const Origin &y) {
    const auto isOpaque = [](Kind kind) {
      return kind == Kind::Member || kind == Kind::Unknown;
    };
    return isOpaque(x.kind) || isOpaque(y.kind) ||
           (x.kind == y.kind && (x.kind == Kind::Elements || x.name == y.name));
  };
  const Origins &first = trace(a), &second = trace(b);
  return !first.empty() && !second.empty() &&
         llvm::none_of(first, [&](const Origin &x) {
           return llvm::any_of(second,
                               [&](const Origin &y) { return mayMeet(x, y); });
         });
}

} // namespace ie
