#include "remote/Loops.h"
#include "analysis/Variables.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "remote/Calls.h"
#include "remote/Polling.h"
#include "summary/Names.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace ie {
namespace {

/// Where a clause can be added to the directive's line.
std::optional<SourceLocation> endOfPragma(const Unit &unit,
                                          const OMPLoopDirective &directive) {
  const SourceLocation start = directive.getBeginLoc();
  std::optional<size_t> last = unit.tokens.indexOf(start);
  if (!last || !start.isFileID() ||
      *unit.sources().getCharacterData(start) != '#')
    return std::nullopt;
  while (unit.tokens[*last + 1].isNot(tok::annot_pragma_openmp_end))
    ++*last;
  return endOfToken(unit,
                    unit.sources()
                        .getExpansionRange(unit.tokens[*last].getLocation())
                        .getEnd());
}

/// Code that a clause runs after the iterations must not see updates wait.
std::optional<Refusal> checkDirective(const Unit &unit,
                                      const OMPLoopDirective &directive) {
  if (!isa<OMPForDirective, OMPParallelForDirective>(directive))
    return refusalAt(unit, Reason::UnknownConstruct, directive);
  const OMPClause *running = nullptr;
  forEachPrivatised(directive, [&](const OMPClause &clause, const Expr &,
                                   const VarDecl &variable) {
    if (!variable.getType().getNonReferenceType().isTrivialType(unit.ast))
      running = &clause;
  });
  for (const auto *clause : directive.getClausesOfKind<OMPReductionClause>())
    if (llvm::any_of(clause->reduction_ops(), [](const Expr *combiner) {
          return !combiner || holds<CallExpr>(*combiner);
        }))
      running = clause;
  if (running)
    return refusalAt(unit, Reason::UnsupportedClause,
                     {running->getBeginLoc(), running->getEndLoc()});
  if (!editableRange(unit, *directive.getBody()) ||
      (isa<OMPParallelForDirective>(directive) &&
       !endOfPragma(unit, directive)))
    return refusalAt(unit, Reason::NotEditable, directive);
  return std::nullopt;
}

/// What only the whole of a loop's traffic can show.
std::optional<Reason> checkTraffic(const Traffic &traffic) {
  if (traffic.has(Traffic::UsesMpi | Traffic::UsesShmem))
    return Reason::Communicates;
  if (traffic.has(Traffic::NeedsFlush) && !traffic.has(Traffic::Flushes))
    return Reason::NoCompletion;
  if (!traffic.has(Traffic::UsesMpi | Traffic::Updates))
    return std::nullopt;
  if (traffic.has(Traffic::FlushesTarget) && !traffic.has(Traffic::Gets))
    return Reason::Communicates;
  // The runtime must see each call that orders an update.
  std::set<uint64_t> texts = traffic.accessTexts;
  texts.insert(traffic.flushTexts.begin(), traffic.flushTexts.end());
  if (texts.size() > 1 &&
      traffic.does & (Traffic::FlushesTarget | Traffic::MayNotCommute))
    return Reason::ScatteredCalls;
  return std::nullopt;
}

/// Such as `std::for_each`, whose loop is in a header that cannot be edited.
bool callsAlgorithm(const Stmt &stmt) {
  const auto takesFunction = [](const Stmt &node) {
    const auto *call = dyn_cast<CallExpr>(&node);
    return call && call->getDirectCallee() &&
           call->getDirectCallee()->isInStdNamespace() &&
           call->getNumArgs() > 2 &&
           call->getArg(call->getNumArgs() - 1)->getType()->isRecordType();
  };
  return isa<Expr>(stmt) && anyIn(stmt, takesFunction);
}

class Finder {
public:
  Finder(const Unit &unit, const ExternalTraffic &external)
      : unit(unit), analysis(unit, external) {}

