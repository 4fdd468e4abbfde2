#include "analysis/EffectAnalysis.h"
#include "analysis/Kokkos.h"
#include "analysis/Library.h"
#include "analysis/Scan.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

/// None for memory that dies with the call, or that nothing may write.
std::optional<Touch> touchOf(const Access &access, const Place &place,
                             const FunctionDecl &function) {
  Touch touch = {access.writes, Touch::Root::Anywhere, 0, "",
                 access.type,   access.field};
  const auto through = [&](int parameter) {
    if (place.reach == Place::Reach::Inside ||
        place.reach == Place::Reach::Array) {
      touch.root = place.reach == Place::Reach::Inside
                       ? Touch::Root::Parameter
                       : Touch::Root::ParameterArray;
      touch.parameter = parameter;
    }
    return touch;
  };
  if (!access.global.empty()) {
    touch.root = Touch::Root::Global;
    touch.global = access.global;
    return touch;
  }
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  switch (place.root) {
  case Place::Root::Temporary:
    return place.reach == Place::Reach::Beyond ? std::optional(touch)
                                               : std::nullopt;
  case Place::Root::This:
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(function) &&
        place.isWithinRoot())
      return std::nullopt;
    return method->getParent()->isLambda() ? touch
                                           : through(Touch::thisParameter);
  case Place::Root::Unknown:
    return touch;
  case Place::Root::Variable:
    break;
  }

  const VarDecl &variable = *place.variable;
  const bool isObject =
      !variable.getType()->isReferenceType() && place.isWithinRoot();
  if (isObject && (isLocalTo(variable, function) ||
                   (!access.writes && place.isImmutable())))
    return std::nullopt;
  if (const auto *parameter = dyn_cast<ParmVarDecl>(&variable);
      parameter && isLocalTo(variable, function))
    return through(int(parameter->getFunctionScopeIndex()));
  if (isObject && variable.hasGlobalStorage() &&
      place.reach == Place::Reach::Inside) {
    touch.root = Touch::Root::Global;
    // A name with a space is one that no other code can spell.
    touch.global = (variable.isStaticLocal() ? "static " : "") +
                   variable.getQualifiedNameAsString();
  }
  return touch;
}

Effects effectsByContract(const FunctionDecl &function) {
  Effects effects;
  switch (function.isDefaulted() ? Behaviour::Pure : behaviourOf(function)) {
  case Behaviour::Unknown:
    effects.unknownCallee = function.getQualifiedNameAsString();
    break;
  case Behaviour::AsksThread:
    effects.usesThreadIdentity = true;
    break;
  case Behaviour::Synchronises:
  case Behaviour::SetsLock:
  case Behaviour::UnsetsLock:
  case Behaviour::StartsThread:
    effects.synchronises = true;
    break;
  default: // The call's Scan adds what its arguments lead to.
    break;
  }
  return effects;
}

} // namespace

const Effects &EffectAnalysis::of(const FunctionDecl &function) {
  const auto [entry, isNew] = known.try_emplace(function.getCanonicalDecl());
  if (isNew) {
    // What a recursive call sees. The library's recursion hides no effect.
    if (!isLibrary(function))
      entry->second.unknownCallee =
          "the recursive " + function.getQualifiedNameAsString();
    entry->second = compute(function);
  }
  return entry->second;
}

Effects EffectAnalysis::compute(const FunctionDecl &declared) {
  const FunctionDecl *function = nullptr;
  if (mayBeReplaced(declared) && !isLibrary(declared))
    return {{}, false, false, declared.getQualifiedNameAsString()};
  if (isKokkosAtomic(declared))
    return {{Touch{/*writes=*/true, Touch::Root::Anywhere, 0, "", "", ""}},
            /*synchronises=*/true,
            false,
            ""};
  if (!declared.hasBody(function) || !function->getBody() ||
      (function->isExternC() && behaviourOf(*function) == Behaviour::Outputs)) {
    Effects effects = effectsByContract(declared);
    const Effects *elsewhere = !effects.unknownCallee.empty() && external
                                   ? external(declared)
                                   : nullptr;
    return elsewhere ? *elsewhere : effects;
  }
  Effects effects;
  if (function->isInvalidDecl() || function->isDependentContext()) {
    effects.unknownCallee = function->getQualifiedNameAsString();
    return effects;
  }

  const Frame frame = {function, {}, nullptr, &variables.of(*function)};
  Scan scan(*this);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      scan.scan(*initializer->getInit(), frame);
  scan.scanParameters(frame);
  scan.scan(*function->getBody(), frame);
  if (const auto *destructor = dyn_cast<CXXDestructorDecl>(function)) {
    for (const FieldDecl *field : destructor->getParent()->fields())
      scan.scanDestruction(field->getType(), *function->getBody(), frame);
    for (const CXXBaseSpecifier &base : destructor->getParent()->bases())
      scan.scanDestruction(base.getType(), *function->getBody(), frame);
  }

  effects.synchronises = scan.synchronises;
  effects.usesThreadIdentity = scan.usesThreadIdentity;
  effects.unknownCallee = scan.unknownCallee;
  callees[function->getCanonicalDecl()] = scan.callees;
  for (const Access &access : scan.accesses)
    for (const Place &place : access.places)
      if (const auto touch = touchOf(access, place, *function))
        effects.touches.insert(*touch);
  return effects;
}

std::set<const FunctionDecl *>
EffectAnalysis::withAllCallees(std::set<const FunctionDecl *> functions) {
  std::vector<const FunctionDecl *> pending(functions.begin(), functions.end());
  while (!pending.empty()) {
    const FunctionDecl &function = *pending.back();
    pending.pop_back();
    for (const FunctionDecl *callee : callees[function.getCanonicalDecl()])
      if (functions.insert(callee).second)
        pending.push_back(callee);
  }
  return functions;
}

bool EffectAnalysis::isRecursive(const FunctionDecl &function) {
  const FunctionDecl *self = function.getCanonicalDecl();
  return !of(function).unknownCallee.empty() &&
         llvm::any_of(withAllCallees(callees[self]),
                      [&](const FunctionDecl *callee) {
                        return callee->getCanonicalDecl() == self;
                      });
}

ArrayRef<const Expr *> EffectAnalysis::threadInitialisers() {
  if (!initialisers) {
    initialisers.emplace();
    forEachGlobalDecl(*unit.ast.getTranslationUnitDecl(),
                      [&](const Decl &decl) {
                        const auto *variable = dyn_cast<VarDecl>(&decl);
                        if (variable && isThreadLocal(*variable) &&
                            hasDynamicInitialiser(*variable))
                          initialisers->push_back(variable->getInit());
                      });
  }
  return *initialisers;
}

const Overriders &EffectAnalysis::overridersOf(const CXXMethodDecl &method) {
  const auto [entry, isNew] = overriders.try_emplace(method.getCanonicalDecl());
  if (isNew)
    entry->second = findOverriders(method);
  return entry->second;
}

} // namespace ie
