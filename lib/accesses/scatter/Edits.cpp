// ScatterPart: the text of the updates, and of what they need.

#include "accesses/scatter/Scatter.h"
#include "executor/Executor.h"
#include "llvm/ADT/StringExtras.h"
#include <ie/scatter.h>

using namespace clang;

namespace ie {
namespace {

/// The operators that lead from an update's expression to its element.
std::string toElement(const UpdateEdit &update) {
  if (update.isInAtomicView)
    return "*ie_addressInView";
  if (update.isAtomicObject)
    return update.isPointer ? "*IE_NUMBER_AT" : "*IE_NUMBER_IN";
  return update.isPointer ? "*" : "";
}

struct Speller {
  /// An array whose extent is known is declared once, instead of watched at
  /// each use. That needs a team whose threads can wait for each other.
  Speller(const ScatterPart &part, const Executor &executor)
      : part(part), executor(executor) {
    if (!construct.teamMeets || construct.holdsBarrier || part.lockedRead)
      return;
    for (const WatchEdit &watch : part.scopes[0].watches)
      if (canDeclare(watch) && extents[watch.holder].size() < IE_MOST_EXTENTS)
        extents[watch.holder].insert(declarationOf(watch));
  }

  std::string targetName(size_t number) const {
    return executor.name("target" + Twine(number) + "_");
  }

  /// Only what the loop cannot change may be declared before it.
  bool canDeclare(const WatchEdit &watch) const {
    if (!watch.extent)
      return false;
    const bool isFixed = executor.blueprint.invariants.arrays.count(
                             watch.extent->tokens.first) ||
                         executor.blueprint.invariants.variables.count(
                             executor.plain(watch.extent->tokens));
    return watch.extent->form == Extent::Form::Array ||
           (isFixed &&
            (watch.extent->form == Extent::Form::Vector || construct.bounds));
  }

  bool isDeclared(const WatchEdit &watch) const {
    const auto arrays = extents.find(watch.holder);
    return canDeclare(watch) && arrays != extents.end() &&
           arrays->second.count(declarationOf(watch));
  }

  std::string declarationOf(const WatchEdit &watch) const {
    const auto &[tokens, form, step] = *watch.extent;
    const std::string array = executor.plain(tokens),
                      start = formatv("{0}, {1}", executor.name("lane"),
                                      watch.holder),
                      times =
                          step == 1 ? "" : " * " + std::to_string(step) + "L";
    if (form == Extent::Form::Counted)
      return formatv("IE_DECLARE_ELEMENTS({0}, {1}, {2}{4}, {3}{4});\n", start,
                     array, executor.asCounter(construct.bounds->first),
                     executor.trips(), times);
    return formatv(
        form == Extent::Form::Vector
            ? "ie_declareExtent({0}, ie_elementsOf({1}), ie_bytesIn({1}));\n"
            : "ie_declareExtent({0}, {1}, sizeof {1});\n",
        start, array);
  }

  void addPreview(Copy &copy, const ScatterPart::Edits &scope,
                  const Preview &preview) const {
    std::vector<Copy::Piece> pieces = {preview.isCritical ? "{ " : ""};
    for (const auto &[last, read] : preview.reads)
      pieces.insert(pieces.end(), {"(void)&(", read, "); "});
    for (const size_t key : preview.updates) {
      const UpdateEdit &update = scope.updates.at(key);
      pieces.insert(pieces.end(),
                    {formatv("IE_EXPECT{0}({1}, {2}, ({3}(",
                             update.isComplex ? "_COMPLEX" : "",
                             targetName(update.target),
                             nameOf(update.terms[0].op), toElement(update))
                         .str(),
                     update.element, "))); "});
    }
    pieces.insert(pieces.end(),
                  {preview.opener, preview.isCritical ? " }" : ""});
    copy.replace(preview.opener, std::move(pieces));
  }

  /// Up to the element.
  std::string macroFor(const UpdateEdit &update, Operator op) const {
    const std::string target = targetName(update.target);
    if (part.isLong && !update.row && !update.sumType.empty())
      return formatv("IE_SUM_BY_CALL({0}, {1}, {2}, ", target, update.sumType,
                     op == Operator::Add ? '+' : '-');
    return formatv("{0}{1}, ", generalMacroFor(update, target), nameOf(op));
  }

