#include "Rewrite.h"
#include "Program.h"
#include "analysis/Exceptions.h"
#include "callgraph/Paths.h"
#include "executor/Executor.h"
#include "frontend/Unit.h"
#include "judge/Judge.h"
#include "origins/IndexWrites.h"
#include "remote/Calls.h"
#include "remote/Loops.h"
#include "remote/Shims.h"
#include "summary/Names.h"
#include "summary/Outline.h"
#include "verify/Verify.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace ie {
namespace {

/// Built on first use, since most units never ask.
class LazyTracer {
public:
  explicit LazyTracer(const Unit &unit) : unit(unit) {}

  const Flows &flows() {
    return collected ? *collected : collected.emplace(unit);
  }

  AreDisjoint areDisjoint() {
    return [this](const FunctionDecl &function, const Expr &a, const Expr &b) {
      return (tracer ? *tracer : tracer.emplace(flows()))
          .areDisjoint(function, a, b);
    };
  }

private:
  const Unit &unit;
  std::optional<Flows> collected;
  std::optional<Tracer> tracer;
};

SourceLocation pragmaOf(const Loop &loop) {
  return loop.written.directive->getBeginLoc();
}

std::string fileAt(const Unit &unit, SourceLocation location) {
  return realPathOf(unit,
                    unit.sources().getDecomposedExpansionLoc(location).first)
      .str();
}

std::string sourceOf(const Unit &unit, const Stmt &loop) {
  const std::optional<TokenRange> tokens = tokensOf(unit, loop);
  const SourceRange range = {loop.getBeginLoc(),
                             tokens ? unit.tokens[tokens->last].getLocation()
                                    : loop.getBeginLoc()};
  return Lexer::getSourceText(unit.sources().getExpansionRange(range),
                              unit.sources(), unit.ast.getLangOpts())
      .str();
}

/// False if `work` crashed. It must change nothing that outlives it until it is
/// sure to finish.
bool survives(llvm::function_ref<void()> work) {
  static const bool isEnabled = (llvm::CrashRecoveryContext::Enable(), true);
  return isEnabled && llvm::CrashRecoveryContext().RunSafely(work);
}

/// A crash costs the one loop. What was learned of callees may be half done.
Verdict judgeSafely(const Loop &loop, std::optional<EffectAnalysis> &effects,
                    const ExternalEffects &external, LazyTracer &origins) {
  Verdict verdict;
  const Unit &unit = effects->unit;
  if (!survives(
          [&] { verdict = judge(loop, *effects, origins.areDisjoint()); })) {
    verdict.refusal = {Reason::VerifierFailed, "the analysis crashed",
                       presumedPosition(unit, pragmaOf(loop))};
    effects.emplace(unit, external);
  }
  return verdict;
}

/// A crash costs all of the unit's remote loops.
std::vector<RemoteLoop> findRemoteLoopsSafely(const Unit &unit,
                                              const ExternalTraffic &external) {
  std::vector<RemoteLoop> loops;
  survives([&] { loops = findRemoteLoops(unit, external); });
  return loops;
}

void addInstancesOf(const RemoteLoop &loop,
                    std::vector<KernelInstance> &kernels) {
  for (const Outline::Anchor &instance : loop.instances)
    kernels.push_back({instance, funcIDOf(loop.function())});
}

/// The stages that read the AST, in their order. An index counts the OpenMP
/// loops first, and then the remote ones, as the reports do.
class UnitRewriter {
public:
  UnitRewriter(const Command &command, const Unit &unit,
               const RewriteOptions &options,
               const std::set<std::string> &frozen, Rewrite &done)
      : command(command), unit(unit), options(options), frozen(frozen),
        done(done), loops(findLoops(unit)), origins(unit) {
    if (options.program && options.program->contains(realPathOf(
                               unit, unit.sources().getMainFileID())))
      program = options.program.get();
  }

  void run() {
    judgeLoops();
    std::vector<size_t> legal;
    for (const auto &[index, report] : llvm::enumerate(done.result.loops))
      if (!report.refusal)
        legal.push_back(index);
    if (legal.empty() && (!program || program->placement.flags.empty()) &&
        shimsFor({}).empty())
      return;

    refuseOffloaded(legal);
    std::vector<size_t> kept;
    keepWhatPasses(legal, kept);
    if (kept.empty())
      done.result.reliesOn.clear();
    findStrayComments(kept);
    done.result.needsNoCxxLibrary = needsNoCxxLibrary(unit);
    for (const auto &[path, text] : done.result.files) {
      SmallString<256> real;
      if (!llvm::sys::fs::real_path(path, real) &&
          real != realPathOf(unit, unit.sources().getMainFileID()))
        done.headers[real.str().str()] = withoutFileNames(text);
    }
    if (options.reportsPaths && !kept.empty()) {
      const Paths paths(*this, kept);
      reportPaths(paths.own, program ? program->graph : paths.graph);
    }
  }

private:
  /// The unit's own call graph, to some of its loops.
  struct Paths {
    Paths(const UnitRewriter &rewriter, ArrayRef<size_t> chosen)
        : own(outline(rewriter.unit, rewriter.kernelsOf(chosen))),
          graph({&own.summary}, /*isWhole=*/false) {}

