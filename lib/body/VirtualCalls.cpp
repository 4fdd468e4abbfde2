// Body: virtual calls whose object can be checked at run time.

#include "analysis/Library.h"
#include "body/Body.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace ie {
namespace {

/// As `typeid(...).name()` has it.
std::string runTimeNameOf(const CXXRecordDecl &record, ASTContext &ast) {
  std::string symbol;
  llvm::raw_string_ostream out(symbol);
  std::unique_ptr<MangleContext>(ast.createMangleContext())
      ->mangleCXXRTTIName(ast.getRecordType(&record), out);
  return symbol.substr(StringRef("_ZTS").size());
}

/// Where the check goes. None if the object has no text that can take one.
std::optional<WatchEdit> placeOfCheck(const CallExpr &call, const Expr &written,
                                      const Unit &unit) {
  const Expr *object = &spelled(written);
  const auto edit = [&](WatchEdit::Form form, const Expr &text,
                        std::string name = "") {
    const std::optional<TokenRange> tokens =
        tokensOf(unit, text.getSourceRange());
    return tokens
               ? std::optional(WatchEdit{form, *tokens, std::move(name), {}, 0})
               : std::nullopt;
  };
  if (object->isImplicitCXXThis())
    return edit(WatchEdit::Form::Call, call, "*this");
  if (!object->getType()->isPointerType())
    return object->isGLValue() ? edit(WatchEdit::Form::Part, *object)
                               : std::nullopt;
  const auto handleOf = [](const Expr &pointer) -> const Expr * {
    const auto *arrow = dyn_cast<CXXOperatorCallExpr>(&pointer);
    return arrow && arrow->getOperator() == OO_Arrow
               ? &spelled(*arrow->getArg(0))
               : nullptr;
  };
  const Expr *handle = handleOf(*object);
  if (handle && handleOf(*handle))
    return std::nullopt;
  return edit(WatchEdit::Form::Pointer, handle ? *handle : *object);
}

} // namespace

bool Body::takeVirtualCall(const Stmt &stmt, const Frame &frame) {
  const std::optional<CallParts> call = asCall(stmt);
  if (!call || !call->isVirtual || isTrusted || !unit.ast.getLangOpts().RTTI ||
      isa<CXXDestructorDecl, CXXConversionDecl>(call->callee))
    return false;
  const auto &method = cast<CXXMethodDecl>(*call->callee);
  const auto &expr = cast<CallExpr>(stmt);
  const std::optional<WatchEdit> check =
      placeOfCheck(expr, *call->object, unit);
  if (!check || effects.overridersOf(method))
    return false;

  VirtualCall taken = {&expr, &frame, *check, {}, 0};
  llvm::SetVector<const FunctionDecl *> known;
  for (const auto &[record, overrider] : overridersByClass(method)) {
    // Another unit's class may have the name of one that has no linkage.
    if (!overrider || record->isAbstract() || !record->isExternallyVisible() ||
        isLibrary(*overrider) || !effects.of(*overrider).unknownCallee.empty())
      continue;
    if (effects.of(*overrider).synchronises)
      return false;
    known.insert(overrider);
    taken.check.classes += " " + runTimeNameOf(*record, unit.ast);
    taken.objectBytes =
        std::max(taken.objectBytes,
                 unit.ast.getTypeSizeInChars(unit.ast.getRecordType(record))
                     .getQuantity());
  }
  if (known.empty())
    return false;
  taken.check.classes += " ";

  const unsigned updatesBefore = updatesSeen;
  scanChildren(stmt, frame);
  // An operand may be evaluated after the check, and a watch would miss it.
  if (updatesSeen != updatesBefore) {
    noteUnknown(stmt, method.getQualifiedNameAsString());
    return true;
  }
  const size_t first = accesses.size();
  for (const FunctionDecl *overrider : known)
    addEffects(*overrider, *call, stmt, frame);
  const auto readsObject = [&](const Access &access) {
    return !access.writes && access.object == call->object;
  };
  const auto added = accesses.begin() + long(first);
  std::copy_if(added, accesses.end(), std::back_inserter(taken.objectReads),
               readsObject);
  accesses.erase(std::remove_if(added, accesses.end(), readsObject),
                 accesses.end());
  // An overrider's object is larger than the base that the call names.
  for (Access &access : llvm::drop_begin(accesses, first))
    access.object = access.object == call->object ? nullptr : access.object;
  virtualCalls.push_back(std::move(taken));
  if (!callsUnknown)
    callsUnknown = &stmt;
  return true;
}

} // namespace ie
