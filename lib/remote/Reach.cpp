#include "remote/Reach.h"
#include "analysis/Library.h"
#include "analysis/Scan.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "remote/Calls.h"
#include "remote/Polling.h"
#include "remote/Shims.h"
#include "summary/Names.h"
#include "summary/Outline.h"
#include "text/SameForCompiler.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace ie {
namespace {

using Role = LibraryCall::Role;

bool usesRequest(const CallExpr &call, const LibraryCall &known) {
  return known.role == Role::Wait ||
         call.getDirectCallee()->getName() == "MPI_Rget";
}

/// True if the call's requests are a local's, which only MPI_Rget fills and
/// only a wait reads. Waiting then hears from no other process, and a request
/// that is served may be null.
bool hasOwnRequests(const CallExpr &call, const FunctionDecl &function) {
  const unsigned waitsFor = call.getNumArgs() - 2;
  const Expr &requests =
      *call.getArg(call.getNumArgs() > 3 ? waitsFor + 1 : waitsFor);
  const VarDecl *holder = nullptr;
  uses(requests, [&](const VarDecl &variable) {
    holder = holder ? holder : &variable;
    return false;
  });
  if (!holder || !isLocalTo(*holder, function) || isa<ParmVarDecl>(holder))
    return false;
  const Step step = stepOf(spelled(requests));
  if (holder->getType()->isReferenceType() ||
      !(holder->getType()->isArrayType() || ownsHeapMemory(holder->getType()) ||
        isLibraryClass(holder->getType(), "std::array") ||
        (step.kind == Step::Kind::AddressOf &&
         variableNamedBy(step.base) == holder)))
    return false;
  int otherUses = 0;
  const auto count = [&](const Stmt &code, int weight) {
    forEachDescendant(code, [&](const Stmt &stmt) {
      const auto *name = dyn_cast<DeclRefExpr>(&stmt);
      otherUses += name && name->getDecl() == holder ? weight : 0;
    });
  };
  count(*function.getBody(), 1);
  forEachLibraryCall(*function.getBody(),
                     [&](const CallExpr &other, const LibraryCall &known) {
                       if (usesRequest(other, known))
                         count(other, -1);
                     });
  return otherUses == 0 && !holds<LambdaExpr>(requests);
}

bool isSum(const Unit &unit, const Expr &op) {
  return Lexer::getSourceText(
             CharSourceRange::getTokenRange(op.getSourceRange()),
             unit.sources(), unit.ast.getLangOpts()) == "MPI_SUM";
}

} // namespace

ReachAnalysis::ReachAnalysis(const Unit &unit, ExternalTraffic elsewhere)
    : unit(unit), external(std::move(elsewhere)),
      // The libraries' calls are judged where they stand.
      effects(unit, [this](const FunctionDecl &callee) -> const Effects * {
        static const Effects none;
        return asLibraryCall(callee) || external(callee) ? &none : nullptr;
      }) {}

ReachAnalysis::Own ReachAnalysis::ownPartOf(const Stmt &code,
                                            const FunctionDecl &function,
                                            bool isLoopsOwn) {
  const bool isMerged =
      !isLoopsOwn && function.isExternallyVisible() && !isExported(function);
  const uint64_t text =
      isMerged
          ? keyOf(unit, function)
          : llvm::xxh3_64bits(realPathOf(unit, unit.sources().getMainFileID()));
  Own own;
  forEachLibraryCall(code, [&](const CallExpr &call, const LibraryCall &known) {
    own.traffic.does |= known.does;
    if (known.role == Role::Access)
      own.traffic.accessTexts.insert(text);
    if (known.does & Traffic::FlushesTarget)
      own.traffic.flushTexts.insert(text);
    if (call.getDirectCallee()->getName() == "MPI_Accumulate" &&
        !isSum(unit, *call.getArg(call.getNumArgs() - 2)))
      own.traffic.does |= Traffic::MayNotCommute;
    if (own.obstacle)
      return;
    const StringRef name = call.getDirectCallee()->getName();
    const bool losesRequest =
        usesRequest(call, known) && !hasOwnRequests(call, function);
    // Exit handlers would find updates still held, which matters only on
    // success.
    bool fails = false;
    if (name == "exit" &&
        !(call.getArg(0)->EvaluateAsBooleanCondition(fails, unit.ast) && fails))
      own.obstacle = refusalAt(unit, Reason::UnknownCall, call);
    else if (losesRequest && name == "MPI_Rget")
      own.obstacle = refusalAt(unit, Reason::NoCompletion, call);
    else if (losesRequest || !known.mayStandInLoop())
      own.obstacle = refusalAt(unit, Reason::Communicates, call);
    else if (known.role <= Role::Flush && !placeShim(unit, function, call))
      own.obstacle = refusalAt(unit, Reason::NotEditable, call);
  });
  return own;
}

const ReachAnalysis::Own &
ReachAnalysis::ownPartOf(const FunctionDecl &function) {
  const auto [entry, isNew] = ownParts.try_emplace(function.getCanonicalDecl());
  Own &own = entry->second;
  if (!isNew)
    return own;
  const FunctionDecl *definition = nullptr;
  if (!function.hasBody(definition) || !definition->getBody()) {
    const Traffic *elsewhere =
        asLibraryCall(function) ? nullptr : external(function);
    own.traffic = elsewhere ? *elsewhere : Traffic();
    return own;
  }
  own = ownPartOf(*definition->getBody(), *definition, false);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(definition))
    for (const CXXCtorInitializer *initializer : constructor->inits()) {
      const Own part = ownPartOf(*initializer->getInit(), *definition, false);
      own.traffic |= part.traffic;
      own.obstacle = own.obstacle ? own.obstacle : part.obstacle;
    }
  return own;
}

