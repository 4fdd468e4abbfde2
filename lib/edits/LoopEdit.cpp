#include "edits/LoopEdit.h"
#include "edits/Copy.h"
#include "frontend/Unit.h"
#include "legality/Recipe.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Preprocessor.h"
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
  LoopEditor(const Unit &unit, const Loop &loop, const Recipe &recipe,
             const LoopPaths &paths)
      : unit(unit), loop(loop.written), recipe(recipe), pragma(recipe.pragma),
        paths(paths), scatters(!recipe.targets.empty()),
        position(
            unit.sources().getPresumedLoc(this->loop.directive->getBeginLoc())),
        indent(unit.sources().getExpansionColumnNumber(
                   unit.tokens[pragma.loop.first].getLocation()) -
                   1,
               ' '),
        funcID(formatv("{0:x16}u", paths.funcID)) {
    // A loop that scatters too has a copy of its own for gathers, so that its
    // scatter pays nothing for them.
    gathers = (!scatters ||
               (pragma.shape == Shape::Combined && !recipe.lockedRead)) &&
              llvm::any_of(recipe.sources, [](const Recipe::Source &source) {
                return source.isInEveryInstance;
              });
    chooseExtents();
    id = llvm::xxh3_64bits(
        formatv("{0}:{1}:{2}:{3}:{4}:{5}",
                llvm::sys::path::filename(position.getFilename()),
                position.getLine(), position.getColumn(), paths.funcID,
                recipe.targets.size(), sourceCount())
            .str());
  }

  std::vector<Wrap> edit() {
    std::vector<Wrap> wraps = helperCopies();
    const SourceRange range = *editableRange(unit, *loop.directive);
    if (pragma.shape == Shape::Solo) {
      wraps.push_back(
          {range,
           head() +
               line(formatv("const int {0} = ie_beginSolo({1});", name("copy"),
                            arguments())) +
               openLane(gathers),
           line(formatv("ie_closeLane({0});", name("lane"))) +
               (scatters && !pragma.hasNowait ? "#pragma omp barrier\n" : "") +
               tail()});
      wraps.push_back({*spelledRange(unit, pragma.body),
                       line(formatv("{{ if ({0}) {{", name("copy"))) +
                           copyOf(pragma.body, 1, gathers) + line("} else {"),
                       line("} }")});
      return wraps;
    }

    const std::string begin =
        pragma.shape == Shape::Team
            ? formatv("ie_beginTeam({0})", arguments()).str()
            : formatv("ie_begin({0}, {1})", arguments(),
                      pragma.threads ? "(int)(" + plain(*pragma.threads) + ")"
                                     : "ie_maxThreads()")
                  .str();
    std::string before = head() + line(formatv("if ({0}) {{", begin));
    for (const size_t constant : pragma.outerConstants)
      before +=
          line(formatv("constexpr auto {0} = {1};", constantName(constant),
                       plain({constant, constant})));
    if (scatters && gathers)
      before += line(formatv("if ({0}.copy == 2) {{", name("run"))) +
                executor(2, true) + line("} else {") + executor(1, false) +
                line("}");
    else
      before += executor(1, gathers);
    wraps.push_back({range, before + line("} else {"), line("}") + tail()});
    return wraps;
  }

