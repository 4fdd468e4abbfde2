// Spells what every executor has: its site, its lanes, and its copies of the
// loop and of helpers. The form puts these together, and the parts change the
// copies.
#pragma once

#include "model/Blueprint.h"
#include "llvm/Support/FormatVariadic.h"

namespace ie {

using llvm::formatv;

/// What call-path analysis tells a loop.
struct LoopPaths {
  uint64_t funcID = 0;
  /// A serial loop in its own function stands in for `hasOuterLoop`.
  bool hasOwnOuterLoop = false;
  /// An invalid structure in its own function encloses it.
  bool hasOwnInvalidStructure = false;
  /// Flags may be missing, so repetition makes the loop valid.
  bool promotable = false;

  void describe(SiteText &site) const {
    site.addTraits({{hasOwnOuterLoop, "IE_OWN_OUTER_LOOP"},
                    {hasOwnInvalidStructure, "IE_NEVER_VALID"},
                    {promotable, "IE_PROMOTABLE"}});
  }
};

std::vector<Wrap> editLoop(const Unit &unit, const Loop &loop,
                           const Blueprint &blueprint, const LoopPaths &paths);

/// Keeps the functions that only one of `loops` calls inlined there, although
/// the copies call them too.
std::vector<Wrap> keepInlined(const Unit &unit,
                              llvm::ArrayRef<const Loop *> loops,
                              llvm::ArrayRef<Wrap> edits);

class Executor {
public:
  /// `id` keeps the loop's names apart from other loops'.
  Executor(const Unit &unit, const Loop &whole, const Blueprint &blueprint,
           const LoopPaths &paths, uint64_t id);

  /// A name that the user's code does not have.
  std::string name(const llvm::Twine &stem) const;
  std::string plain(TokenRange tokens) const { return plainText(unit, tokens); }
  std::string addressOf(const Anchor &anchor) const;
  /// Spelled as the copy spells it, so that compilers see one value.
  std::string addressInCopy(const Anchor &anchor) const;
  std::string asCounter(TokenRange bound) const;
  std::string trips() const;
  /// `holderOf` names what must hear of each watch; empty leaves it out.
  void
  addWatches(Copy &copy, const std::set<WatchEdit> &watches,
             llvm::function_ref<std::string(const WatchEdit &)> holderOf) const;

  // For the forms. Copies are numbered from 1, and text is whole lines.

  /// True if some part of that copy has the need; by default, of any copy.
  bool needs(bool Needs::*need, size_t copy = SIZE_MAX) const;
  /// Opens the block that holds the site and the run, which `tail` closes.
  std::string head() const;
  std::string tail() const { return "IE_END(" + name("run") + ");\n}\n"; }
  /// Those that each of the IE_BEGIN macros starts with.
  std::string arguments() const;
  /// `soloCopy` names the variable that says whether a solo thread has a lane.
  std::string openLane(size_t copy, llvm::StringRef soloCopy = "") const;
  /// What that does after declaring the lane.
  std::string openParts(size_t copy) const;
  std::string closeLane() const {
    return "ie_closeLane(" + name("lane") + ");\n";
  }
  /// `changes` may hold the form's own already. Copy 0 has no others.
  std::string copyOf(TokenRange tokens, size_t copy, Copy changes) const;
  struct Branch {
    std::string begin, prologue;
    /// For a copy that stands in for the user's text: what comes before the
    /// frame, and the pragma of its loop as written.
    std::string preamble, pragma;
  };
  /// The original, and before it the text that `spellCopy` gives for each copy.
  Wrap branch(const Branch &parts,
              llvm::function_ref<std::string(size_t)> spellCopy) const;
  /// True if the executor serves only some of a template's instances.
  bool isConditional() const { return !whole.condition.empty(); }
  /// Runs `text` in the place of the user's, in the instances that it serves.
  Wrap instead(llvm::StringRef text) const;
  /// Each copy follows its helper. Those that others call must come first.
  std::vector<Wrap> helperCopies() const;
  /// Indents lines by their braces, starting inside `depth` of them.
  std::string laidOut(llvm::StringRef lines, int depth) const;

  const Unit &unit;
  const LoopInstance &loop;
  const Blueprint &blueprint;
  SiteText site;

private:
  bool standsIn() const;

  // Helpers.cpp
  std::string helperName(size_t scope) const;
  std::string handleList() const;
  void changeCall(Copy &copy, size_t scope) const;
  /// Gives a function that the copy defines its second body.
  void changeHosted(Copy &copy, size_t scope) const;
  /// What stands before and after a handover's first body.
  std::pair<std::string, std::string> secondBody(size_t scope) const;
  std::string renamedCopy(size_t scope, size_t last) const;

  std::string hoistedName(const Anchor &array) const;

  std::string placed(TokenRange tokens, const std::string &text) const;
  void changeScope(Copy &copy, size_t scope, size_t parts) const;

  /// These start a line of the user's until it is laid out. A fixed one may be
  /// inside a literal, and cannot be indented.
  static constexpr llvm::StringLiteral usersLine = "\f", fixedLine = "\v";
  const Loop &whole;
  const uint64_t id;
  const std::string funcID;
  const unsigned line;
};

} // namespace ie
