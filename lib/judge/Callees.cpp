#include "judge/Callees.h"
#include "analysis/Library.h"
#include "frontend/Walk.h"
#include "judge/Judge.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

const Expr *indexOf(const Stmt &stmt) {
  const auto *expr = dyn_cast<Expr>(&stmt);
  return expr ? asSubscript(*expr).second : nullptr;
}

/// The text alone tells, since the arguments are not known. A callback's
/// parameter may be an element that the library has loaded.
bool hasIndirection(const FunctionDecl &function, bool isCallback) {
  const auto isLoad = [&](const Stmt &stmt) {
    const auto *expr = dyn_cast<Expr>(&stmt);
    return indexOf(stmt) ||
           (expr && stepOf(*expr).kind == Step::Kind::Pointee) ||
           (isCallback && isa_and_nonnull<ParmVarDecl>(variableNamedBy(expr)));
  };
  const auto isIndirect = [&](const Stmt &stmt) {
    return indexOf(stmt) && anyIn(*indexOf(stmt), isLoad);
  };
  const auto *constructor = dyn_cast<CXXConstructorDecl>(&function);
  return anyIn(*function.getBody(), isIndirect) ||
         (constructor && llvm::any_of(constructor->inits(),
                                      [&](const CXXCtorInitializer *part) {
                                        return anyIn(*part->getInit(),
                                                     isIndirect);
                                      }));
}

bool hidesAccess(const FunctionDecl &callee, EffectAnalysis &effects) {
  return llvm::any_of(
      effects.withAllCallees({&callee}), [&](const FunctionDecl *reached) {
        const FunctionDecl *definition = usersDefinitionOf(reached);
        return definition && (hasIndirection(*definition, isLibrary(callee)) ||
                              (effects.of(*definition).synchronises &&
                               anyIn(*definition->getBody(), indexOf)));
      });
}

/// True if the loop picks what a callee touches, as in `list[i]->norm()`,
/// `memcpy(to, from + index[i], n)` or `matrix.row(index[i])`.
bool isSteeredByLoad(const Access &access, const Body &body) {
  const auto isPicked = [&](const Expr *operand) {
    return body.dependenceOf(*operand, *access.frame).isGather();
  };
  if (access.object && !access.writes && isPicked(access.object))
    return true;
  const std::optional<CallParts> call = asCall(*access.site);
  if (!call || isa<CXXOperatorCallExpr>(access.site))
    return false;
  size_t pointers = 0;
  for (const Expr *argument : call->arguments) {
    const QualType type = argument->getType();
    if (type->isIntegerType() && !access.object && access.global.empty() &&
        isPicked(argument))
      return true;
    pointers += type->isPointerType() && isPicked(argument);
  }
  return pointers == 1; // Two are the ends of a range.
}

/// A call of `body` that may make an irregular access of which no reader has
/// heard: in a constructor, a virtual method, a callback or the library.
const Stmt *findUnreachedAccess(const Body &body) {
  for (const auto &[callee, site] : body.calls)
    if (hidesAccess(*callee, body.effects))
      return site;
  for (const Access &access : body.accesses)
    if (access.object != access.site && !body.isPrivate(access.places) &&
        isSteeredByLoad(access, body))
      return access.site;
  return nullptr;
}

} // namespace

Finds searchCallees(const Loop &loop, EffectAnalysis &effects,
                    const AreDisjoint &tracer) {
  Finds finds;
  for (const LoopInstance &instance : loop.instances) {
    const Body body(instance, accessKinds(), effects, tracer, {},
                    /*searches=*/true);
    for (const auto &[access, isIrregular] :
         llvm::concat<const Body::Irregular>(body.updated, body.gathered)) {
      std::set<const Stmt *> chain;
      const Stmt *closed = nullptr;
      for (const Frame *frame = access.frame; isIrregular && frame->caller;
           frame = frame->caller) {
        const Body::HelperCall &call = body.helperCalls.at(frame);
        chain.insert(call.expr);
        closed = call.entrance ? closed : call.expr;
      }
      if (!closed)
        finds.calls.merge(chain);
      else if (!finds.closed)
        finds.closed = closed;
    }
    if (!finds.unreached)
      finds.unreached = findUnreachedAccess(body);
  }
  return finds;
}

} // namespace ie