private:
  /// A name that the user's code does not have.
  std::string name(const llvm::Twine &stem) const {
    std::string candidate =
        ("ie_" + stem + llvm::Twine(position.getLine())).str();
    const IdentifierTable &identifiers = unit.preprocessor.getIdentifierTable();
    while (identifiers.find(candidate) != identifiers.end())
      candidate += 'x';
    return candidate;
  }
  std::string targetName(size_t number) const {
    return name("target" + llvm::Twine(number) + "_");
  }
  std::string sourceName(size_t number) const {
    return name("source" + llvm::Twine(number) + "_");
  }
  std::string helperName(size_t scope) const {
    return formatv("{0}_ie{1}_{2:x-}",
                   plain({recipe.scopes[scope].helper->name,
                          recipe.scopes[scope].helper->name}),
                   scope, id);
  }
  std::string constantName(size_t token) const {
    return name("constant" + llvm::Twine(token - pragma.loop.first) + "_");
  }
  std::string hoistedName(const Anchor &array) const {
    std::string stem;
    for (size_t at = array.tokens.first; at <= array.tokens.last; ++at)
      if (const IdentifierInfo *word = unit.tokens[at].getIdentifierInfo())
        stem += word->getName().str() + std::to_string(word->getLength()) + "_";
    return name(stem);
  }
  size_t sourceCount() const { return gathers ? recipe.sources.size() : 0; }

  std::string line(const llvm::Twine &text) const {
    return indent + text.str() + "\n";
  }

  /// The user's tokens on one line, as a pragma or an argument needs them.
  std::string plain(TokenRange tokens) const {
    std::string text = Copy(unit).spell(tokens);
    if (StringRef(text).find_first_of("\n\r") == StringRef::npos)
      return text;
    text.clear();
    for (size_t at = tokens.first; at <= tokens.last; ++at)
      text += (at == tokens.first ? "" : " ") +
              unit.preprocessor.getSpelling(unit.tokens[at]);
    return text;
  }

  std::string addressOf(const Anchor &anchor) const {
    const std::string text = plain(anchor.tokens);
    return anchor.form == Anchor::Form::Pointer ? text
           : anchor.form == Anchor::Form::Container
               ? text + ".data()"
               : "__builtin_addressof(" + text + ")";
  }

  /// An array whose extent is known is declared once, instead of watched at
  /// each use. That needs a team whose threads can wait for each other.
  void chooseExtents() {
    constexpr size_t mostExtents = 8; // IE_MOST_EXTENTS
    if (pragma.shape == Shape::Solo || pragma.holdsBarrier || recipe.lockedRead)
      return;
    for (const WatchEdit &watch : recipe.scopes[0].watches)
      if (watch.extent && extents[watch.holder].size() < mostExtents &&
          (watch.extent->form != Anchor::Form::Container ||
           recipe.invariants.arrays.count(watch.extent->tokens.first)))
        extents[watch.holder].emplace(plain(watch.extent->tokens),
                                      watch.extent->form);
  }

  bool isDeclared(const WatchEdit &watch) const {
    const auto arrays = extents.find(watch.holder);
    return watch.extent && arrays != extents.end() &&
           arrays->second.count(plain(watch.extent->tokens)) &&
           (watch.extent->form != Anchor::Form::Container ||
            recipe.invariants.arrays.count(watch.extent->tokens.first));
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
             {gathers && llvm::any_of(
                             recipe.sources,
                             [](const auto &source) { return source.mayCopy; }),
              "IE_COPIES"}})
      if (holds)
        names.push_back(trait);
    return names.empty() ? "0" : llvm::join(names, " | ");
  }

  std::string head() const {
    return line("{") +
           line(formatv("static const struct ie_site {0} = {{{1}, {2:x16}u,",
                        name("site"), funcID, id)) +
           line(formatv(
               "    __FILE__, {0}, {1},",
               cStringLiteral(loop.function->getQualifiedNameAsString()),
               position.getLine())) +
           line(formatv("    {0}, {1}, {2}};", traits(), recipe.targets.size(),
                        sourceCount())) +
           line(formatv("struct ie_run {0};", name("run")));
  }
  std::string tail() const {
    return line(formatv("ie_end(&{0});", name("run"))) + line("}");
  }

  std::string arguments() const {
    std::string valid = "ie_isCallPathValid(" + funcID + ")", trips = "0",
                key = "0";
    for (const auto &[array, length] : pragma.reducedArrays)
      valid += length
                   ? formatv(" | ie_overflows((ie_size)({0}) * sizeof {1}[0])",
                             plain(*length), plain(array))
                         .str()
                   : formatv(" | ie_overflows(sizeof {0})", plain(array)).str();
    if (pragma.bounds)
      trips = formatv("IE_TRIPS(({0}), ({1})){2}", plain(pragma.bounds->first),
                      plain(pragma.bounds->bound),
                      pragma.bounds->includesBound ? " + 1" : "");
    for (const Anchor &array : recipe.indexArrays)
      key = formatv("ie_mix({0}, {1})", key, addressOf(array));
    // With locked reads, a plan cannot follow its target to another address.
    for (const Recipe::Target &target : recipe.targets)
      if (recipe.lockedRead && target.base)
        key = formatv("ie_mix({0}, {1})", key, addressOf(*target.base));
    return formatv("&{0}, &{1}, {2},\n{3}    ie_patternOf({4}, {5})",
                   name("run"), name("site"), valid, indent, trips, key);
  }

  std::string openLane(bool withGathers) const {
    std::string text =
        line(formatv("struct ie_lane *const {0} = ie_openLane(&{1});",
                     name("lane"), name("run")));
    for (const auto &[target, arrays] : extents)
      for (const auto &[array, form] : arrays)
        text +=
            line(formatv(form == Anchor::Form::Container
                             ? "ie_declareExtent({0}, {1}, {2}.data(), "
                               "{2}.size() * sizeof {2}[0]);"
                             : "ie_declareExtent({0}, {1}, {2}, sizeof {2});",
                         name("lane"), target, array));
    for (const auto &[number, target] : llvm::enumerate(recipe.targets))
      text += line(formatv(
          "IE_TARGET({0}, {1}, {2}, {3});", targetName(number), name("lane"),
          number, target.base ? addressOf(*target.base) : "(void *)0"));
    for (size_t number = 0; withGathers && number < recipe.sources.size();
         ++number)
      text += line(formatv("IE_SOURCE({0}, {1}, {2}, {3});", sourceName(number),
                           name("lane"), number,
                           int(recipe.sources[number].mayCopy)));
    std::set<std::string> declared;
    for (const auto &[first, array] : recipe.invariants.arrays)
      if (declared.insert(hoistedName(array)).second)
        text += line(formatv("IE_HOISTED {0} = {1};", hoistedName(array),
                             addressOf(array)));
    return text;
  }

  std::string schedule(bool withGathers) const {
    const std::string chunk = pragma.chunk ? plain(*pragma.chunk) : "";
    if (withGathers ? isRemappable() : mayWidenChunks())
      return formatv(" schedule(static, ie_chunk({0}, {1}))", name("lane"),
                     chunk.empty() ? "0" : chunk);
    // Deterministic mode needs the chunks handed out in order.
    if (scatters && isDynamic() && pragma.schedule != Pragma::Schedule::Other)
      return formatv(" schedule(monotonic: {0}{1})",
                     pragma.schedule == Pragma::Schedule::Dynamic ? "dynamic"
                                                                  : "guided",
                     chunk.empty() ? "" : ", " + chunk);
    return pragma.scheduleClause ? " " + plain(*pragma.scheduleClause) : "";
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
      (isRegions ? region : worksharing) += " " + plain(clause.tokens);
    }
    if (!recipe.invariants.variables.empty())
      region += " firstprivate(" +
                llvm::join(recipe.invariants.variables, ", ") + ")";
    for (const Pragma::Reduction &reduction : pragma.reductions)
      region += formatv(" reduction({0} {1})", plain(reduction.modifiers),
                        llvm::join(llvm::map_range(reduction.items,
                                                   [&](TokenRange item) {
                                                     return plain(item);
                                                   }),
                                   ", "));
    return (isCombined ? region + "\n" : "") + line("{") +
           openLane(withGathers) + worksharing + schedule(withGathers) +
           " nowait\n" + copyOf(pragma.loop, copy, withGathers) +
           line(formatv("ie_closeLane({0});", name("lane"))) + line("}");
  }

  std::string placed(TokenRange tokens, const std::string &text) const {
    const SourceLocation begin =
        unit.sources().getExpansionLoc(unit.tokens[tokens.first].getLocation());
    return lineDirective(unit, begin) +
           std::string(unit.sources().getExpansionColumnNumber(begin) - 1,
                       ' ') +
           text + "\n";
  }

  std::string copyOf(TokenRange tokens, unsigned number,
                     bool withGathers) const {
    Copy copy(unit);
    for (const auto &[first, array] : recipe.invariants.arrays)
      copy.replace(array.tokens, {hoistedName(array)});
    changeScope(copy, 0, withGathers);
    for (const size_t constant : pragma.outerConstants)
      copy.replace({constant, constant}, {constantName(constant)});
    for (const size_t label : recipe.scopes[0].labels)
      copy.replace({label, label},
                   {name(unit.preprocessor.getSpelling(unit.tokens[label]) +
                         llvm::Twine(number) + "_")});
    return placed(tokens, copy.spell(tokens));
  }

  /// Inner changes come first.
  void changeScope(Copy &copy, size_t number, bool withGathers) const {
    const Scope &scope = recipe.scopes[number];
    changeCalls(copy, number);
    changeWatches(copy, scope, withGathers);
    for (size_t source = 0; withGathers && source < recipe.sources.size();
         ++source)
      if (recipe.sources[source].isInEveryInstance)
        copy.surround(recipe.sources[source].load,
                      "IE_LOAD(" + sourceName(source) + ", ", ")");
    for (const auto &[first, tokens] : scope.dropped)
      copy.replace(tokens, {});
    for (const auto &[first, lock] : scope.locks)
      copy.replace(lock.first, {"(void)(", lock.second, ")"});
    for (const auto &[first, update] : scope.updates)
      changeUpdate(copy, update);
    for (const auto &[first, preview] : scope.previews)
      if (recipe.lockedRead)
        addPreview(copy, scope, preview);
  }

  void addPreview(Copy &copy, const Scope &scope,
                  const Preview &preview) const {
    std::vector<Copy::Piece> pieces = {preview.isCritical ? "{ " : ""};
    for (const auto &[last, read] : preview.reads)
      pieces.insert(pieces.end(), {"(void)&(", read, "); "});
    for (const size_t key : preview.updates) {
      const UpdateEdit &update = scope.updates.at(key);
      pieces.insert(pieces.end(), {formatv("IE_EXPECT{0}({1}, {2}, ({3}(",
                                           update.isComplex ? "_COMPLEX" : "",
                                           targetName(update.target),
                                           nameOf(update.terms[0].first),
                                           update.isPointer ? "*" : "")
                                       .str(),
                                   update.element, "))); "});
    }
    pieces.insert(pieces.end(),
                  {preview.opener, preview.isCritical ? " }" : ""});
    copy.replace(preview.opener, std::move(pieces));
  }

  std::string targetList(StringRef prefix) const {
    std::string text;
    for (size_t number = 0; number < recipe.targets.size(); ++number)
      text += (number ? ", " : "") + prefix.str() + targetName(number);
    return text;
  }

  void changeCalls(Copy &copy, size_t caller) const {
    for (const auto &[number, scope] : llvm::enumerate(recipe.scopes)) {
      if (!scope.helper || scope.helper->caller != caller)
        continue;
      const size_t open = scope.helper->callOpen;
      copy.replace({scope.helper->callName, scope.helper->callName},
                   {helperName(number)});
      copy.replace({open, open},
                   {"(" + targetList("") +
                    (unit.tokens[open + 1].is(tok::r_paren) ? "" : ", ")});
    }
  }

  void changeWatches(Copy &copy, const Scope &scope, bool withGathers) const {
    std::map<size_t, std::pair<const WatchEdit *, std::string>> rangeElements;
    for (const WatchEdit &watch : scope.watches) {
      if (watch.isSource
              ? !(withGathers && recipe.sources[watch.holder].mayCopy)
              : isDeclared(watch))
        continue;
      const std::string holder =
          watch.isSource ? sourceName(watch.holder) : targetName(watch.holder);
      const std::string open = "IE_WATCHED(" + holder + ", ";
      switch (watch.form) {
      case WatchEdit::Form::Object:
        copy.surround(watch.tokens, open, ")");
        break;
      case WatchEdit::Form::Container:
        copy.surround(watch.tokens, "ie_watchedElements(" + holder + ", ", ")");
        break;
      case WatchEdit::Form::Pointer:
        copy.surround(watch.tokens, "(&" + open + "*(", ")))");
        break;
      case WatchEdit::Form::Call:
        copy.surround(watch.tokens, "((void)&" + open + watch.name + "), ",
                      ")");
        break;
      case WatchEdit::Form::RangeElement:
        rangeElements[watch.tokens.first].first = &watch;
        rangeElements[watch.tokens.first].second +=
            "(void)&" + open + name("element") + "); ";
      }
    }
    for (const auto &[first, element] : rangeElements) {
      const WatchEdit &watch = *element.first;
      copy.replace(
          {watch.tokens.first, watch.body.last},
          {"auto &&" + name("element") + " ",
           TokenRange{watch.tokens.last + 1, watch.body.first - 1},
           " { " + element.second + plain(watch.tokens) + " = " +
               name("element") + ";\n" +
               lineDirective(unit, unit.tokens[watch.body.first].getLocation()),
           watch.body, " }"});
    }
  }

  void changeUpdate(Copy &copy, const UpdateEdit &update) const {
    const std::string target = targetName(update.target), row = name("row");
    const std::string macro = update.isComplex ? "IE_UPDATE_COMPLEX("
                              : update.row     ? "IE_UPDATE_ROW("
                                               : "IE_UPDATE(";
    const bool isSequence = update.terms.size() > 1;
    std::vector<Copy::Piece> pieces = {isSequence ? "do { " : ""};
    for (const auto &[op, operand] : update.terms)
      pieces.insert(
          pieces.end(),
          {macro + target + ", " + (update.row ? row + ", " : "") +
               nameOf(op).str() + (update.isPointer ? ", (*(" : ", ("),
           update.element, update.isPointer ? ")), (" : "), (",
           operand ? Copy::Piece(*operand) : "1", isSequence ? ")); " : "))"});
    pieces.emplace_back(std::string(isSequence ? "} while (0)" : "") +
                        (update.endsInSemicolon ? ";" : ""));
    copy.replace(update.statement, std::move(pieces));
    if (update.row)
      copy.surround(
          update.row->loop,
          formatv("{{ struct ie_row {0} = {{0, 0}; {{ {1} if ({2}) {0} = "
                  "IE_ROW({3}, "
                  "{4}, ({5}), ({6}) - ({7})); } ",
                  row, plain(update.row->init), plain(update.row->condition),
                  target, nameOf(update.terms[0].first), plain(update.element),
                  plain(update.row->bound), plain(update.row->counter)),
          " }");
  }

  /// Each copy follows its helper. Those that others call must come first.
  std::vector<Wrap> helperCopies() const {
    std::vector<Wrap> wraps;
    for (const auto &[number, scope] : llvm::enumerate(recipe.scopes)) {
      if (!scope.helper)
        continue;
      const Scope::Helper &helper = *scope.helper;
      Copy copy(unit);
      changeScope(copy, number, false);
      const bool saysVoid = unit.tokens[helper.open + 1].is(tok::kw_void) &&
                            unit.tokens[helper.open + 2].is(tok::r_paren);
      const bool hasParameters =
          !saysVoid && unit.tokens[helper.open + 1].isNot(tok::r_paren);
      copy.replace({helper.name, helper.open + (saysVoid ? 1 : 0)},
                   {helperName(number) + "(" +
                    targetList("IE_TARGET_PARAMETER ") +
                    (hasParameters ? ", " : "")});
      wraps.push_back(
          {*spelledRange(unit, helper.definition), "",
           placed(helper.definition, (helper.needsStatic ? "IE_HELPER " : "") +
                                         copy.spell(helper.definition))});
    }
    return wraps;
  }

  const Unit &unit;
  const LoopInstance &loop;
  const Recipe &recipe;
  const Pragma &pragma;
  const LoopPaths &paths;
  const bool scatters;
  bool gathers;
  const PresumedLoc position;
  const std::string indent, funcID;
  uint64_t id;
  /// By target: the arrays to declare.
  std::map<unsigned, std::map<std::string, Anchor::Form>> extents;
};

} // namespace

std::vector<Wrap> editLoop(const Unit &unit, const Loop &loop,
                           const Recipe &recipe, const LoopPaths &paths) {
  return LoopEditor(unit, loop, recipe, paths).edit();
}

} // namespace ie
