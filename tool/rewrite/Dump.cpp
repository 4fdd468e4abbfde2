#include "rewrite/Dump.h"
#include "Program.h"
#include "Rewrite.h"
#include "executor/Executor.h"
#include "judge/Judge.h"
#include "origins/Tracer.h"
#include "summary/Json.h"
#include "summary/Names.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace ie {
namespace {

class Dumper {
public:
  Dumper(const Unit &unit, const Program *program, raw_ostream &out)
      : unit(unit), out(out), foreign(program),
        effects(unit, foreign.seenFrom(unit)), flows(unit), tracer(flows) {}

  void frontend() {
    out << "types separate accesses: "
        << (unit.hasStrictAliasing ? "yes" : "no") << "\nunknown option: "
        << (unit.unknownOption.empty() ? "none" : unit.unknownOption) << "\n";
    for (const Loop &loop : findLoops(unit))
      if (const auto tokens = tokensOf(unit, *loop.written.directive)) {
        title(loop);
        for (const Token &token : unit.tokens.all().slice(
                 tokens->first, tokens->last - tokens->first + 1))
          out << " "
              << (token.isAnnotation() ? token.getName()
                                       : unit.preprocessor.getSpelling(token));
        out << "\n";
      }
  }

  void loops(StringRef stage) {
    for (const Loop &loop : findLoops(unit)) {
      title(loop);
      if (stage == "verdict" || stage == "edits")
        for (const JudgedLoop &judged :
             judgeEachBody(unit, loop, [&](const Loop &part) {
               return judge(part, effects, areDisjoint);
             }))
          verdict(judged, stage == "edits");
      else
        for (const LoopInstance &instance : loop.instances)
          this->instance(instance, stage);
    }
  }

private:
  void title(const Loop &loop) {
    out << formatv(
        "line {0}: {1} loop\n",
        presumedPosition(unit, loop.written.directive->getBeginLoc()).line,
        loop.form->name);
  }

  std::string shown(const Stmt &code) const {
    return "'" + refusalAt(unit, Reason::NoIrregularAccess, code).expression +
           "'";
  }

  void instance(const LoopInstance &instance, StringRef stage) {
    out << " in ";
    instance.function->getNameForDiagnostic(out, unit.ast.getPrintingPolicy(),
                                            true);
    out << "\n";
    if (stage == "loops")
      return;
    const Body body(instance, accessKinds(), effects, areDisjoint, {});
    if (stage == "effects")
      return callees(body);
    for (const auto &[kind, reader] : llvm::zip(accessKinds(), body.readers))
      if (reader->finds())
        out << "  has a " << kind->name << "\n";
    for (const Frame &frame : llvm::drop_begin(body.frames))
      out << "  enters " << frame.function->getQualifiedNameAsString() << "\n";
    for (const Access &access : body.accesses)
      out << formatv(
          "  {0} {1} of class '{2}' at {3}{4}\n",
          access.writes ? "writes" : "reads", shown(*access.site), access.type,
          access.global.empty()
              ? llvm::join(llvm::map_range(access.places, describe), " or ")
              : access.global,
          body.isPrivate(access.places) ? ", private" : "");
    for (const auto &[what, stmt] :
         {std::pair("synchronises", body.synchronises),
          {"can tell its thread", body.usesThreadIdentity},
          {"calls the unknown", body.callsUnknown}})
      if (stmt)
        out << "  " << what << ": " << shown(*stmt) << "\n";
  }

  static std::string describe(const Place &place) {
    constexpr const char *roots[] = {"a temporary", "", "*this",
                                     "an unknown place"};
    constexpr const char *reaches[] = {"", "the storage of ", "the array of ",
                                       "memory behind "};
    return reaches[int(place.reach)] + (place.root == Place::Root::Variable
                                            ? place.variable->getNameAsString()
                                            : roots[int(place.root)]);
  }

  void callees(const Body &body) {
    std::set<std::string> sorted;
    for (const FunctionDecl *callee : body.callees) {
      const Effects &known = effects.of(*callee);
      std::string text = "  " + callee->getQualifiedNameAsString() +
                         (known.synchronises ? " synchronises" : "") +
                         (known.unknownCallee.empty()
                              ? ""
                              : " is unknown for " + known.unknownCallee) +
                         "\n";
      for (const Touch &touch : known.touches) {
        const std::string parameter =
            touch.parameter == Touch::thisParameter
                ? "this"
                : "parameter " + std::to_string(touch.parameter);
        const std::string roots[] = {"the object of " + parameter, touch.global,
                                     "anywhere", "the array of " + parameter};
        text += formatv("   {0} {1}, of class '{2}'\n",
                        touch.writes ? "writes" : "reads",
                        roots[int(touch.root)], touch.type);
      }
      sorted.insert(text);
    }
    out << llvm::join(sorted, "");
  }

  void verdict(const JudgedLoop &judged, bool showsEdits) {
    const auto &[loop, verdict] = judged;
    if (!loop.condition.empty())
      out << " in " << loop.title << "\n";
    if (const std::optional<Refusal> &refusal = verdict.refusal) {
      out << formatv(" refused as {0}, at line {1}: '{2}'\n",
                     textOf(refusal->reason).name, refusal->position.line,
                     refusal->expression);
      return;
    }
    const Blueprint &blueprint = *verdict.blueprint;
    const LoopPaths paths = {funcIDOf(*loop.written.function)};
    if (showsEdits) {
      for (const Wrap &wrap : editLoop(unit, loop, blueprint, paths))
        out << formatv(" before line {0}:\n{1}\n after it:\n{2}\n",
                       presumedPosition(unit, wrap.range.getBegin()).line,
                       StringRef(wrap.before).rtrim(),
                       StringRef(wrap.after).rtrim());
      return;
    }
    out << " the team "
        << (blueprint.construct->teamMeets ? "meets" : "goes solo")
        << "\n traits: "
        << llvm::join(Executor(unit, loop, blueprint, paths, 0).site.traits,
                      " ")
        << "\n";
    for (const Anchor &array : blueprint.indexArrays)
      out << " index array: " << plainText(unit, array.tokens) << "\n";
    for (const auto &[first, array] : blueprint.invariants.arrays)
      out << " hoisted: " << plainText(unit, array.tokens) << "\n";
    for (const auto &[kind, part] : blueprint.parts)
      part->print(out << " " << kind->name << "\n", unit);
  }

  const Unit &unit;
  raw_ostream &out;
  ForeignEffects foreign;
  EffectAnalysis effects;
  const Flows flows;
  Tracer tracer;
  const AreDisjoint areDisjoint = [this](const FunctionDecl &function,
                                         const Expr &a, const Expr &b) {
    return tracer.areDisjoint(function, a, b);
  };
};

} // namespace

Expected<std::string> dump(StringRef stage, const Command &command,
                           const RewriteOptions &options) {
  if (stage == "summary") {
    Expected<Summary> summary = summariseUnit(command);
    if (!summary)
      return summary.takeError();
    return writeSummary(*summary) + "\n";
  }
  if (stage == "verify") {
    Expected<UnitResult> result = rewriteUnit(command, options);
    if (!result)
      return result.takeError();
    return formatv("{0} edited files pass\ntaken back: {1}\n",
                   result->files.size(),
                   result->verifierFailure.empty() ? "nothing"
                                                   : result->verifierFailure)
        .str();
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  if (llvm::Error error = parse(command, {}, [&](const Unit &unit) {
        Dumper dumper(unit, options.program.get(), out);
        stage == "frontend" ? dumper.frontend() : dumper.loops(stage);
      }))
    return error;
  return text;
}

} // namespace ie
