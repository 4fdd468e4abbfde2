#include "edits/LoopEdit.h"
#include "edits/Copier.h"
#include "frontend/Unit.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using llvm::formatv;

namespace ie {
namespace {

class LoopEditor {
public:
  LoopEditor(const Unit &unit, const LoopInstance &loop, const Recipe &recipe,
             const LoopPaths &paths, uint64_t id)
      : unit(unit), loop(loop), recipe(recipe), pragma(recipe.pragma),
        paths(paths), id(id) {}

  std::vector<Wrap> edit() {
    std::vector<Wrap> wraps = copier.helperCopies();
    const SourceRange range = *editableRange(unit, *loop.directive);
    if (pragma.shape == Shape::Solo) {
      wraps.push_back(
          {range,
           head() +
               line(formatv("const int {0} = ie_beginSolo({1});",
                            copier.name("copy"), arguments())) +
               openLane(gathers),
           line(formatv("ie_closeLane({0});", copier.name("lane"))) +
               (scatters && !pragma.hasNowait ? "#pragma omp barrier\n" : "") +
               tail()});
      if (pragma.flushesFirst) {
        const SourceLocation last = Lexer::getLocForEndOfToken(
            unit.sources()
                .getExpansionRange(
                    unit.tokens[pragma.loop.first - 2].getLocation())
                .getEnd(),
            0, unit.sources(), unit.ast.getLangOpts());
        wraps.push_back({{last, last}, " nowait", "", /*isInline=*/true});
      }
      wraps.push_back({*spelledRange(unit, pragma.body),
                       line(formatv("{{ if ({0}) {{", copier.name("copy"))) +
                           copier.copyOf(pragma.body, 1, gathers) +
                           line("} else {"),
                       line("} }")});
      return wraps;
    }

    const std::string begin =
        pragma.shape == Shape::Team
            ? formatv("ie_beginTeam({0})", arguments()).str()
            : formatv("ie_begin({0}, {1})", arguments(), teamSize()).str();
    std::string before = head() + line(formatv("if ({0}) {{", begin));
    for (const size_t constant : pragma.outerConstants)
      before += line(formatv("constexpr auto {0} = {1};",
                             copier.constantName(constant),
                             copier.plain({constant, constant})));
    if (scatters && gathers)
      before +=
          line(formatv("if (ie_copyOf(&{0}) == 2) {{", copier.name("run"))) +
          executor(2, true) + line("} else {") + executor(1, false) + line("}");
    else
      before += executor(1, gathers);
    wraps.push_back({range, before + line("} else {"), line("}") + tail()});
    return wraps;
  }

private:
  size_t sourceCount() const { return gathers ? recipe.sources.size() : 0; }

  std::string line(const llvm::Twine &text) const {
    return indent + text.str() + "\n";
  }

  std::string addressOf(const Anchor &anchor) const {
    const std::string text = copier.plain(anchor.tokens);
    return anchor.form == Anchor::Form::Pointer ? text
           : anchor.form == Anchor::Form::Container
               ? "ie_elementsOf(" + text + ")"
               : "__builtin_addressof(" + text + ")";
  }

  /// Spelled as the copy spells it, so that compilers see one value.
  std::string baseOf(const Recipe::Target &target) const {
    if (!target.base)
      return "(void *)0";
    const auto &hoisted = recipe.invariants.arrays;
    const auto array = hoisted.find(target.base->tokens.first);
    return array != hoisted.end() &&
                   array->second.tokens.last == target.base->tokens.last
               ? copier.hoistedName(array->second)
               : addressOf(*target.base);
  }

  bool isDynamic() const {
    return pragma.schedule >= Pragma::Schedule::Dynamic;
  }

  /// True if the gathering copy may give iterations to other threads.
  bool isRemappable() const {
    const bool anyMappingIsLegal =
        pragma.schedule == Pragma::Schedule::Dynamic ||
        pragma.schedule == Pragma::Schedule::Guided;
    return gathers && pragma.shape == Shape::Combined && pragma.bounds &&
           (scatters || !recipe.mayWait) &&
           (anyMappingIsLegal ||
            (pragma.schedule == Pragma::Schedule::Default &&
             pragma.isStateless && !recipe.mindsThread));
  }

  /// True if deterministic mode may widen the chunks of a static schedule.
  bool mayWidenChunks() const {
    return scatters && pragma.schedule == Pragma::Schedule::Static &&
           pragma.chunk && pragma.bounds && pragma.shape == Shape::Combined &&
           pragma.isStateless && !recipe.mindsThread;
  }