    const Outline own;
    const CallGraph graph;
  };

  const RemoteLoop *remoteAt(size_t index) const {
    return index < loops.size() ? nullptr : &remoteLoops[index - loops.size()];
  }

  SourceLocation startOf(size_t index) const {
    return remoteAt(index) ? remoteAt(index)->stmt().getBeginLoc()
                           : pragmaOf(loops[index]);
  }

  std::vector<KernelInstance> kernelsOf(ArrayRef<size_t> chosen) const {
    std::vector<KernelInstance> kernels;
    for (const size_t index : chosen)
      remoteAt(index) ? addInstancesOf(*remoteAt(index), kernels)
                      : addInstancesOf(loops[index], kernels);
    return kernels;
  }

  void findStrayComments(ArrayRef<size_t> kept) {
    // Asking marks the comments of loops that were left before that.
    for (const Loop &loop : loops)
      loop.written.isOptedOut(unit);
    for (const Directives::Directive &directive : unit.directives.all)
      if (const SourceLocation at = directive.comment.getBegin();
          directive.word == Directives::Word::Off && !directive.isHeeded &&
          llvm::any_of(kept, [&](size_t index) {
            return fileAt(unit, startOf(index)) == fileAt(unit, at);
          }))
        done.result.strayComments.push_back(presumedPosition(unit, at));
  }

  void refuse(size_t index, Reason reason, StringRef expression) {
    LoopReport &report = done.result.loops[index];
    report.refusal = {reason, expression.str(), report.position};
  }

  /// Adds to `kept` those of `candidates` with which the unit passes
  /// verification, by halving. Usually the first try settles all.
  void keepWhatPasses(ArrayRef<size_t> candidates, std::vector<size_t> &kept) {
    std::vector<size_t> all = kept;
    llvm::append_range(all, candidates);
    const std::string failure = tryEdits(all);
    if (failure.empty()) {
      kept = std::move(all);
    } else if (candidates.size() > 1) {
      keepWhatPasses(candidates.take_front(candidates.size() / 2), kept);
      keepWhatPasses(candidates.drop_front(candidates.size() / 2), kept);
    } else {
      done.result.verifierFailure = failure;
      for (const size_t index : candidates)
        refuse(index, Reason::VerifierFailed,
               StringRef(failure).split('\n').first);
    }
  }

  /// Makes the result that of rewriting these loops, or says why not.
  std::string tryEdits(ArrayRef<size_t> chosen) {
    FileTexts files;
    if (!survives([&] { files = edit(chosen); }))
      return "the rewriter crashed";
    // Flags may serve the loops of any unit.
    std::set<uint64_t> funcIDs;
    if (program)
      for (const CallGraph::Target &target : program->graph.targets)
        funcIDs.insert(target.kernel->funcID);
    Command withRuntime = command;
    withRuntime.pragmaChoices = unit.pragmaChoices;
    withRuntime.flags.push_back("-idirafter" + options.runtimeIncludes);
    std::string failure;
    if (!files.empty() && !survives([&] {
          failure = toString(
              verify(withRuntime, files, transcribe(unit, files), funcIDs));
        }))
      return "Clang crashed on the rewritten text";
    if (failure.empty())
      done.result.files = std::move(files);
    return failure;
  }

