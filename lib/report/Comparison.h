// What ie-compare found, and how it is told.
#pragma once

#include "report/Statistics.h"
#include "llvm/Support/raw_ostream.h"

namespace ie {

/// Of the medians, on each side, unless a field says otherwise.
struct Comparison {
  struct Side {
    double seconds = 0;
    uint64_t peakBytes = 0; ///< Of the largest process.
  };
  struct Loop {
    SiteStatistics site; ///< With executors, in the rank that took longest.
    double originalSeconds = 0;

    double gain() const {
      return site.seconds > 0 && originalSeconds > 0
                 ? originalSeconds / site.seconds
                 : 1;
    }
    std::string place() const {
      return site.file + ":" + std::to_string(site.line);
    }
  };
  struct Difference {
    std::string stream;
    size_t line = 0;
    /// None for a line that only the other side has.
    std::optional<std::string> original, optimized;
    double relative = 0;   ///< If it is of two numbers.
    std::string loop = {}; ///< That causes it by itself, as FILE:LINE.
    bool needsNoLoop = false;
  };

  std::string command;
  unsigned pairs = 0;
  Side original, optimized;
  double speedup = 1, lowest = 1, highest = 1;
  bool isWithinNoise = true;
  std::vector<Loop> loops;           ///< The longest first.
  size_t compared = 0, setAside = 0; ///< Words and numbers of the output.
  std::optional<Difference> difference;
  /// Set aside, but in every run far from what the originals print.
  std::optional<Difference> doubt;

  double shareOf(const Loop &loop) const {
    return std::min(loop.originalSeconds / original.seconds, 1.0);
  }
};

/// No control character reaches a terminal, and a long line is cut.
std::string printable(llvm::StringRef line);
std::string duration(double seconds);
/// Each is a sentence or two.
std::string describeSpeed(const Comparison &comparison);
std::string describeMemory(const Comparison &comparison);
/// It leads up to the lines of any difference or doubt.
std::string describeOutputs(const Comparison &comparison);
/// The two lines, one under the other.
std::string showLines(const Comparison::Difference &difference);
std::string describeCause(const Comparison::Difference &difference);

void writeText(llvm::raw_ostream &out, const Comparison &comparison);
void writeJson(llvm::raw_ostream &out, const Comparison &comparison);

} // namespace ie