  std::string generalMacroFor(const UpdateEdit &update,
                              StringRef target) const {
    if (update.isComplex)
      return formatv("IE_UPDATE_COMPLEX({0}, ", target);
    if (update.row)
      return formatv("IE_UPDATE_ROW({0}, {1}, ", target, executor.name("row"));
    if (part.isLong)
      return formatv("IE_UPDATE_BY_CALL({0}, ", target);
    if (update.followers && !part.lockedRead)
      return formatv("IE_UPDATE_LEADING({0}, {1}, {2}, ", target,
                     update.followers->lowest, update.followers->highest);
    if (update.fromLeader && !part.lockedRead)
      return formatv("IE_UPDATE_FOLLOWING({0}, {1}, ", target,
                     *update.fromLeader);
    return formatv("IE_UPDATE({0}, ", target);
  }

  /// True if a row checks all of the watch's elements before it starts.
  bool isCheckedBy(const UpdateEdit &update, const WatchEdit &watch,
                   const ScatterPart::Edits &scope) const {
    return update.row && watch.form == WatchEdit::Form::Object &&
           !isDeclared(watch) &&
           update.row->operands.count(
               {watch.tokens.first, watch.tokens.last}) &&
           llvm::none_of(scope.watches, [&](const WatchEdit &inner) {
             return watch.tokens.first <= inner.tokens.first &&
                    inner.tokens.last < watch.tokens.last;
           });
  }

  void changeUpdate(Copy &copy, const UpdateEdit &update,
                    const ScatterPart::Edits &scope) const {
    const std::string through = toElement(update);
    const Copy::Piece open = through.empty() ? "(" : "(" + through + "(",
                      close = through.empty() ? ")" : "))";
    std::vector<Copy::Piece> pieces;
    const auto add = [&](std::initializer_list<Copy::Piece> more) {
      pieces.insert(pieces.end(), more);
    };
    const auto addOperand = [&](const UpdateEdit::Term &term) {
      add({term.conversion.empty() ? "(" : "((" + term.conversion + ")(",
           term.operand ? Copy::Piece(*term.operand) : "1",
           term.conversion.empty() ? ")" : "))"});
    };
    if (update.terms.size() == 1) {
      add({macroFor(update, update.terms[0].op), open, update.element, close,
           ", "});
      addOperand(update.terms[0]);
      add({")"});
    } else {
      // A later term, or the address, may read what the first term changes.
      add({"do { IE_AUTO " + executor.name("at") + " = &", open, update.element,
           close, "; "});
      std::string updates;
      for (const auto &[number, term] : llvm::enumerate(update.terms)) {
        const std::string value =
            executor.name(formatv("term{0}_", number).str());
        add({"IE_AUTO " + value + " = +"});
        addOperand(term);
        add({"; "});
        updates += formatv("{0}(*{1}), {2}); ", macroFor(update, term.op),
                           executor.name("at"), value);
      }
      add({updates + "} while (0)"});
    }
    if (!update.result.empty()) {
      pieces.insert(pieces.begin(), "do { ");
      add({"; " + update.result + "; } while (0)"});
    }
    add({update.endsInSemicolon ? ";" : ""});
    copy.replace(update.statement, std::move(pieces));
    if (update.row)
      changeRow(copy, update, scope);
  }

  /// The inner loop is spelled twice, so that for a row that is held it has no
  /// branch and no call, and can be vectorised.
  void changeRow(Copy &copy, const UpdateEdit &update,
                 const ScatterPart::Edits &scope) const {
    const UpdateEdit::Row &row = *update.row;
    std::string element = executor.plain(update.element);
    if (const std::string through = toElement(update); !through.empty())
      element = through + "(" + element + ")";
    std::string hold = formatv(
        "{0} = IE_ROW({1}, {2}, ({3}), ({4}) - ({5}));", executor.name("row"),
        targetName(update.target), nameOf(update.terms[0].op), element,
        executor.plain(row.bound), executor.plain(row.counter));
    for (const WatchEdit &watch : scope.watches) {
      if (!isCheckedBy(update, watch, scope))
        continue;
      const std::string arguments =
          targetName(watch.holder) + ", " + executor.name("row");
      hold += formatv(" IE_CHECK_ROW({0}, ({1}), ({2}), ({3}));", arguments,
                      executor.plain(watch.tokens), executor.plain(row.counter),
                      executor.plain(row.bound));
      copy.surround(watch.tokens, "IE_WATCHED_IN_ROW(" + arguments + ", ", ")");
    }
    const std::string start =
        formatv("{{ struct ie_row {0} = {{0, 0}; {{ {1} if ({2}) {{ {3} } } if "
                "(ie_isHeld({0})) {{ ",
                executor.name("row"), executor.plain(row.init),
                executor.plain(row.condition), hold);
    copy.replace(
        row.loop,
        {start, row.loop,
         " } else {\n" +
             lineDirective(unit, unit.tokens[row.loop.first].getLocation()),
         row.loop, " } }"});
  }

