#include "flags/Placement.h"
#include "frontend/Unit.h"
#include "summary/Outline.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace ie {
namespace {

std::string spellGuards(const Unit &unit, SourceRange range,
                        const Placement::Flags &flags) {
  const std::string indent =
      Lexer::getIndentationForLine(range.getBegin(), unit.sources()).str();
  std::string text = indent + "{\n";
  unsigned count = 0;
  const auto declare = [&](StringRef macro, uint64_t funcID) {
    // The offset keeps it from shadowing a guard around it.
    std::string name =
        llvm::formatv("ie_flag_{0}_{1}",
                      unit.sources().getFileOffset(range.getBegin()), count++);
    while (unit.ast.Idents.find(name) != unit.ast.Idents.end())
      name += 'x';
    text += llvm::formatv("{0}  {1}({2}, {3:x16}u);\n", indent, macro, name,
                          funcID);
  };
  for (const uint64_t funcID : flags.outerLoop)
    declare("IE_HAS_OUTER_LOOP", funcID);
  for (const uint64_t funcID : flags.invalidStructure)
    declare("IE_HAS_INVALID_STRUCTURE", funcID);
  return text;
}

} // namespace

std::vector<Wrap> editGuards(const Unit &unit, const Outline &outline,
                             const Placement &placement) {
  std::map<std::pair<SourceLocation, SourceLocation>, Placement::Flags> guards;
  for (const auto &[site, flags] : placement.flags)
    for (const auto &[_, anchor] :
         llvm::make_range(outline.anchors.equal_range(site)))
      if (const auto range = guardRange(unit, *anchor.function, *anchor.stmt)) {
        Placement::Flags &held = guards[{range->getBegin(), range->getEnd()}];
        held.outerLoop.insert(flags.outerLoop.begin(), flags.outerLoop.end());
        held.invalidStructure.insert(flags.invalidStructure.begin(),
                                     flags.invalidStructure.end());
        break;
      }
  std::vector<Wrap> wraps;
  for (const auto &[ends, flags] : guards) {
    const SourceRange range(ends.first, ends.second);
    const std::string before = spellGuards(unit, range, flags);
    wraps.push_back({range, before, before.substr(0, before.find('{')) + "}"});
  }
  return wraps;
}

} // namespace ie
