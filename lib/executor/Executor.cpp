#include "executor/Executor.h"
#include "frontend/Unit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace ie {

Executor::Executor(const Unit &unit, const Loop &whole,
                   const Blueprint &blueprint, const LoopPaths &paths,
                   uint64_t id)
    : unit(unit), loop(whole.written), blueprint(blueprint), whole(whole),
      id(id), funcID(formatv("{0:x16}u", paths.funcID)),
      line(
          unit.sources().getPresumedLineNumber(loop.directive->getBeginLoc())) {
  paths.describe(site);
  for (const Anchor &array : blueprint.indexArrays)
    site.keys.push_back(addressOf(array));
  for (const auto &[kind, part] : blueprint.parts)
    part->describe(site, *this);
  blueprint.construct->describe(site, *this);
}

bool Executor::needs(bool Needs::*need, size_t copy) const {
  return llvm::any_of(
      ArrayRef(blueprint.parts).take_front(copy),
      [&](const auto &part) { return part.first->needs.*need; });
}

std::string Executor::addressOf(const Anchor &anchor) const {
  const std::string text = plain(anchor.tokens);
  if (anchor.form == Anchor::Form::Member)
    return formatv("ie_pointerIn({0}, {1})", text, anchor.offset);
  return anchor.form == Anchor::Form::Pointer ? text
         : anchor.form == Anchor::Form::Container
             ? "ie_elementsOf(" + text + ")"
             : (unit.ast.getLangOpts().CPlusPlus ? "__builtin_addressof("
                                                 : "&(") +
                   text + ")";
}

std::string Executor::addressInCopy(const Anchor &anchor) const {
  const auto &hoisted = blueprint.invariants.arrays;
  const auto array = hoisted.find(anchor.tokens.first);
  return array != hoisted.end() && anchor.form != Anchor::Form::Member &&
                 array->second.tokens.last == anchor.tokens.last
             ? hoistedName(array->second)
             : addressOf(anchor);
}

std::string Executor::asCounter(TokenRange bound) const {
  return formatv("({0})({1})", blueprint.construct->bounds->type, plain(bound));
}

std::string Executor::trips() const {
  const auto &bounds = blueprint.construct->bounds;
  return bounds ? bounds->trips(unit) : "0";
}

std::string Executor::laidOut(StringRef lines, int depth) const {
  const std::string margin(
      unit.sources().getExpansionColumnNumber(
          unit.tokens[blueprint.construct->code.first].getLocation()) -
          1,
      ' ');
  std::string text;
  for (StringRef line : llvm::split(lines.drop_back(), '\n')) {
    const bool isFixed = line.consume_front(fixedLine),
               isUsers = isFixed || line.consume_front(usersLine);
    depth -= !isUsers && line.starts_with("}");
    if (!isFixed && !line.empty() && !line.starts_with("#"))
      text += (isUsers ? "" : margin) + std::string(2 * size_t(depth), ' ');
    (text += line) += '\n';
    depth += !isUsers && (line.ends_with("{") || line.starts_with("{ /*"));
  }
  return text;
}

std::string Executor::head() const {
  return formatv(
      "{{ /* ie: an executor for this loop, or else the loop as written. */\n"
      "IE_LOOP({0}, {1:x16}u, {2}, {3}, {4},\n    {5}, {6}, {7});\n",
      name("run"), id, funcID, cStringLiteral(whole.title), line,
      site.traits.empty() ? "0" : llvm::join(site.traits, " | "), site.targets,
      site.sources);
}

std::string Executor::arguments() const {
  std::string key = "0";
  for (const std::string &address : site.keys)
    key = formatv("ie_mix({0}, {1})", key, address);
  return formatv("{0}, ie_isCallPathValid({1}){2},\n    {3}, {4}", name("run"),
                 funcID, site.validBits, trips(), key);
}

std::string Executor::openLane(size_t copy, StringRef soloCopy) const {
  const std::string text =
      soloCopy.empty()
          ? formatv("IE_LANE({0}, {1});\n", name("lane"), name("run")).str()
          : formatv("IE_SOLO_LANE({0}, {1}, {2});\n", name("lane"), name("run"),
                    soloCopy)
                .str();
  return text + openParts(copy);
}

std::string Executor::openParts(size_t copy) const {
  std::string text;
  std::set<std::string> declared;
  for (const auto &[first, array] : blueprint.invariants.arrays)
    if (declared.insert(hoistedName(array)).second)
      text += formatv("IE_HOISTED {0} = {1};\n", hoistedName(array),
                      addressOf(array));
  for (const auto &[kind, part] : ArrayRef(blueprint.parts).take_front(copy))
    text += part->open(*this);
  return text;
}

bool Executor::standsIn() const {
  return isConditional() || blueprint.construct->needsStandIn ||
         (blueprint.hasHandover() && blueprint.labels.empty());
}

Wrap Executor::instead(StringRef text) const {
  const std::string test =
      isConditional() ? "IE_INSTEAD_IF(" + whole.condition + ")" : "IE_INSTEAD";
  return {*executorRange(unit, *loop.directive),
          laidOut(formatv("{{\n{0} {{\n{1}} else {{\n", test, text).str(), 0),
          laidOut("}\n}\n", 2)};
}

/// The leading part has a copy to itself, and so pays nothing for the others.
Wrap Executor::branch(const Branch &parts,
                      llvm::function_ref<std::string(size_t)> spellCopy) const {
  std::string text = spellCopy(1);
  for (size_t copy = 2; copy <= blueprint.parts.size(); ++copy)
    text = formatv("if (ie_copyOf(&{0}) == {1}) {{\n{2}} else {{\n{3}}\n",
                   name("run"), copy, spellCopy(copy), text);
  text = formatv("{0}if ({1}) {{\n{2}{3}} else {{\n", head(), parts.begin,
                 parts.prologue, text);
  if (standsIn())
    return instead(parts.preamble + text + parts.pragma +
                   copyOf(blueprint.construct->code, 0, Copy(unit)) + "}\n" +
                   tail());
  return {*executorRange(unit, *loop.directive), laidOut(text, 0),
          laidOut("}\n" + tail(), 2)};
}

std::vector<Wrap> editLoop(const Unit &unit, const Loop &loop,
                           const Blueprint &blueprint, const LoopPaths &paths) {
  const auto spell = [&](uint64_t id) {
    const Executor executor(unit, loop, blueprint, paths, id);
    std::vector<Wrap> wraps = executor.helperCopies();
    llvm::append_range(wraps, blueprint.construct->spell(executor));
    llvm::append_range(wraps, loop.tags);
    return wraps;
  };
  // The linker merges a site, or an inline copy of a helper, with any other of
  // its name. So the id in those names stands for all that this unit emits.
  const PresumedLoc at =
      unit.sources().getPresumedLoc(loop.written.directive->getBeginLoc());
  std::string text = formatv(
      "{0}:{1}", llvm::sys::path::filename(at.getFilename()), at.getColumn());
  for (const Wrap &wrap : spell(0))
    text += withoutFileNames(wrap.before + wrap.after);
  return spell(llvm::xxh3_64bits(text));
}

} // namespace ie
