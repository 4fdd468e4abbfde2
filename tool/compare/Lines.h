// A program's output as lines of words and numbers. Lines of one *shape* are
// the same but for their numbers and spacing.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <set>

namespace ie {

struct Number {
  llvm::StringRef text;
  long double value;
  long double lastPlace; ///< The value of a 1 in its last digit.
  bool isInteger;
  bool isCost; ///< By its unit or label, a time, a rate or a size in memory.
};
struct Line {
  llvm::StringRef text;
  size_t position, words;
  std::vector<Number> numbers;
};
using Lines = std::vector<Line>;
using Shapes = std::map<std::string, Lines>;

/// The runtime's own messages are no part of the output.
Shapes shapesOf(llvm::StringRef output);
Lines inPrintedOrder(const Shapes &shapes);

/// Hides the words that differ between original runs, such as the names of
/// temporary files, so that the rest of their lines can be compared.
class Masks {
public:
  explicit Masks(llvm::ArrayRef<std::string> originals);
  std::string apply(llvm::StringRef output) const;

private:
  /// The lines whose shapes some original lacks, in the order of printing.
  Lines strayLinesOf(llvm::StringRef output) const;

  std::set<std::string> commonShapes;
  /// The shape of each field of a line, which is empty if it is hidden.
  std::set<std::vector<std::string>> patterns;
};

} // namespace ie
