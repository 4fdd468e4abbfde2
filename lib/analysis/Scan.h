// Lists what a piece of code reads, writes and synchronises on, calls included.
#pragma once

#include "analysis/EffectAnalysis.h"
#include "llvm/ADT/MapVector.h"

namespace ie {

struct Access {
  const Frame *frame;
  const clang::Stmt *site; ///< The lvalue, or the call that makes the access.
  /// An expression for the one object that holds the accessed bytes, or for a
  /// pointer to it. Null if there is none.
  const clang::Expr *object = nullptr;
  bool objectIsPointer = false;
  std::string global; ///< Or the variable that holds them.
  Places places;
  bool writes = false;
  std::string type, field; ///< As in Touch.
  /// An update may come between the evaluation of `object` and the access.
  bool straddlesUpdate = false;
  /// Or a contiguous container whose elements hold them.
  const clang::Expr *container = nullptr;
  /// Every byte of `object` is used, and not only some part.
  bool isWhole = false;
  /// It may store a pointer.
  bool storesPointer() const;
};

/// An access to all of `lvalue`, or with `isPointer` to what it points to.
Access accessTo(const clang::Expr &lvalue, bool isPointer, bool writes,
                const Frame &frame, EffectAnalysis &effects);

/// What the call gives for a Touch's parameter, or null.
const clang::Expr *operandOf(const CallParts &call, int parameter);

/// The side of an `if` or a `?:` that an enumerator rules out, or null. Older
/// libraries spell `if constexpr` so.
const clang::Stmt *deadBranchOf(const clang::Stmt &stmt);

class Scan {
public:
  explicit Scan(EffectAnalysis &effects)
      : effects(effects), locator(effects.variables) {}
  virtual ~Scan() = default;

  void scan(const clang::Stmt &stmt, const Frame &frame);
  /// Notes the destruction of an object that only this code can reach.
  void scanDestruction(clang::QualType type, const clang::Stmt &site,
                       const Frame &frame);

  /// The sizes in their types are evaluated on entry.
  void scanParameters(const Frame &frame);

  std::vector<Access> accesses;
  /// The first statement of each sort, or null.
  const clang::Stmt *synchronises = nullptr, *usesThreadIdentity = nullptr;
  const clang::Stmt *callsUnknown = nullptr;
  /// Of those, the first that a subclass has no check for.
  const clang::Stmt *callsUncheckable = nullptr;
  std::string unknownCallee;
  /// The first node that is not on the allow-list. It counts as an unknown call
  /// too.
  const clang::Stmt *unknownConstruct = nullptr;
  /// The user's functions whose text the findings rest on.
  std::set<const clang::FunctionDecl *> callees;
  /// Those that are known only by their effects, each with its first call.
  llvm::MapVector<const clang::FunctionDecl *, const clang::Stmt *> calls;

protected:
  /// True if the subclass has dealt with `stmt` and all below it.
  virtual bool intercept(const clang::Stmt &, const Frame &) { return false; }
  void noteUnknown(const clang::Stmt &site, std::string name);
  void scanChildren(const clang::Stmt &stmt, const Frame &frame);
  void addEffects(const clang::FunctionDecl &callee, const CallParts &call,
                  const clang::Stmt &site, const Frame &frame);

  EffectAnalysis &effects;
  Locator locator;
  unsigned updatesSeen = 0; ///< Counted by whoever takes them.

private:
  void scanNode(const clang::Stmt &stmt, const Frame &frame);
  void scanThreadLocal(const clang::VarDecl &variable, const clang::Stmt &site,
                       const Frame &frame);
  void scanDeclaration(const clang::VarDecl &variable, const clang::Stmt &site,
                       const Frame &frame);
  void scanCall(const CallParts &call, const clang::Expr &site,
                const Frame &frame);
  void addLentResult(const clang::FunctionDecl &callee, const clang::Expr &site,
                     const Frame &frame);
  void addMovedCursors(const CallParts &call, const Frame &frame);
  void scanSparseCursor(const CallParts &call, const clang::Expr &site,
                        const Frame &frame);
  void scanLibraryCall(const CallParts &call, const clang::Expr &site,
                       const Frame &frame);
  void touchArgument(const clang::Expr &argument, bool writes,
                     const clang::Expr &site, const Frame &frame);

  void addLvalue(const clang::Expr &lvalue, bool writes, const Frame &frame);
  void addOutput(const clang::Expr &site, const Frame &frame);
  void scanSizes(clang::QualType type, const Frame &frame);

  bool hasInitialisedThread = false;
};

/// True if evaluating `expr` once more or once less changes nothing.
bool isPure(const clang::Expr &expr, const Frame &frame,
            EffectAnalysis &effects);

} // namespace ie