  void judgeLoops() {
    ForeignEffects foreign(program);
    if (knowsRemoteLibrary(unit.ast) || (program && program->hasRemoteLibrary))
      remoteLoops = findRemoteLoopsSafely(unit, foreign.trafficSeenFrom(unit));
    llvm::erase_if(loops, [&](const Loop &loop) {
      return llvm::any_of(remoteLoops, [&](const RemoteLoop &remote) {
        return remote.stmt().getBeginLoc() == pragmaOf(loop);
      });
    });
    const ExternalEffects external = foreign.seenFrom(unit);
    std::optional<EffectAnalysis> effects(std::in_place, unit, external);
    for (const Loop &found : std::exchange(loops, {}))
      for (JudgedLoop &judged :
           judgeEachBody(unit, found, [&](const Loop &loop) {
             return judgeSafely(loop, effects, external, origins);
           })) {
        loops.push_back(std::move(judged.loop));
        verdicts.push_back(std::move(judged.verdict));
      }
    refuseCopiedHandovers(unit, verdicts);
    for (const auto &[loop, verdict] : llvm::zip(loops, verdicts)) {
      const Position position = presumedPosition(unit, pragmaOf(loop));
      const std::string file = fileAt(unit, pragmaOf(loop));
      if (!verdict.refusal && editsFrozenFile(loop, *verdict.blueprint))
        verdict.refusal = {Reason::HeaderDisputed, "", position};
      if (!loop.instances.empty() &&
          !unit.sources().isWrittenInMainFile(
              unit.sources().getExpansionLoc(pragmaOf(loop))))
        done.headers.try_emplace(file);
      done.result.loops.push_back(
          {position,
           loop.title,
           sourceOf(unit, *loop.written.directive),
           verdict.kind ? verdict.kind->name.str() : "none",
           verdict.refusal,
           {}});
    }
    for (const RemoteLoop &loop : remoteLoops)
      reportRemote(loop);
    if (llvm::any_of(done.result.loops,
                     [](const LoopReport &report) { return !report.refusal; }))
      done.result.reliesOn = std::move(foreign.reliesOn);
  }

  void reportRemote(const RemoteLoop &loop) {
    const SourceLocation start = loop.stmt().getBeginLoc();
    LoopReport &report = done.result.loops.emplace_back(
        LoopReport{presumedPosition(unit, start),
                   loop.function().getQualifiedNameAsString(),
                   sourceOf(unit, loop.stmt()),
                   loop.kind().str(),
                   loop.refusal,
                   {},
                   /*isRemote=*/true});
    if (!unit.sources().isWrittenInMainFile(
            unit.sources().getExpansionLoc(start)))
      done.headers.try_emplace(fileAt(unit, start));
    // It is not known which of those hold its calls.
    if (!report.refusal && !frozen.empty() &&
        (isFrozen(Wrap{start, "", ""}) ||
         llvm::any_of(editShims(unit, true, false),
                      [&](const Wrap &wrap) { return isFrozen(wrap); })))
      report.refusal = {Reason::HeaderDisputed, "", report.position};
  }

  bool isFrozen(const Wrap &wrap) const {
    return frozen.count(fileAt(unit, wrap.range.getBegin()));
  }

  bool editsFrozenFile(const Loop &loop, const Blueprint &blueprint) const {
    return llvm::any_of(llvm::seq(blueprint.scopes.size()),
                        [&](size_t scope) {
                          const Token &first =
                              unit.tokens[blueprint.textOf(scope).first];
                          return frozen.count(
                              fileAt(unit, first.getLocation()));
                        }) ||
           llvm::any_of(loop.tags,
                        [&](const Wrap &tag) { return isFrozen(tag); });
  }

  /// Other units' loops may need them too, unless this one has loops of its own
  /// and serves none.
  std::vector<Wrap> shimsFor(ArrayRef<size_t> chosen) const {
    if (!knowsRemoteLibrary(unit.ast))
      return {};
    const bool serves =
        remoteLoops.empty() ||
        llvm::any_of(chosen, [&](size_t index) { return remoteAt(index); }) ||
        (program && program->isWhole &&
         program->exportsAccesses(
             realPathOf(unit, unit.sources().getMainFileID())));
    const auto anyFrozen = [&](const std::vector<Wrap> &wraps) {
      return llvm::any_of(wraps,
                          [&](const Wrap &wrap) { return isFrozen(wrap); });
    };
    std::vector<Wrap> wraps = editShims(unit, serves, serves);
    if (anyFrozen(wraps))
      wraps = editShims(unit, serves, false);
    return anyFrozen(wraps) ? editShims(unit, false, false) : wraps;
  }

  /// A function needs no `declare target` to be compiled for a device.
  void refuseOffloaded(std::vector<size_t> &legal) {
    std::optional<Paths> paths;
    const CallGraph &graph =
        program ? program->graph : paths.emplace(*this, legal).graph;
    for (const size_t index : legal)
      for (const CallGraph::Target &target :
           graph.targetsAt(siteOf(unit, startOf(index))))
        if (graph.offloaded[target.node])
          refuse(index, Reason::Offloaded, "");
    llvm::erase_if(legal, [&](size_t index) {
      return done.result.loops[index].refusal.has_value();
    });
  }

