// What the original runs printed on one stream, and what varies among them.
//
// Lines of one *shape* are the same but for their numbers. Each shape's lines
// are compared in the order of printing or, since threads and ranks print in
// any order, sorted by their numbers.
#pragma once

#include "report/Comparison.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>
#include <set>

namespace ie {

class Baseline {
public:
  /// Without a tolerance, integers must be equal, and reals to a millionth.
  Baseline(std::vector<std::string> originals, std::optional<double> tolerance);
  Baseline(const Baseline &) = delete;
  Baseline &operator=(const Baseline &) = delete;

  struct Finding {
    size_t compared = 0, setAside = 0;
    std::optional<Comparison::Difference> first;
  };
  Finding compare(llvm::StringRef output) const;

  struct Number {
    llvm::StringRef text;
    long double value;
    bool isInteger, isTiming;
  };
  struct Line {
    llvm::StringRef text;
    size_t position, words;
    std::vector<Number> numbers;
  };
  using Lines = std::vector<Line>;
  using Shapes = std::map<std::string, Lines>;

private:
  /// One shape's lines, in one of the two orders.
  struct Expectation {
    Lines lines;
    /// For each number: how far it may be off, relatively. Infinite if it is
    /// set aside.
    std::vector<std::vector<double>> slack;
    size_t setAside = 0;
  };
  Expectation learn(llvm::ArrayRef<Lines> originals) const;
  Finding compare(const Expectation &expected, const Lines &lines) const;
  Finding compareShape(llvm::StringRef shape, const Lines &lines) const;
  double toleranceOf(const Number &a, const Number &b) const;

  const std::vector<std::string> texts;
  const std::optional<double> tolerance;
  struct Orders {
    Expectation printed, sorted;
  };
  std::map<std::string, Orders, std::less<>> steady;
  /// Shapes that the originals print unequally often, and the most lines that
  /// one of them has in a shape that another lacks.
  std::set<std::string> unsteady;
  size_t mostStrayLines = 0;
};

} // namespace ie