  std::vector<RemoteLoop> run() {
    for (const FunctionDecl *function : unit.functions())
      if (!function->isDependentContext() && !isLibraryFunction(*function))
        search(*function, *function->getBody(), std::nullopt);
    std::set<const FunctionDecl *> withLoops;
    for (Candidate &candidate : llvm::make_second_range(candidates)) {
      const auto outer =
          candidate.outer ? &candidates[*candidate.outer] : nullptr;
      candidate.isCovered = outer && (outer->isCovered || outer->isServed());
      // A loop reaches all that its inner loops do.
      if (!candidate.isCovered && (!outer || outer->loop.traffic.accesses()))
        judge(candidate);
      if (!candidate.loop.traffic.accesses())
        continue;
      if (outer)
        outer->holdsOthers = true;
      for (const Outline::Anchor &instance : candidate.loop.instances)
        withLoops.insert(instance.function->getCanonicalDecl());
    }

    std::vector<RemoteLoop> loops;
    for (Candidate &candidate : llvm::make_second_range(candidates)) {
      const bool leadsToOthers =
          candidate.holdsOthers ||
          llvm::any_of(candidate.callees, [&](const FunctionDecl *callee) {
            return withLoops.count(callee->getCanonicalDecl());
          });
      if (candidate.isServed() ||
          (candidate.loop.traffic.accesses() && !leadsToOthers))
        loops.push_back(std::move(candidate.loop));
    }
    return loops;
  }

private:
  struct Candidate {
    RemoteLoop loop;
    std::optional<size_t> outer; ///< The token of the loop around it.
    std::set<const FunctionDecl *> callees;
    bool isCovered = false, holdsOthers = false;

    bool isServed() const { return loop.traffic.accesses() && !loop.refusal; }
  };

  void search(const FunctionDecl &function, const Stmt &root,
              std::optional<size_t> outer) {
    llvm::SmallVector<const Stmt *> pending = {&root};
    while (!pending.empty()) {
      const Stmt &stmt = *pending.pop_back_val();
      const auto *directive = dyn_cast<OMPExecutableDirective>(&stmt);
      const auto *counted = dyn_cast<OMPLoopDirective>(&stmt);
      // No statement may come between a directive and its loops.
      if (directive &&
          (isOpenMPTargetExecutionDirective(directive->getDirectiveKind()) ||
           isa<OMPLoopTransformationDirective>(directive)))
        continue;
      const auto token =
          counted || isLoop(stmt, unit.ast) || algorithms.contains(&stmt)
              ? unit.tokens.indexOf(stmt.getBeginLoc())
              : std::nullopt;
      if (const auto *block = dyn_cast<CompoundStmt>(&stmt))
        for (const Stmt *next : block->body())
          if (callsAlgorithm(*next) && !values.contains(next))
            algorithms.insert(next);
      if (const auto *value = dyn_cast<StmtExpr>(&stmt))
        values.insert(value->getSubStmt()->body_back());
      if (!token) {
        forEachChild(stmt,
                     [&](const Stmt &child) { pending.push_back(&child); });
        continue;
      }
      candidates[*token].outer = outer;
      candidates[*token].loop.instances.push_back({&function, &stmt});
      if (!counted)
        forEachChild(
            stmt, [&](const Stmt &child) { search(function, child, token); });
      else if (!isOpenMPSimdDirective(counted->getDirectiveKind()))
        search(function, *counted->getBody(), token);
    }
  }