  FileTexts edit(ArrayRef<size_t> chosen) const {
    const Paths unitPaths(*this, chosen);
    const Placement placement =
        program ? program->placement : placeFlags(unitPaths.graph);
    std::vector<Wrap> wraps = shimsFor(chosen),
                      guards = editGuards(unit, unitPaths.own, placement);
    const size_t wanted = guards.size();
    llvm::erase_if(guards, [&](const Wrap &guard) { return isFrozen(guard); });
    const bool lostGuards = guards.size() < wanted;
    llvm::append_range(wraps, guards);

    std::vector<const Loop *> copied;
    for (const size_t index : chosen) {
      const RemoteLoop *remote = remoteAt(index);
      LoopPaths paths;
      paths.funcID = funcIDOf(remote ? remote->function()
                                     : *loops[index].written.function);
      // A library's loop has one funcID for all that it is given, repeated or
      // not.
      paths.promotable = lostGuards || !placement.exact.count(paths.funcID) ||
                         isInLibraryHeader(unit, startOf(index));
      for (const CallGraph::Target &target :
           unitPaths.graph.targetsAt(siteOf(unit, startOf(index)))) {
        paths.hasOwnOuterLoop |= target.hasOwnOuterLoop();
        paths.hasOwnInvalidStructure |= target.hasOwnInvalidStructure();
      }
      if (remote) {
        llvm::append_range(wraps, editRemoteLoop(unit, *remote, paths));
        continue;
      }
      copied.push_back(&loops[index]);
      llvm::append_range(wraps, editLoop(unit, loops[index],
                                         *verdicts[index].blueprint, paths));
    }
    llvm::append_range(wraps, keepInlined(unit, copied, wraps));
    return applyWraps(unit, wraps);
  }

  void reportPaths(const Outline &own, const CallGraph &graph) {
    std::optional<IndexWrites> writes;
    for (auto [index, report] : llvm::enumerate(done.result.loops)) {
      if (report.refusal)
        continue;
      for (const CallPath &path :
           somePathsTo(graph, siteOf(unit, startOf(index)))) {
        report.paths.push_back(describe(graph, path, report.position));
        if (!remoteAt(index))
          (writes ? *writes : writes.emplace(unit, own, origins.flows()))
              .explain(path, verdicts[index].indexLoads, report.paths.back());
      }
    }
  }

  const Command &command;
  const Unit &unit;
  const RewriteOptions &options;
  const std::set<std::string> &frozen;
  Rewrite &done;
  const Program *program = nullptr;
  std::vector<Loop> loops;
  std::vector<RemoteLoop> remoteLoops;
  std::vector<Verdict> verdicts;
  LazyTracer origins;
};

} // namespace

llvm::Expected<Summary> summariseUnit(const Command &command) {
  Summary summary;
  if (llvm::Error error = parse(command, {}, [&](const Unit &unit) {
        const Effects none;
        const ExternalEffects hopeful = [&](const FunctionDecl &callee) {
          return isLibraryFunction(callee) ? nullptr : &none;
        };
        std::optional<EffectAnalysis> atBest(std::in_place, unit, hopeful);
        LazyTracer origins(unit);
        const std::vector<Loop> loops = findLoops(unit);
        std::vector<KernelInstance> kernels;
        for (const Loop &found : loops)
          for (const JudgedLoop &judged :
               judgeEachBody(unit, found, [&](const Loop &loop) {
                 return judgeSafely(loop, atBest, hopeful, origins);
               }))
            if (!judged.verdict.refusal)
              addInstancesOf(judged.loop, kernels);
        const bool isRemote = knowsRemoteLibrary(unit.ast);
        const Traffic harmless;
        if (isRemote)
          for (const RemoteLoop &loop :
               findRemoteLoopsSafely(unit, [&](const FunctionDecl &callee) {
                 return hopeful(callee) ? &harmless : nullptr;
               }))
            if (!loop.refusal)
              addInstancesOf(loop, kernels);
        EffectAnalysis alone(unit,
                             [](const FunctionDecl &) { return nullptr; });
        summary = exportSummary(unit, outline(unit, kernels), alone);
        survives(
            [&] { summary.remoteFunctions = exportRemoteFunctions(unit); });
        summary.usesLibraryLoop = llvm::any_of(loops, [&](const Loop &loop) {
          return isInLibraryHeader(unit, pragmaOf(loop));
        });
        summary.needsShims = isRemote && !editShims(unit, true, true).empty();
      }))
    return error;
  return summary;
}

llvm::Expected<Rewrite> rewrite(const Command &command,
                                const RewriteOptions &options,
                                const std::set<std::string> &frozen) {
  Rewrite done;
  if (llvm::Error error = parse(command, {}, [&](const Unit &unit) {
        UnitRewriter(command, unit, options, frozen, done).run();
      }))
    return error;
  return done;
}

} // namespace ie