  std::string traits() const {
    const bool isOrderable = pragma.schedule != Pragma::Schedule::Other &&
                             !pragma.holdsBarrier &&
                             (isDynamic() || !pragma.chunk || mayWidenChunks());
    std::vector<StringRef> names;
    for (const auto &[holds, trait] :
         std::initializer_list<std::pair<bool, StringRef>>{
             {paths.hasOwnOuterLoop, "IE_OWN_OUTER_LOOP"},
             {paths.hasOwnInvalidStructure, "IE_NEVER_VALID"},
             {paths.promotable, "IE_PROMOTABLE"},
             {isDynamic(), "IE_DYNAMIC"},
             {isRemappable(), "IE_REMAPPABLE"},
             {scatters && isOrderable, "IE_ORDERABLE"},
             {scatters && recipe.isReplayable && !recipe.lockedRead,
              "IE_REPLAYABLE"},
             {recipe.lockedRead.has_value(), "IE_LOCKED_READS"},
             {scatters && pragma.holdsBarrier, "IE_HOLDS_BARRIER"},
             {!pragma.reducedArrays.empty(), "IE_REDUCTION"},
             {pragma.hasNowait, "IE_NOWAIT"},
             {recipe.isFenced, "IE_FENCED"},
             {recipe.seesOriginal, "IE_SEES_ORIGINAL"},
             {mayWidenChunks(), "IE_WIDENS_CHUNKS"},
             {gathers && llvm::any_of(
                             recipe.sources,
                             [](const auto &source) { return source.mayCopy; }),
              "IE_COPIES"}})
      if (holds)
        names.push_back(trait);
    llvm::sort(names);
    return names.empty() ? "0" : llvm::join(names, " | ");
  }

  std::string siteName() const {
    return copier.name(formatv("site{0:x-}_", id).str());
  }

  /// The site is not constant, so that no compiler merges two instances' sites.
  std::string head() const {
    return line("{") +
           line(formatv("static struct ie_site {0} = {{{1}, {2:x16}u,",
                        siteName(), funcID, id)) +
           line(formatv(
               "    __FILE__, {0}, {1},",
               cStringLiteral(loop.function->getQualifiedNameAsString()),
               position.getLine())) +
           line(formatv("    {0}, {1}, {2}};", traits(), recipe.targets.size(),
                        sourceCount())) +
           line(formatv("struct ie_run {0};", copier.name("run")));
  }
  std::string tail() const {
    return line(formatv("ie_end(&{0});", copier.name("run"))) + line("}");
  }

  std::string asCounter(TokenRange bound) const {
    return formatv("({0})({1})", pragma.bounds->type, copier.plain(bound));
  }

  std::string teamSize() const {
    const std::string threads =
        pragma.threads ? "(int)(" + copier.plain(*pragma.threads) + ")"
                       : "ie_maxThreads()";
    return pragma.condition ? formatv("({0}) ? {1} : 1",
                                      copier.plain(*pragma.condition), threads)
                                  .str()
                            : threads;
  }

  std::string trips() const {
    if (!pragma.bounds)
      return "0";
    return formatv("IE_TRIPS({0}, {1}){2}", asCounter(pragma.bounds->first),
                   asCounter(pragma.bounds->bound),
                   pragma.bounds->includesBound ? " + 1" : "");
  }

  std::string declaration(unsigned target, StringRef array,
                          Extent::Form form) const {
    const std::string start = formatv("{0}, {1}", copier.name("lane"), target);
    if (form == Extent::Form::Counted)
      return formatv("IE_DECLARE_ELEMENTS({0}, {1}, {2}, {3});", start, array,
                     asCounter(pragma.bounds->first), trips());
    return formatv(
        form == Extent::Form::Vector
            ? "ie_declareExtent({0}, ie_elementsOf({1}), ie_bytesIn({1}));"
            : "ie_declareExtent({0}, {1}, sizeof {1});",
        start, array);
  }

  std::string arguments() const {
    std::string valid = "ie_isCallPathValid(" + funcID + ")", key = "0";
    for (const auto &[array, length] : pragma.reducedArrays)
      valid += length
                   ? formatv(" | ie_overflows((ie_size)({0}) * sizeof {1}[0])",
                             copier.plain(*length), copier.plain(array))
                         .str()
                   : formatv(" | ie_overflows(sizeof {0})", copier.plain(array))
                         .str();
    if (pragma.isBound)
      valid += " | IE_IS_BOUND";
    if (isRemappable())
      valid +=
          formatv(" | ie_chunksOverflow({0}, {1}, {2})", trips(),
                  pragma.chunk ? copier.plain(*pragma.chunk) : "0", teamSize());
    for (const Anchor &array : recipe.indexArrays)
      key = formatv("ie_mix({0}, {1})", key, addressOf(array));
    // With locked reads, a plan cannot follow its target to another address.
    for (const Recipe::Target &target : recipe.targets)
      if (recipe.lockedRead && target.base)
        key = formatv("ie_mix({0}, {1})", key, addressOf(*target.base));
    return formatv("&{0}, &{1}, {2},\n{3}    ie_patternOf({4}, {5})",
                   copier.name("run"), siteName(), valid, indent, trips(), key);
  }

