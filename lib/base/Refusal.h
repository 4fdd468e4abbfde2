// Why a loop is left as written.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <string>

namespace ie {

enum class Reason {
#define IE_REASON(id, name, message, advice) id,
#include "base/Reasons.def"
};

struct ReasonText {
  llvm::StringRef name; ///< Stable: reports, docs and tests share it.
  llvm::StringRef message;
  llvm::StringRef advice; ///< What the user can do.
};

inline ReasonText textOf(Reason reason) {
  static const ReasonText texts[] = {
#define IE_REASON(id, name, message, advice) {name, message, advice},
#include "base/Reasons.def"
  };
  return texts[static_cast<int>(reason)];
}

/// A position as the user's compiler would print it.
struct Position {
  std::string file;
  unsigned line = 0, column = 0;
};

struct Refusal {
  Reason reason;
  std::string expression; ///< The offending text, if there is any.
  Position position;      ///< Of that text.
};

} // namespace ie
