#include "Rewrite.h"
#include "Program.h"
#include "callgraph/Paths.h"
#include "executor/Executor.h"

#include "frontend/Unit.h"
#include "judge/Judge.h"
#include "origins/IndexWrites.h"
#include "summary/Names.h"
#include "summary/Outline.h"
#include "verify/Verify.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"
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

std::string sourceOf(const Unit &unit, const Loop &loop) {
  const std::optional<TokenRange> tokens =
      tokensOf(unit, *loop.written.directive);
  const SourceRange range = {pragmaOf(loop),
                             tokens ? unit.tokens[tokens->last].getLocation()
                                    : pragmaOf(loop)};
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

/// The stages that read the AST, in their order.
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
    for (const auto &[index, verdict] : llvm::enumerate(verdicts))
      if (!verdict.refusal)
        legal.push_back(index);
    if (legal.empty() && (!program || program->placement.flags.empty()))
      return;

    refuseOffloaded(legal);
    original = transcribe(unit);
    std::vector<size_t> kept;
    keepWhatPasses(legal, kept);
    if (kept.empty())
      done.result.reliesOn.clear();
    for (const auto &[path, text] : done.result.files) {
      SmallString<256> real;
      if (!llvm::sys::fs::real_path(path, real) &&
          real != realPathOf(unit, unit.sources().getMainFileID()))
        done.headers[real.str().str()] = withoutFileNames(text);
    }
    if (options.reportsPaths && !kept.empty()) {
      const Paths paths(unit, loops, kept);
      reportPaths(paths.own, program ? program->graph : paths.graph);
    }
  }

private:
  /// The unit's own call graph, to some of its loops.
  struct Paths {
    Paths(const Unit &unit, ArrayRef<Loop> loops, ArrayRef<size_t> chosen)
        : own(outline(
              unit, llvm::to_vector(llvm::map_range(
                        chosen, [&](size_t index) { return &loops[index]; })))),
          graph({&own.summary}, /*isWhole=*/false) {}

    const Outline own;
    const CallGraph graph;
  };

  void refuse(size_t index, Reason reason, StringRef expression) {
    LoopReport &report = done.result.loops[index];
    verdicts[index].refusal =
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
    withRuntime.flags.push_back("-idirafter" + options.runtimeIncludes);
    std::string failure;
    if (!files.empty() && !survives([&] {
          failure = toString(verify(withRuntime, files, original, funcIDs));
        }))
      return "Clang crashed on the rewritten text";
    if (failure.empty())
      done.result.files = std::move(files);
    return failure;
  }

  void judgeLoops() {
    ForeignEffects foreign(program);
    const ExternalEffects external = foreign.seenFrom(unit);
    std::optional<EffectAnalysis> effects(std::in_place, unit, external);
    for (const Loop &loop : loops) {
      Verdict &verdict =
          verdicts.emplace_back(judgeSafely(loop, effects, external, origins));
      const Position position = presumedPosition(unit, pragmaOf(loop));
      const std::string file = fileAt(unit, pragmaOf(loop));
      const auto isInFrozenFile = [&](const Scope &scope) {
        return frozen.count(
                   scope.helper
                       ? fileAt(unit,
                                unit.tokens[scope.helper->name].getLocation())
                       : file) != 0;
      };
      if (!verdict.refusal &&
          llvm::any_of(verdict.blueprint->scopes, isInFrozenFile))
        verdict.refusal = {Reason::HeaderDisputed, "", position};
      if (!loop.instances.empty() &&
          !unit.sources().isWrittenInMainFile(
              unit.sources().getExpansionLoc(pragmaOf(loop))))
        done.headers.try_emplace(file);
      done.result.loops.push_back(
          {position,
           loop.written.function->getQualifiedNameAsString(),
           sourceOf(unit, loop),
           verdict.kind ? verdict.kind->name.str() : "none",
           verdict.refusal,
           {}});
    }
    if (llvm::any_of(verdicts,
                     [](const Verdict &verdict) { return !verdict.refusal; }))
      done.result.reliesOn = std::move(foreign.reliesOn);
  }

  /// A function needs no `declare target` to be compiled for a device.
  void refuseOffloaded(std::vector<size_t> &legal) {
    std::optional<Paths> paths;
    const CallGraph &graph =
        program ? program->graph : paths.emplace(unit, loops, legal).graph;
    for (const size_t index : legal)
      for (const CallGraph::Target &target :
           graph.targetsAt(siteOf(unit, pragmaOf(loops[index]))))
        if (graph.offloaded[target.node])
          refuse(index, Reason::Offloaded, "");
    llvm::erase_if(legal, [&](size_t index) {
      return verdicts[index].refusal.has_value();
    });
  }

  FileTexts edit(ArrayRef<size_t> chosen) const {
    const Paths unitPaths(unit, loops, chosen);
    const Placement placement =
        program ? program->placement : placeFlags(unitPaths.graph);
    std::vector<Wrap> wraps = editGuards(unit, unitPaths.own, placement);
    const size_t guards = wraps.size();
    llvm::erase_if(wraps, [&](const Wrap &guard) {
      return frozen.count(fileAt(unit, guard.range.getBegin()));
    });
    const bool lostGuards = wraps.size() < guards;

    for (const size_t index : chosen) {
      const Loop &loop = loops[index];
      LoopPaths paths;
      paths.funcID = funcIDOf(*loop.written.function);
      paths.promotable = lostGuards || !placement.exact.count(paths.funcID);
      for (const CallGraph::Target &target :
           unitPaths.graph.targetsAt(siteOf(unit, pragmaOf(loop)))) {
        paths.hasOwnOuterLoop |= target.hasOwnOuterLoop();
        paths.hasOwnInvalidStructure |= target.hasOwnInvalidStructure();
      }
      llvm::append_range(
          wraps, editLoop(unit, loop, *verdicts[index].blueprint, paths));
    }
    llvm::append_range(wraps, keepInlined(unit, llvm::to_vector(llvm::map_range(
                                                    chosen, [&](size_t index) {
                                                      return &loops[index];
                                                    }))));
    return applyWraps(unit, wraps);
  }

  void reportPaths(const Outline &own, const CallGraph &graph) {
    std::optional<IndexWrites> writes;
    for (auto [loop, verdict, report] :
         llvm::zip_equal(loops, verdicts, done.result.loops)) {
      if (verdict.refusal)
        continue;
      if (!writes)
        writes.emplace(unit, own, origins.flows());
      for (const CallPath &path :
           somePathsTo(graph, siteOf(unit, pragmaOf(loop)))) {
        report.paths.push_back(describe(graph, path, report.position));
        writes->explain(path, verdict.indexLoads, report.paths.back());
      }
    }
  }

  const Command &command;
  const Unit &unit;
  const RewriteOptions &options;
  const std::set<std::string> &frozen;
  Rewrite &done;
  const Program *program = nullptr;
  const std::vector<Loop> loops;
  std::vector<Verdict> verdicts;
  LazyTracer origins;
  std::vector<Word> original;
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
        std::vector<const Loop *> kernels;
        for (const Loop &loop : loops)
          if (!judgeSafely(loop, atBest, hopeful, origins).refusal)
            kernels.push_back(&loop);
        EffectAnalysis alone(unit,
                             [](const FunctionDecl &) { return nullptr; });
        summary = exportSummary(unit, outline(unit, kernels), alone);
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
