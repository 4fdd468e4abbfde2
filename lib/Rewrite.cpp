#include "Rewrite.h"
#include "Program.h"
#include "callgraph/Paths.h"
#include "edits/LoopEdit.h"
#include "flags/Guards.h"
#include "frontend/Unit.h"
#include "legality/Recipe.h"
#include "origins/IndexWrites.h"
#include "summary/Names.h"
#include "summary/Outline.h"
#include "verify/Verify.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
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

/// The stages that read the AST, in their order.
class UnitRewriter {
public:
  UnitRewriter(const Unit &unit, const RewriteOptions &options,
               const std::set<std::string> &frozen, Rewrite &done)
      : unit(unit), options(options), frozen(frozen), done(done),
        loops(findLoops(unit)), origins(unit) {
    if (options.program && options.program->contains(realPathOf(
                               unit, unit.sources().getMainFileID())))
      program = options.program.get();
  }

  void run() {
    judgeLoops();
    std::vector<const Loop *> kernels;
    for (const auto &[loop, verdict] : llvm::zip_equal(loops, verdicts))
      if (!verdict.refusal)
        kernels.push_back(&loop);
    if (kernels.empty() && (!program || program->placement.flags.empty()))
      return;

    const Outline own = outline(unit, kernels);
    const CallGraph ownGraph({&own.summary}, /*isWhole=*/false);
    const Placement ownPlacement = program ? Placement() : placeFlags(ownGraph);
    refuseOffloaded(program ? program->graph : ownGraph);
    edit(own, ownGraph, program ? program->placement : ownPlacement);
    if (options.reportsPaths)
      reportPaths(own, program ? program->graph : ownGraph);
  }

  /// The funcIDs that the loops of any unit may check.
  std::set<uint64_t> foreignFuncIDs() const {
    std::set<uint64_t> funcIDs;
    if (program)
      for (const CallGraph::Target &target : program->graph.targets)
        funcIDs.insert(target.kernel->funcID);
    return funcIDs;
  }

private:
  void judgeLoops() {
    ForeignEffects foreign(program);
    EffectAnalysis effects(unit, foreign.seenFrom(unit));
    for (const Loop &loop : loops) {
      Verdict &verdict =
          verdicts.emplace_back(judge(loop, effects, origins.areDisjoint()));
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
          llvm::any_of(verdict.recipe->scopes, isInFrozenFile))
        verdict.refusal = {Reason::HeaderDisputed, "", position};
      if (!loop.instances.empty() &&
          !unit.sources().isWrittenInMainFile(
              unit.sources().getExpansionLoc(pragmaOf(loop))))
        done.headers.try_emplace(file);
      done.result.loops.push_back(
          {position,
           loop.written.function->getQualifiedNameAsString(),
           sourceOf(unit, loop),
           verdict.kind,
           verdict.refusal,
           {}});
    }
    if (llvm::any_of(verdicts,
                     [](const Verdict &verdict) { return !verdict.refusal; }))
      done.result.reliesOn = std::move(foreign.reliesOn);
  }

  /// A function needs no `declare target` to be compiled for a device.
  void refuseOffloaded(const CallGraph &graph) {
    for (auto [loop, verdict, report] :
         llvm::zip_equal(loops, verdicts, done.result.loops))
      for (const CallGraph::Target &target :
           graph.targetsAt(siteOf(unit, pragmaOf(loop))))
        if (!verdict.refusal && graph.offloaded[target.node])
          verdict.refusal =
              report.refusal = {Reason::Offloaded, "", report.position};
  }

  void edit(const Outline &own, const CallGraph &ownGraph,
            const Placement &placement) {
    std::vector<Wrap> wraps = editGuards(unit, own, placement);
    const size_t guards = wraps.size();
    llvm::erase_if(wraps, [&](const Wrap &guard) {
      return frozen.count(fileAt(unit, guard.range.getBegin()));
    });
    const bool lostGuards = wraps.size() < guards;

    for (const auto &[loop, verdict] : llvm::zip_equal(loops, verdicts)) {
      if (verdict.refusal)
        continue;
      LoopPaths paths;
      paths.funcID = funcIDOf(*loop.written.function);
      paths.promotable = lostGuards || !placement.exact.count(paths.funcID);
      for (const CallGraph::Target &target :
           ownGraph.targetsAt(siteOf(unit, pragmaOf(loop)))) {
        paths.hasOwnOuterLoop |= target.hasOwnOuterLoop();
        paths.hasOwnInvalidStructure |= target.hasOwnInvalidStructure();
      }
      llvm::append_range(wraps, editLoop(unit, loop, *verdict.recipe, paths));
    }

    done.result.files = applyWraps(unit, wraps);
    for (const auto &[path, text] : done.result.files) {
      SmallString<256> real;
      if (!llvm::sys::fs::real_path(path, real) && real != own.summary.file)
        done.headers[real.str().str()] = withoutFileNames(text);
    }
  }

  /// Units that spell a header's path differently still agree on it.
  static std::string withoutFileNames(StringRef text) {
    std::string result;
    for (const StringRef line : llvm::split(text, '\n'))
      if (!line.starts_with("#line "))
        (result += line) += '\n';
    return result;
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

  const Unit &unit;
  const RewriteOptions &options;
  const std::set<std::string> &frozen;
  Rewrite &done;
  const Program *program = nullptr;
  const std::vector<Loop> loops;
  std::vector<Verdict> verdicts;
  LazyTracer origins;
};

void takeBack(Rewrite &done, const std::string &failure) {
  done.result.files.clear();
  done.result.reliesOn.clear();
  done.result.verifierFailure = failure;
  for (auto &[path, text] : done.headers)
    text.clear();
  for (LoopReport &loop : done.result.loops)
    if (!loop.refusal) {
      loop.refusal = {Reason::VerifierFailed,
                      StringRef(failure).split('\n').first.str(),
                      loop.position};
      loop.paths.clear();
    }
}

} // namespace

llvm::Expected<Summary> summariseUnit(const Command &command) {
  Summary summary;
  if (llvm::Error error = parse(command, {}, [&](const Unit &unit) {
        const Effects none;
        EffectAnalysis atBest(unit, [&](const FunctionDecl &callee) {
          return isLibraryFunction(callee) ? nullptr : &none;
        });
        LazyTracer origins(unit);
        const std::vector<Loop> loops = findLoops(unit);
        std::vector<const Loop *> kernels;
        for (const Loop &loop : loops)
          if (!judge(loop, atBest, origins.areDisjoint()).refusal)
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
  std::vector<Word> original;
  std::set<uint64_t> foreignFuncIDs;
  if (llvm::Error error = parse(command, {}, [&](const Unit &unit) {
        UnitRewriter rewriter(unit, options, frozen, done);
        rewriter.run();
        if (done.result.files.empty())
          return;
        original = transcribe(unit);
        foreignFuncIDs = rewriter.foreignFuncIDs();
      }))
    return error;

  if (!done.result.files.empty()) {
    Command withRuntime = command;
    withRuntime.flags.push_back("-idirafter" + options.runtimeIncludes);
    if (llvm::Error error =
            verify(withRuntime, done.result.files, original, foreignFuncIDs))
      takeBack(done, toString(std::move(error)));
  }
  return done;
}

} // namespace ie
