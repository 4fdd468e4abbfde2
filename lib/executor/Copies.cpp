// Executor: the copies of the loop.

#include "executor/Executor.h"
#include "frontend/Unit.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace ie {

std::string Executor::name(const llvm::Twine &stem) const {
  std::string candidate = ("ie_" + stem + llvm::Twine(line)).str();
  const IdentifierTable &identifiers = unit.preprocessor.getIdentifierTable();
  while (identifiers.find(candidate) != identifiers.end())
    candidate += 'x';
  return candidate;
}

std::string Executor::hoistedName(const Anchor &array) const {
  // Nothing in the loop hides a name, so one spelling is one array.
  const std::string text = plain(array.tokens);
  const auto first =
      llvm::find_if(blueprint.invariants.arrays, [&](const auto &other) {
        return plain(other.second.tokens) == text;
      });
  const IdentifierInfo *word =
      unit.tokens[array.tokens.last].getIdentifierInfo();
  return name(
      (word ? word->getName() : "array") + "_" +
      llvm::Twine(std::distance(blueprint.invariants.arrays.begin(), first)) +
      "_");
}

std::string Executor::placed(TokenRange tokens, const std::string &text) const {
  const SourceLocation begin =
      unit.sources().getExpansionLoc(unit.tokens[tokens.first].getLocation());
  return lineDirective(unit, begin) +
         std::string(unit.sources().getExpansionColumnNumber(begin) - 1, ' ') +
         text + "\n";
}

std::string Executor::copyOf(TokenRange tokens, size_t number,
                             Copy copy) const {
  if (number > 0) {
    for (const auto &[first, array] : blueprint.invariants.arrays)
      copy.replace(array.tokens, {hoistedName(array)});
    changeScope(copy, 0, number);
  } else if (const TokenRange body = blueprint.construct->body;
             blueprint.hasHandover() &&
             unit.tokens[body.first].isNot(tok::annot_pragma_openmp)) {
    copy.surround(body, "{ IE_NOTHING_HANDED; ", " }");
  }
  for (const size_t label : blueprint.labels)
    copy.replace({label, label},
                 {name(unit.preprocessor.getSpelling(unit.tokens[label]) +
                       Twine(number) + "_")});
  const std::string text = placed(tokens, copy.spell(tokens));
  const bool isFixed =
      llvm::any_of(std::array{"R\"", "\\\n", "\\\r"}, [&](StringRef sign) {
        return StringRef(text).contains(sign);
      });
  std::string marked;
  for (const StringRef line : llvm::split(StringRef(text).drop_back(), '\n'))
    marked += ((isFixed ? fixedLine : usersLine) + line + "\n").str();
  return marked;
}

/// Inner changes come first.
void Executor::changeScope(Copy &copy, size_t caller, size_t parts) const {
  for (const auto &[number, scope] : llvm::enumerate(blueprint.scopes)) {
    if (scope.helper && scope.helper->host == caller)
      changeHosted(copy, number);
    if (scope.helper && scope.helper->caller == caller)
      changeCall(copy, number);
  }
  for (const auto &[kind, part] : ArrayRef(blueprint.parts).take_front(parts))
    part->change(copy, caller, *this);
  for (const auto &[first, tokens] : blueprint.scopes[caller].dropped)
    copy.replace(tokens, {});
}

void Executor::addWatches(
    Copy &copy, const std::set<WatchEdit> &watches,
    llvm::function_ref<std::string(const WatchEdit &)> holderOf) const {
  // C would load an lvalue that is cast to void, and C++ may overload `&`.
  const std::string addressOperator =
      unit.ast.getLangOpts().CPlusPlus ? "" : "&";
  std::map<size_t, std::pair<const WatchEdit *, std::string>> rangeElements;
  for (const WatchEdit &watch : watches) {
    const std::string holder = holderOf(watch);
    if (holder.empty())
      continue;
    std::string open = "IE_WATCHED_PART(" + holder + ", ",
                openPointee = "IE_WATCHED_POINTEE(" + holder + ", ";
    if (!watch.classes.empty()) {
      const std::string arguments =
          formatv("({0}, {1}, {2}, ", holder, cStringLiteral(watch.classes),
                  watch.bytes);
      open = "ie_recognised" + arguments;
      openPointee = "ie_recognisedPointee" + arguments;
    }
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
      copy.surround(watch.tokens, openPointee, ")");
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

} // namespace ie
