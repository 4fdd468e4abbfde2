// What the original runs printed on one stream, and what varies among them.
// Each shape's lines are compared in the order of printing or, since threads
// and ranks print in any order, sorted by their numbers.
#pragma once

#include "compare/Lines.h"
#include "report/Comparison.h"

namespace ie {

class Baseline {
public:
  /// Without a tolerance, integers must be equal, and reals to a millionth.
  Baseline(llvm::ArrayRef<std::string> originals,
           std::optional<double> tolerance);
  Baseline(const Baseline &) = delete;
  Baseline &operator=(const Baseline &) = delete;

  struct Finding {
    size_t compared = 0, setAside = 0, differences = 0;
    /// The first of each kind. One run proves a `certain` difference, whereas a
    /// `likely` one needs every run. A `doubt` was set aside, but is far from
    /// what the originals printed.
    std::optional<Comparison::Difference> certain, likely, doubt;

    void add(const Finding &more);
  };
  Finding compare(llvm::StringRef output) const;

private:
  /// What the originals printed for one number.
  struct Range {
    long double least, most;
    /// How far it may be off, relatively. Infinite if it is set aside.
    double slack;
  };
  /// One shape's lines, in one of the two orders.
  struct Expectation {
    Lines lines;
    std::vector<std::vector<Range>> ranges;
    size_t setAside = 0;
  };
  struct Orders {
    Expectation printed, sorted;
  };
  /// A shape that the originals print unequally often, like a solver's steps.
  struct Series {
    Expectation start;
    size_t longest;
  };

  Expectation learn(llvm::ArrayRef<Lines> originals) const;
  Finding compare(const Expectation &expected,
                  llvm::ArrayRef<Line> lines) const;
  Finding compare(const Orders &orders, const Lines &lines) const;
  Finding compare(const Series &series, const Lines &lines) const;
  bool isTolerated(const Number &a, const Number &b) const;

  const Masks masks;
  const std::optional<double> tolerance;
  std::vector<std::string> texts;
  std::map<std::string, Orders> steady;
  std::map<std::string, Series> unsteady;
  /// The most lines that one original has in shapes that another lacks.
  size_t mostStrayLines = 0;
};

} // namespace ie
