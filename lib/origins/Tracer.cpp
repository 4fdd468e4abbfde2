#include "origins/Tracer.h"
#include "analysis/Address.h"
#include "analysis/Library.h"
#include "analysis/Variables.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace ie {
namespace {

using Kind = Origin::Kind;

/// True if the linker may put another definition or name in its place, or if it
/// only stands for a member in a clause.
bool isRedirectable(const ValueDecl &decl) {
  const Decl &latest = *decl.getMostRecentDecl();
  return decl.isWeak() || decl.getKind() == Decl::OMPCapturedExpr ||
         latest.hasAttr<AsmLabelAttr>();
}

} // namespace

/// Answers one question with origins, and with further questions.
class Tracer::Search {
public:
  Search(const Tracer &tracer, Origins &found,
         SmallVectorImpl<Question> &pending)
      : tracer(tracer), flows(tracer.flows), found(found), pending(pending) {}

  void take(const Question &question) {
    ofElements = question.ofElements;
    if (question.decl)
      valuesOf(*question.decl);
    else if (!follow(bare(*question.expr)))
      add(Kind::Unknown);
  }

private:
  // Each of these returns false if the expression may refer to anything.

  bool follow(const Expr &expr) {
    const Step step = stepOf(expr);
    switch (step.kind) {
    case Step::Kind::Null:
      return true;
    case Step::Kind::Allocation:
      return add(Kind::Allocation, &expr);
    case Step::Kind::Variable:
      return followName(*step.variable);
    case Step::Kind::Member:
      if (step.field && step.field->getType()->isReferenceType())
        return ask(*step.field);
      return ofElements ? add(Kind::Elements, step.field)
                        : expr.isGLValue() && ask(*step.base);
    case Step::Kind::Element:
      return expr.isGLValue() && ask(*step.base);
    case Step::Kind::Loaded:
      return load(*step.base);
    case Step::Kind::Changed:
      return expr.isGLValue() ? ask(*step.base) : load(*step.base);
    // Arithmetic and casts may not leave their object.
    case Step::Kind::Subscript:
    case Step::Kind::Pointee:
    case Step::Kind::AddressOf:
    case Step::Kind::Decayed:
    case Step::Kind::Offset:
    case Step::Kind::Same:
    case Step::Kind::Recast:
      return ask(*step.base);
    case Step::Kind::Choice:
      return ask(*step.base) && ask(*step.other);
    case Step::Kind::Call:
      return followCall(*asCall(expr), expr);
    default:
      return false;
    }
  }

  bool followName(const VarDecl &variable) {
    if (variable.getType()->isReferenceType())
      return ask(variable);
    // A returned local may be the caller's own object.
    return !isRedirectable(variable) &&
           (ofElements || !variable.isNRVOVariable()) &&
           add(Kind::Variable, variable.getCanonicalDecl());
  }

  bool followCall(const CallParts &call, const Expr &expr) {
    const FunctionDecl *callee = call.callee;
    if (!callee || call.isVirtual || isa<CXXConstructorDecl>(callee))
      return false;
    if (isAllocator(*callee))
      return add(Kind::Allocation, &expr);
    if (behaviourOf(*callee) == Behaviour::GivesArgument)
      return ask(*call.arguments[0]);
    if (call.object && isAccessor(*callee)) {
      const QualType owner =
          cast<CXXMethodDecl>(callee)->getFunctionObjectParameterType();
      if (isLibraryClass(owner, "std::array"))
        return ask(*call.object);
      if (isLibraryClass(owner, "std::vector") && ownsHeapMemory(owner)) {
        ofElements = true;
        return ask(*call.object);
      }
    }
    return isa_and_nonnull<CompoundStmt>(callee->getBody()) &&
           !isRedirectable(*callee) &&
           flows.values.contains(callee->getCanonicalDecl()) && ask(*callee);
  }

  /// Follows the pointer that is stored in `lvalue`.
  bool load(const Expr &lvalue) {
    const Step step = stepOf(lvalue);
    if (step.kind == Step::Kind::Choice)
      return load(*step.base) && load(*step.other);
    const ValueDecl *holder = step.variable;
    holder = holder ? holder : step.field;
    return holder && holder->getType()->isPointerType() && ask(*holder);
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
  Search search(*this, found, pending);
  while (!pending.empty()) {
    const Question next = pending.pop_back_val();
    if (const auto answer = answers.find(next); answer != answers.end())
      found.insert(answer->second.begin(), answer->second.end());
    else if (asked.insert(next).second)
      search.take(next);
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
