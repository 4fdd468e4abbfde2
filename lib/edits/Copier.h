// Spells the executor's copies of a loop and of its helpers, and names what
// they use.
#ifndef IE_EDITS_COPIER_H
#define IE_EDITS_COPIER_H

#include "edits/Copy.h"
#include "legality/Recipe.h"

namespace ie {

class Copier {
public:
  /// `line` and `id` are the loop's, and keep its names apart from other
  /// loops'.
  Copier(const Unit &unit, const Recipe &recipe, unsigned line, uint64_t id);

  /// A name that the user's code does not have.
  std::string name(const llvm::Twine &stem) const;
  std::string targetName(size_t number) const;
  std::string sourceName(size_t number) const;
  std::string constantName(size_t token) const;
  std::string hoistedName(const Anchor &array) const;
  /// The user's tokens on one line, as a pragma or an argument needs them.
  std::string plain(TokenRange tokens) const;
  std::string copyOf(TokenRange tokens, unsigned number,
                     bool withGathers) const;
  /// Each copy follows its helper. Those that others call must come first.
  std::vector<Wrap> helperCopies() const;

  /// By target: the arrays to declare.
  std::map<unsigned, std::map<std::string, Extent::Form>> extents;

private:
  std::string helperName(size_t scope) const;
  /// An array whose extent is known is declared once, instead of watched at
  /// each use. That needs a team whose threads can wait for each other.
  void chooseExtents();
  bool canDeclare(const WatchEdit &watch) const;
  bool isDeclared(const WatchEdit &watch) const;
  std::string placed(TokenRange tokens, const std::string &text) const;
  /// Inner changes come first.
  void changeScope(Copy &copy, size_t number, bool withGathers) const;
  void addPreview(Copy &copy, const Scope &scope, const Preview &preview) const;
  std::string targetList(llvm::StringRef prefix) const;
  void changeCalls(Copy &copy, size_t caller) const;
  void changeWatches(Copy &copy, const Scope &scope, bool withGathers) const;
  /// The call up to its operator.
  std::string macroFor(const UpdateEdit &update) const;
  void changeUpdate(Copy &copy, const UpdateEdit &update) const;
  void changeRow(Copy &copy, const UpdateEdit &update) const;

  const Unit &unit;
  const Recipe &recipe;
  const Pragma &pragma;
  const unsigned line;
  const uint64_t id;
};

} // namespace ie

#endif
