// Pragma: a copy that runs in slices, each in the executor's body or as
// written.

#include "forms/Pragma.h"
#include "frontend/Walk.h"

using namespace clang;

namespace ie {

bool needsLargeFrame(const Body &body) {
  constexpr int64_t mostBytes = 64 << 10;
  int64_t bytes = 0;
  const auto add = [&](QualType type) {
    bytes += body.unit.ast.getTypeSizeInCharsIfKnown(type)
                 .value_or(CharUnits())
                 .getQuantity();
  };
  forEachPrivatised(
      *body.loop.directive,
      [&](const OMPClause &clause, const Expr &, const VarDecl &variable) {
        if (!isa<OMPReductionClause>(clause))
          add(variable.getType().getNonReferenceType());
      });
  forEachDescendant(body.loop.body(), [&](const Stmt &stmt) {
    if (const auto *declaration = dyn_cast<DeclStmt>(&stmt))
      for (const Decl *decl : declaration->decls())
        if (const auto *local = dyn_cast<VarDecl>(decl);
            local && local->hasLocalStorage() &&
            !local->getType()->isReferenceType())
          add(local->getType());
  });
  return bytes > mostBytes;
}

std::string Pragma::pace(const Executor &executor, size_t copy) const {
  return isSliced() && copy == 1
             ? formatv("IE_PACE({0}, {1});\n", executor.name("pace"),
                       executor.name("lane"))
                   .str()
             : "";
}

std::string Pragma::eitherBody(const Executor &executor, StringRef condition,
                               StringRef header) const {
  const Copy none(executor.unit);
  return formatv("if ({0}) {{\n{1}{2}} else {{\n{1}{3}}\n", condition, header,
                 executor.copyOf(body, 1, none),
                 executor.copyOf(body, 0, none));
}

std::string Pragma::aroundBody(const Executor &executor,
                               const std::string &text,
                               const Copy &changes) const {
  return executor.copyOf({code.first, body.first - 1}, 1, changes) + "{\n" +
         text + "}\n" +
         (body.last < code.last
              ? executor.copyOf({body.last + 1, code.last}, 1, changes)
              : "");
}

std::string Pragma::loopText(const Executor &executor, size_t copy,
                             const Copy &changes) const {
  if (!isSliced() || copy > 1)
    return executor.copyOf(code, copy, changes);
  return aroundBody(
      executor,
      eitherBody(executor, "ie_step(&" + executor.name("pace") + ")", ""),
      changes);
}

} // namespace ie