  void judge(Candidate &candidate) {
    RemoteLoop &loop = candidate.loop;
    const SourceLocation start = loop.stmt().getBeginLoc();
    for (const auto &[function, stmt] : loop.instances) {
      const auto *directive = dyn_cast<OMPLoopDirective>(stmt);
      const Reach reach =
          analysis.of(directive ? *directive->getRawStmt() : *stmt, *function,
                      isTrusted(unit, start));
      loop.traffic |= reach.traffic;
      loop.seesAll &= reach.traffic.accessTexts.size() <= 1;
      candidate.callees.insert(reach.callees.begin(), reach.callees.end());
      if (!loop.refusal)
        loop.refusal = reach.obstacle;
      if (const auto reason = checkTraffic(reach.traffic);
          reason && !loop.refusal)
        loop.refusal = refusalAt(unit, *reason, *stmt);
      if (!loop.refusal && directive)
        loop.refusal = checkDirective(unit, *directive);
    }
    if (!loop.traffic.accesses())
      return;
    const auto &[function, stmt] = loop.instances.front();
    if (isOptedOut(unit, *stmt)) {
      loop.refusal = {Reason::OptedOut, "", presumedPosition(unit, start)};
      candidate.isCovered = true;
    } else if (!loop.refusal && !guardRange(unit, *function, *stmt)) {
      loop.refusal = refusalAt(unit, Reason::NotEditable, *stmt);
    }
  }

  const Unit &unit;
  ReachAnalysis analysis;
  llvm::DenseSet<const Stmt *> algorithms,
      values;                             ///< Of statement expressions.
  std::map<size_t, Candidate> candidates; ///< By first token.
};

} // namespace

const FunctionDecl &RemoteLoop::function() const {
  return patternOf(*instances.front().function);
}

std::vector<RemoteLoop> findRemoteLoops(const Unit &unit,
                                        const ExternalTraffic &external) {
  return Finder(unit, external).run();
}

std::vector<Wrap> editRemoteLoop(const Unit &unit, const RemoteLoop &loop,
                                 const LoopPaths &paths) {
  const Stmt &stmt = loop.stmt();
  const auto *directive = dyn_cast<OMPLoopDirective>(&stmt);
  const bool sends = loop.traffic.has(Traffic::Updates);
  SiteText site;
  site.addTraits({{true, "IE_REMOTE"},
                  {loop.seesAll, "IE_SEES_ALL"},
                  {directive, "IE_JOINED"},
                  {isa<OMPForDirective>(stmt), "IE_SHARED_OUT"}});
  paths.describe(site);
  const bool mustMeet = sends && isa<OMPForDirective>(stmt) &&
                        !directive->hasClausesOfKind<OMPNowaitClause>();

  const Position position = presumedPosition(unit, stmt.getBeginLoc());
  const uint64_t funcID = paths.funcID;
  const std::string name = llvm::formatv(
      "ie_scope{0}",
      unit.sources().getDecomposedExpansionLoc(stmt.getBeginLoc()).second);
  const uint64_t id =
      llvm::xxh3_64bits(llvm::formatv("{0} {1} {2} {3}", funcID, name, sends,
                                      llvm::sys::path::filename(position.file))
                            .str());
  const std::string indent(position.column - 1, ' ');
  std::vector<Wrap> wraps = {
      {*guardRange(unit, *loop.instances.front().function, stmt),
       llvm::formatv("{0}IE_REMOTE_LOOP({1}, {2}, {3:x16}u, {4:x16}u, {5}, "
                     "{6},\n{0}    {7}, {8})",
                     indent, name, mustMeet ? "ie_leaveTogether" : "ie_leave",
                     id, funcID,
                     cStringLiteral(loop.function().getQualifiedNameAsString()),
                     position.line, llvm::join(site.traits, " | "), int(sends)),
       indent + "IE_REMOTE_END"}};
  if (!directive)
    return wraps;
  if (isa<OMPParallelForDirective>(stmt)) {
    const SourceLocation end = *endOfPragma(unit, *directive);
    wraps.push_back({{end, end},
                     " IE_REMOTE_CLAUSE(" + name + ")",
                     "",
                     /*isInline=*/true});
  }
  wraps.push_back({*editableRange(unit, *directive->getBody()),
                   indent + "IE_REMOTE_ITERATION(" + name + ")",
                   indent + "IE_REMOTE_END"});
  return wraps;
}

} // namespace ie
