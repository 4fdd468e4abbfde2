// Spells a second copy of some of the user's tokens, with changes.
#pragma once

#include "text/Wrap.h"
#include <variant>

namespace ie {

/// The copy keeps the user's text, with its comments, macros and line numbers.
/// Only a macro that a change reaches into is spelled out.
class Copy {
public:
  using Piece = std::variant<std::string, TokenRange>;

  explicit Copy(const Unit &unit) : unit(unit) {}

  /// Tokens among `pieces` are spelled with the other changes in them. Of two
  /// changes to the same tokens, the later is the outer.
  void replace(TokenRange tokens, std::vector<Piece> pieces);
  void surround(TokenRange tokens, std::string before, std::string after) {
    replace(tokens, {std::move(before), tokens, std::move(after)});
  }

  std::string spell(TokenRange tokens);

private:
  struct Change {
    TokenRange tokens;
    std::vector<Piece> pieces;
    bool isBeingSpelled = false;
  };

  Change *changeAt(size_t first, size_t limit);
  bool isUntouched(TokenRange tokens) const;
  std::string spellChange(Change &change);
  std::string spellToken(size_t index) const;
  /// The tokens of the outermost macro expansion that `index` is in.
  TokenRange expansionAround(size_t index) const;
  std::string textBetween(size_t before) const;

  const Unit &unit;
  std::multimap<size_t, Change> changes; ///< By first token.
};

/// The user's tokens on one line, as a pragma or an argument needs them.
std::string plainText(const Unit &unit, TokenRange tokens);

} // namespace ie