  std::string openLane(bool withGathers) const {
    std::string text =
        line(formatv("struct ie_lane *const {0} = ie_openLane(&{1});",
                     copier.name("lane"), copier.name("run")));
    std::set<std::string> declared;
    for (const auto &[first, array] : recipe.invariants.arrays)
      if (declared.insert(copier.hoistedName(array)).second)
        text += line(formatv("IE_HOISTED {0} = {1};", copier.hoistedName(array),
                             addressOf(array)));
    for (const auto &[target, arrays] : copier.extents)
      for (const auto &[array, form] : arrays)
        text += line(declaration(target, array, form));
    for (const auto &[number, target] : llvm::enumerate(recipe.targets))
      text += line(formatv("IE_TARGET({0}, {1}, {2}, {3});",
                           copier.targetName(number), copier.name("lane"),
                           number, baseOf(target)));
    for (size_t number = 0; withGathers && number < recipe.sources.size();
         ++number)
      text += line(formatv("IE_SOURCE({0}, {1}, {2}, {3});",
                           copier.sourceName(number), copier.name("lane"),
                           number, int(recipe.sources[number].mayCopy)));
    return text;
  }

  std::string schedule(bool withGathers) const {
    const std::string chunk = pragma.chunk ? copier.plain(*pragma.chunk) : "";
    if (withGathers ? isRemappable() : mayWidenChunks())
      return formatv(" schedule(static, ie_chunk({0}, {1}))",
                     copier.name("lane"), chunk.empty() ? "0" : chunk);
    // Deterministic mode needs the chunks handed out in order.
    if (scatters && isDynamic() && pragma.schedule != Pragma::Schedule::Other)
      return formatv(" schedule(monotonic: {0}{1})",
                     pragma.schedule == Pragma::Schedule::Dynamic ? "dynamic"
                                                                  : "guided",
                     chunk.empty() ? "" : ", " + chunk);
    return pragma.scheduleClause ? " " + copier.plain(*pragma.scheduleClause)
                                 : "";
  }

  /// A combined construct is split, so that each thread can open and close its
  /// lane. Reductions go to the region: they may wait for the team.
  std::string executor(unsigned copy, bool withGathers) const {
    const bool isCombined = pragma.shape == Shape::Combined;
    std::string region = "#pragma omp parallel",
                worksharing = "#pragma omp for";
    for (const Clause &clause : pragma.clauses) {
      const bool isRegions =
          llvm::is_contained<std::initializer_list<StringRef>>(
              {"if", "num_threads", "proc_bind", "copyin"}, clause.name);
      (isRegions ? region : worksharing) += " " + copier.plain(clause.tokens);
    }
    if (!recipe.invariants.variables.empty())
      region += " firstprivate(" +
                llvm::join(recipe.invariants.variables, ", ") + ")";
    for (const Pragma::Reduction &reduction : pragma.reductions)
      region +=
          formatv(" reduction({0} {1})", copier.plain(reduction.modifiers),
                  llvm::join(llvm::map_range(reduction.items,
                                             [&](TokenRange item) {
                                               return copier.plain(item);
                                             }),
                             ", "));
    return (isCombined ? region + "\n" : "") + line("{") +
           openLane(withGathers) + worksharing + schedule(withGathers) +
           " nowait\n" + copier.copyOf(pragma.loop, copy, withGathers) +
           line(formatv("ie_closeLane({0});", copier.name("lane"))) + line("}");
  }

  const Unit &unit;
  const LoopInstance &loop;
  const Recipe &recipe;
  const Pragma &pragma;
  const LoopPaths &paths;
  const uint64_t id;
  const bool scatters = !recipe.targets.empty();
  /// A loop that scatters too has a copy of its own for gathers, so that its
  /// scatter pays nothing for them.
  const bool gathers =
      (!scatters || (pragma.shape == Shape::Combined && !recipe.lockedRead)) &&
      llvm::any_of(recipe.sources, [](const Recipe::Source &source) {
        return source.isInEveryInstance;
      });
  const PresumedLoc position =
      unit.sources().getPresumedLoc(loop.directive->getBeginLoc());
  const std::string indent =
      std::string(unit.sources().getExpansionColumnNumber(
                      unit.tokens[pragma.loop.first].getLocation()) -
                      1,
                  ' ');
  const std::string funcID = formatv("{0:x16}u", paths.funcID);
  const Copier copier{unit, recipe, position.getLine(), id};
};

} // namespace

std::vector<Wrap> editLoop(const Unit &unit, const Loop &loop,
                           const Recipe &recipe, const LoopPaths &paths) {
  // The linker merges a site, or an inline copy of a helper, with any other of
  // its name. So the id in those names stands for all that this unit emits.
  const PresumedLoc at =
      unit.sources().getPresumedLoc(loop.written.directive->getBeginLoc());
  std::string text = formatv(
      "{0}:{1}", llvm::sys::path::filename(at.getFilename()), at.getColumn());
  for (const Wrap &wrap :
       LoopEditor(unit, loop.written, recipe, paths, 0).edit())
    text += withoutFileNames(wrap.before + wrap.after);
  return LoopEditor(unit, loop.written, recipe, paths, llvm::xxh3_64bits(text))
      .edit();
}

} // namespace ie
