#include "edits/Copier.h"
#include "frontend/Unit.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FormatVariadic.h"

#include <ie/scatter.h>

using namespace clang;
using llvm::formatv;

namespace ie {
Copier::Copier(const Unit &unit, const Recipe &recipe, unsigned line,
               uint64_t id)
    : unit(unit), recipe(recipe), pragma(recipe.pragma), line(line), id(id) {
  chooseExtents();
}

std::string Copier::name(const llvm::Twine &stem) const {
  std::string candidate = ("ie_" + stem + llvm::Twine(line)).str();
  const IdentifierTable &identifiers = unit.preprocessor.getIdentifierTable();
  while (identifiers.find(candidate) != identifiers.end())
    candidate += 'x';
  return candidate;
}

std::string Copier::targetName(size_t number) const {
  return name("target" + llvm::Twine(number) + "_");
}

std::string Copier::sourceName(size_t number) const {
  return name("source" + llvm::Twine(number) + "_");
}

std::string Copier::helperName(size_t scope) const {
  return formatv("{0}_ie{1}_{2:x-}",
                 plain({recipe.scopes[scope].helper->name,
                        recipe.scopes[scope].helper->name}),
                 scope, id);
}

std::string Copier::constantName(size_t token) const {
  return name("constant" + llvm::Twine(token - pragma.loop.first) + "_");
}

std::string Copier::hoistedName(const Anchor &array) const {
  // Nothing in the loop hides a name, so one spelling is one array.
  const std::string text = plain(array.tokens);
  const auto first =
      llvm::find_if(recipe.invariants.arrays, [&](const auto &other) {
        return plain(other.second.tokens) == text;
      });
  const IdentifierInfo *word =
      unit.tokens[array.tokens.last].getIdentifierInfo();
  return name(
      (word ? word->getName() : "array") + "_" +
      llvm::Twine(std::distance(recipe.invariants.arrays.begin(), first)) +
      "_");
}

std::string Copier::plain(TokenRange tokens) const {
  std::string text = Copy(unit).spell(tokens);
  if (StringRef(text).find_first_of("\n\r") == StringRef::npos)
    return text;
  text.clear();
  for (size_t at = tokens.first; at <= tokens.last; ++at)
    text += (at == tokens.first ? "" : " ") +
            unit.preprocessor.getSpelling(unit.tokens[at]);
  return text;
}

void Copier::chooseExtents() {
  if (pragma.shape == Shape::Solo || pragma.holdsBarrier || recipe.lockedRead)
    return;
  for (const WatchEdit &watch : recipe.scopes[0].watches)
    if (canDeclare(watch) && extents[watch.holder].size() < IE_MOST_EXTENTS)
      extents[watch.holder].emplace(plain(watch.extent->tokens),
                                    watch.extent->form);
}

/// Only what the loop cannot change may be declared before it.
bool Copier::canDeclare(const WatchEdit &watch) const {
  if (!watch.extent)
    return false;
  const bool isFixed =
      recipe.invariants.arrays.count(watch.extent->tokens.first) ||
      recipe.invariants.variables.count(plain(watch.extent->tokens));
  return watch.extent->form == Extent::Form::Array ||
         (isFixed &&
          (watch.extent->form == Extent::Form::Vector || pragma.bounds));
}

bool Copier::isDeclared(const WatchEdit &watch) const {
  const auto arrays = extents.find(watch.holder);
  return canDeclare(watch) && arrays != extents.end() &&
         arrays->second.count(plain(watch.extent->tokens));
}

std::string Copier::placed(TokenRange tokens, const std::string &text) const {
  const SourceLocation begin =
      unit.sources().getExpansionLoc(unit.tokens[tokens.first].getLocation());
  return lineDirective(unit, begin) +
         std::string(unit.sources().getExpansionColumnNumber(begin) - 1, ' ') +
         text + "\n";
}

std::string Copier::copyOf(TokenRange tokens, unsigned number,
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

void Copier::changeScope(Copy &copy, size_t number, bool withGathers) const {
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

void Copier::addPreview(Copy &copy, const Scope &scope,
                        const Preview &preview) const {
  std::vector<Copy::Piece> pieces = {preview.isCritical ? "{ " : ""};
  for (const auto &[last, read] : preview.reads)
    pieces.insert(pieces.end(), {"(void)&(", read, "); "});
  for (const size_t key : preview.updates) {
    const UpdateEdit &update = scope.updates.at(key);
    pieces.insert(
        pieces.end(),
        {formatv("IE_EXPECT{0}({1}, {2}, ({3}(",
                 update.isComplex ? "_COMPLEX" : "", targetName(update.target),
                 nameOf(update.terms[0].op), update.isPointer ? "*" : "")
             .str(),
         update.element, "))); "});
  }
  pieces.insert(pieces.end(), {preview.opener, preview.isCritical ? " }" : ""});
  copy.replace(preview.opener, std::move(pieces));
}

std::string Copier::targetList(StringRef prefix) const {
  std::string text;
  for (size_t number = 0; number < recipe.targets.size(); ++number)
    text += (number ? ", " : "") + prefix.str() + targetName(number);
  return text;
}

void Copier::changeCalls(Copy &copy, size_t caller) const {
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

void Copier::changeWatches(Copy &copy, const Scope &scope,
                           bool withGathers) const {
  // C would load an lvalue that is cast to void, and C++ may overload `&`.
  const std::string addressOperator =
      unit.ast.getLangOpts().CPlusPlus ? "" : "&";
  std::map<size_t, std::pair<const WatchEdit *, std::string>> rangeElements;
  for (const WatchEdit &watch : scope.watches) {
    if (watch.isSource ? !(withGathers && recipe.sources[watch.holder].mayCopy)
                       : isDeclared(watch))
      continue;
    const std::string holder =
        watch.isSource ? sourceName(watch.holder) : targetName(watch.holder);
    const std::string open = "IE_WATCHED_PART(" + holder + ", ";
    switch (watch.form) {
    case WatchEdit::Form::Object:
      copy.surround(watch.tokens, "IE_WATCHED(" + holder + ", ", ")");
      break;
    case WatchEdit::Form::Part:
      copy.surround(watch.tokens, open, ")");
      break;
    case WatchEdit::Form::Container:
      copy.surround(watch.tokens, "ie_watchedElements(" + holder + ", ", ")");
      break;
    case WatchEdit::Form::Pointer:
      copy.surround(watch.tokens, "IE_WATCHED_POINTEE(" + holder + ", ", ")");
      break;
    case WatchEdit::Form::Call:
      copy.surround(watch.tokens,
                    "((void)" + addressOperator + open + watch.name + "), ",
                    ")");
      break;
    case WatchEdit::Form::RangeElement:
      rangeElements[watch.tokens.first].first = &watch;
      rangeElements[watch.tokens.first].second +=
          "(void)" + open + name("element") + "); ";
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

std::string Copier::macroFor(const UpdateEdit &update) const {
  const std::string target = targetName(update.target);
  if (update.isComplex)
    return formatv("IE_UPDATE_COMPLEX({0}, ", target);
  if (update.row)
    return formatv("IE_UPDATE_ROW({0}, {1}, ", target, name("row"));
  if (update.followers && !recipe.lockedRead)
    return formatv("IE_UPDATE_LEADING({0}, {1}, {2}, ", target,
                   update.followers->lowest, update.followers->highest);
  if (update.fromLeader && !recipe.lockedRead)
    return formatv("IE_UPDATE_FOLLOWING({0}, {1}, ", target,
                   *update.fromLeader);
  return formatv("IE_UPDATE({0}, ", target);
}

void Copier::changeUpdate(Copy &copy, const UpdateEdit &update) const {
  const Copy::Piece open = update.isPointer ? "(*(" : "(",
                    close = update.isPointer ? "))" : ")";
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
    add({macroFor(update) + nameOf(update.terms[0].op).str() + ", ", open,
         update.element, close, ", "});
    addOperand(update.terms[0]);
    add({")"});
  } else {
    // A later term, or the address, may read what the first term changes.
    add({"do { IE_AUTO " + name("at") + " = &", open, update.element, close,
         "; "});
    std::string updates;
    for (const auto &[number, term] : llvm::enumerate(update.terms)) {
      const std::string value = name(formatv("term{0}_", number).str());
      add({"IE_AUTO " + value + " = +"});
      addOperand(term);
      add({"; "});
      updates += formatv("{0}{1}, (*{2}), {3}); ", macroFor(update),
                         nameOf(term.op), name("at"), value);
    }
    add({updates + "} while (0)"});
  }
  add({update.endsInSemicolon ? ";" : ""});
  copy.replace(update.statement, std::move(pieces));
  if (update.row)
    changeRow(copy, update);
}

/// The inner loop is spelled twice, so that for a row that is held it has no
/// branch and no call, and can be vectorised.
void Copier::changeRow(Copy &copy, const UpdateEdit &update) const {
  const UpdateEdit::Row &row = *update.row;
  const std::string hold =
      formatv("{0} = IE_ROW({1}, {2}, ({3}), ({4}) - ({5}));", name("row"),
              targetName(update.target), nameOf(update.terms[0].op),
              plain(update.element), plain(row.bound), plain(row.counter));
  const std::string start =
      formatv("{{ struct ie_row {0} = {{0, 0}; {{ {1} if ({2}) {3} } if "
              "(ie_isHeld({0})) {{ ",
              name("row"), plain(row.init), plain(row.condition), hold);
  copy.replace(
      row.loop,
      {start, row.loop,
       " } else {\n" +
           lineDirective(unit, unit.tokens[row.loop.first].getLocation()),
       row.loop, " } }"});
}

std::vector<Wrap> Copier::helperCopies() const {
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

} // namespace ie