const Traffic &ReachAnalysis::trafficOf(const FunctionDecl &function) {
  const auto [entry, isNew] = traffics.try_emplace(function.getCanonicalDecl());
  if (isNew) {
    if (const auto known = asLibraryCall(function))
      entry->second.does = known->does;
    for (const FunctionDecl *callee : effects.withAllCallees({&function}))
      entry->second |= ownPartOf(*callee).traffic;
  }
  return entry->second;
}

std::optional<Refusal> ReachAnalysis::checkPolling(const Stmt &code) {
  const Stmt *const loop = findPolling(code, unit.ast, [&](const Stmt &stmt) {
    const std::optional<CallParts> call = asCall(stmt);
    return call && call->callee && trafficOf(*call->callee).has(Traffic::Gets);
  });
  return loop ? std::optional(refusalAt(unit, Reason::Polls, *loop))
              : std::nullopt;
}

Reach ReachAnalysis::of(const Stmt &code, const FunctionDecl &function,
                        bool trusts) {
  Scan scan(effects);
  scan.scan(code, {&function, {}, nullptr, &effects.variables.of(function)});
  const Own own = ownPartOf(code, function, &code != function.getBody());
  Reach reach = {own.traffic, own.obstacle,
                 effects.withAllCallees(scan.callees)};
  const auto note = [&](const std::optional<Refusal> &obstacle) {
    const auto placeOf = [](const Refusal &refusal) {
      return std::tie(refusal.position.file, refusal.position.line);
    };
    // The callees come in no fixed order.
    if (obstacle && !own.obstacle &&
        (!reach.obstacle || placeOf(*obstacle) < placeOf(*reach.obstacle)))
      reach.obstacle = obstacle;
  };
  for (const FunctionDecl *callee : reach.callees) {
    reach.traffic |= ownPartOf(*callee).traffic;
    note(ownPartOf(*callee).obstacle);
  }
  if (reach.obstacle)
    return reach;

  if (scan.synchronises)
    reach.obstacle = refusalAt(unit, Reason::Synchronises, *scan.synchronises);
  else if (scan.unknownConstruct)
    reach.obstacle =
        refusalAt(unit, Reason::UnknownConstruct, *scan.unknownConstruct);
  else if (scan.callsUnknown && !trusts)
    reach.obstacle = refusalAt(unit, Reason::UnknownCall, *scan.callsUnknown);
  if (reach.obstacle || !reach.traffic.accesses())
    return reach;
  // A call that is taken on trust may hold accesses of its own.
  if (scan.callsUnknown)
    reach.traffic.accessTexts.insert(0);

  note(checkPolling(code));
  for (const FunctionDecl *callee : reach.callees)
    if (callee->getBody() && !isLibrary(*callee) &&
        trafficOf(*callee).has(Traffic::Gets))
      note(checkPolling(*callee->getBody()));
  if (!reach.obstacle && !unit.unknownOption.empty())
    reach.obstacle = {Reason::UnknownOption, unit.unknownOption,
                      presumedPosition(unit, code.getBeginLoc())};
  if (!reach.obstacle)
    reach.obstacle = checkSameForCompiler(unit, code, function, reach.callees);
  return reach;
}

std::vector<RemoteFunction> exportRemoteFunctions(const Unit &unit) {
  std::vector<RemoteFunction> exported;
  if (!knowsRemoteLibrary(unit.ast))
    return exported;
  const Traffic none;
  const auto isForeign = [](const FunctionDecl &callee) {
    return !callee.hasBody() && !isLibraryFunction(callee) &&
           !callee.getBuiltinID() && !asLibraryCall(callee);
  };
  ReachAnalysis analysis(unit, [&](const FunctionDecl &callee) {
    return isForeign(callee) ? &none : nullptr;
  });
  for (const FunctionDecl *function : unit.functions()) {
    // Their initialisers and members are beyond the body.
    if (function->isDependentContext() || isLibraryFunction(*function) ||
        !isExported(*function) ||
        isa<CXXConstructorDecl, CXXDestructorDecl>(function))
      continue;
    const Reach reach = analysis.of(*function->getBody(), *function);
    if (reach.obstacle || checkSameForCompiler(unit, *function->getBody(),
                                               *function, reach.callees))
      continue;
    RemoteFunction &entry = exported.emplace_back(
        RemoteFunction{keyOf(unit, *function), reach.traffic, {}});
    const auto hasLoop = [&](const FunctionDecl &code) {
      return code.getBody() && anyIn(*code.getBody(), [&](const Stmt &stmt) {
               return isLoop(stmt, unit.ast) || isa<GotoStmt>(stmt);
             });
    };
    entry.hasLoop = hasLoop(*function);
    for (const FunctionDecl *callee : reach.callees) {
      entry.hasLoop |= hasLoop(*callee);
      if (isForeign(*callee))
        entry.callees.insert(keyOf(unit, *callee));
    }
  }
  return exported;
}

} // namespace ie
