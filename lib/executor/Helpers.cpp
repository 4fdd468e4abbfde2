// Executor: the copies of the functions that the loop calls, and their calls.

#include "executor/Executor.h"
#include "frontend/Unit.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace ie {

std::string Executor::helperName(size_t scope) const {
  const Scope::Helper &helper = *blueprint.scopes[scope].helper;
  return formatv("{0}_ie{1}_{2:x-}",
                 helper.entrance == Entrance::Name
                     ? plain({helper.name.first, helper.name.first})
                     : "call",
                 scope, id);
}

std::string Executor::handleList() const {
  return llvm::join(blueprint.parts[0].second->handles(*this).names, ", ");
}

void Executor::changeCall(Copy &copy, size_t scope) const {
  const Scope::Helper &helper = *blueprint.scopes[scope].helper;
  const auto [name, open] = helper.call;
  if (helper.entrance == Entrance::Handover)
    return copy.surround(
        helper.call,
        formatv("(IE_HAND({0:x16}u, {1}, {2}), ", id + scope,
                blueprint.parts[0].second->handles(*this).names.size(),
                handleList()),
        ")");
  const bool isFunctor = helper.entrance == Entrance::CallOperator;
  if (!isFunctor)
    copy.replace({name, name}, {helperName(scope)});
  copy.replace({open, open},
               {(isFunctor ? "." + helperName(scope) : "") + "(" +
                handleList() +
                (unit.tokens[open + 1].is(tok::r_paren) ? "" : ", ")});
}

std::pair<std::string, std::string> Executor::secondBody(size_t scope) const {
  const TokenRange code = blueprint.textOf(scope);
  const Part::Handles handles = blueprint.parts[0].second->handles(*this);
  std::string text =
      formatv("else {{\nIE_TAKE_HANDLES({0})\n", name("handles"));
  for (const auto &[number, handle] : llvm::enumerate(handles.names))
    text += formatv("IE_HANDLE({0}, {1}, {2}, {3})\n", handles.type, handle,
                    name("handles"), number);
  Copy copy(unit);
  changeScope(copy, scope, 1);
  return {formatv("{{ if (ie_runsAsWritten({0:x16}u)) ", id + scope),
          text + placed(code, copy.spell(code)) + "} }"};
}

void Executor::changeHosted(Copy &copy, size_t scope) const {
  const Scope::Helper &helper = *blueprint.scopes[scope].helper;
  const auto [before, after] = secondBody(scope);
  copy.surround(helper.definition, before, " " + after);
  // The last of the function's bodies is the outermost, and has the marks.
  if (llvm::any_of(ArrayRef(blueprint.scopes).drop_front(scope + 1),
                   [&](const Scope &later) {
                     return later.helper->host == helper.host &&
                            later.helper->name.first == helper.name.first;
                   }))
    return;
  for (const auto &[token, mark] : helper.marks)
    copy.surround(token == helper.definition.first ? helper.definition
                                                   : TokenRange{token, token},
                  " " + mark + " ", "");
}

std::string Executor::renamedCopy(size_t scope, size_t last) const {
  const Scope::Helper &helper = *blueprint.scopes[scope].helper;
  const Part::Handles handles = blueprint.parts[0].second->handles(*this);
  const size_t open = helper.name.last;
  const bool saysVoid = unit.tokens[open + 1].is(tok::kw_void) &&
                        unit.tokens[open + 2].is(tok::r_paren);
  const bool hasParameters =
      !saysVoid && unit.tokens[open + 1].isNot(tok::r_paren);
  const std::string type = formatv("IE_PARAMETER({0}) ", handles.type);
  Copy copy(unit);
  changeScope(copy, scope, 1);
  copy.replace({helper.name.first, open + saysVoid},
               {helperName(scope) + "(" + type +
                llvm::join(handles.names, ", " + type) +
                (hasParameters ? ", " : "")});
  return helper.prefix + copy.spell({helper.definition.first, last});
}

std::vector<Wrap> Executor::helperCopies() const {
  std::vector<Wrap> wraps;
  for (const auto &[number, scope] : llvm::enumerate(blueprint.scopes)) {
    if (!scope.helper || scope.helper->host)
      continue;
    const SourceRange range = *spelledRange(unit, scope.helper->definition);
    if (scope.helper->entrance == Entrance::Handover) {
      const auto [before, after] = secondBody(number);
      wraps.push_back({range, before, after});
    } else {
      const TokenRange text = scope.helper->definition;
      wraps.push_back(
          {range, "", placed(text, renamedCopy(number, text.last))});
    }
    if (const auto &prototype = scope.helper->prototype)
      wraps.push_back(
          {SourceRange(unit.tokens[prototype->first].getLocation()),
           "IE_MARK_PROTOTYPE(" + renamedCopy(number, prototype->second) + ")",
           ""});
    for (const auto &[token, mark] : scope.helper->marks)
      wraps.push_back(inlineAt(
          unit.sources().getExpansionLoc(unit.tokens[token].getLocation()),
          mark));
  }
  return wraps;
}

} // namespace ie