  const ScatterPart &part;
  const Executor &executor;
  const Unit &unit = executor.unit;
  const Construct &construct = *executor.blueprint.construct;
  /// By target: the declarations of arrays.
  std::map<unsigned, std::set<std::string>> extents;
};

} // namespace

void ScatterPart::describe(SiteText &site, const Executor &executor) const {
  site.targets = targets.size();
  // Threads that take turns have nothing to gain from an order.
  if (firstIrregular && *firstIrregular < 16 && !lockedRead)
    site.traced = 1U << *firstIrregular;
  site.addTraits({{isReplayable && !lockedRead, "IE_REPLAYABLE"},
                  {lockedRead.has_value(), "IE_LOCKED_READS"},
                  {isFenced, "IE_FENCED"},
                  {seesOriginal, "IE_SEES_ORIGINAL"}});
  // With locked reads, a plan cannot follow its target to another address.
  for (const Target &target : targets)
    if (lockedRead && target.base)
      site.keys.push_back(executor.addressOf(*target.base));
}

std::string ScatterPart::open(const Executor &executor) const {
  const Speller speller(*this, executor);
  std::string text;
  for (const auto &[target, arrays] : speller.extents)
    text += llvm::join(arrays, "");
  for (const auto &[number, target] : llvm::enumerate(targets))
    text += formatv(
        "IE_{4}TARGET({0}, {1}, {2}, {3});\n", speller.targetName(number),
        executor.name("lane"), number,
        target.base ? executor.addressInCopy(*target.base) : "(void *)0",
        target.base && target.base->form == Anchor::Form::Member ? "HIDDEN_"
                                                                 : "");
  return text;
}

Part::Handles ScatterPart::handles(const Executor &executor) const {
  const Speller speller(*this, executor);
  Handles handles = {"ie_target", {}};
  for (size_t number = 0; number < targets.size(); ++number)
    handles.names.push_back(speller.targetName(number));
  return handles;
}

void ScatterPart::change(Copy &copy, size_t number,
                         const Executor &executor) const {
  const Speller speller(*this, executor);
  const Edits &scope = scopes[number];
  executor.addWatches(copy, scope.watches, [&](const WatchEdit &watch) {
    const bool isInRow = llvm::any_of(scope.updates, [&](const auto &update) {
      return speller.isCheckedBy(update.second, watch, scope);
    });
    return isInRow || speller.isDeclared(watch)
               ? ""
               : speller.targetName(watch.holder);
  });
  for (const size_t loop : scope.unrolled)
    copy.surround({loop, loop}, "IE_UNROLLED ", "");
  for (const auto &[first, lock] : scope.locks)
    copy.replace(
        lock.first,
        {"(void)(", lock.second,
         executor.unit.tokens[lock.first.last].is(tok::semi) ? ");" : ")"});
  for (const auto &[first, update] : scope.updates)
    speller.changeUpdate(copy, update, scope);
  for (const auto &[first, preview] : scope.previews)
    if (lockedRead)
      speller.addPreview(copy, scope, preview);
}

void ScatterPart::print(raw_ostream &out, const Unit &unit) const {
  for (const Edits &scope : scopes) {
    for (const auto &[first, update] : scope.updates)
      out << formatv("  {0} to target {1}: {2}{3}\n",
                     nameOf(update.terms[0].op), update.target,
                     plainText(unit, update.element),
                     update.row          ? ", in a row"
                     : update.fromLeader ? ", following"
                                         : "");
    for (const WatchEdit &watch : scope.watches)
      out << formatv("  watch for target {0}: {1}\n", watch.holder,
                     plainText(unit, watch.tokens));
  }
}

} // namespace ie
