// What other units need to know of one. Holds no AST pointers.
#pragma once

#include "analysis/Effects.h"
#include "analysis/Traffic.h"
#include "base/Refusal.h"
#include "llvm/ADT/SmallVector.h"
#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace ie {

/// Names one function in the whole program. Each instance of a template has its
/// own, whereas they share a `funcID`, as they share their text.
using FunctionKey = uint64_t;

/// A statement that matters to the calls inside it.
struct Structure {
  enum class Kind {
    SerialLoop,
    Region,  ///< A plain `parallel`: invalid unless it is the loop's own team.
    Invalid, ///< May run the call beside other work.
    Device,  ///< Invalid, and what it calls cannot use the runtime.
  };
  static constexpr int none = -1;

  Kind kind = Kind::SerialLoop;
  std::string name; ///< Such as "while" or "task".
  Position position;
  std::string site;  ///< Names its text, whichever unit or instance has it.
  int parent = none; ///< In the same function, and earlier in the summary.
  /// For a serial loop: it can take a guard, and no loop around it can.
  bool takesGuard = false;

  bool isInvalid() const {
    return kind == Kind::Invalid || kind == Kind::Device;
  }
};

struct Call {
  FunctionKey callee = 0;
  int structure = Structure::none; ///< The innermost one around it.
  unsigned line = 0, column = 0;   ///< In the caller's file.
};

struct Function {
  enum class Kind {
    Internal,
    Visible, ///< Other units can name it.
    Main,
    Startup,  ///< The initialisers of the unit's globals.
    Dispatch, ///< A virtual or indirect call, which calls all it may reach.
  };

  FunctionKey key = 0;
  Kind kind = Kind::Internal;
  std::string name;
  Position position;
  std::string site; ///< Of its body.
  std::vector<Call> calls;
  /// Only for a function that other units can call without seeing its body.
  std::optional<Effects> effects;
};

/// A loop that is, or may be, rewritten.
struct Kernel {
  FunctionKey function = 0;
  uint64_t funcID = 0;
  std::string site;
  int structure = Structure::none; ///< The innermost one around it.
  bool opensRegion = false;        ///< A combined `parallel for`.
};

/// A function that may stand in a remote loop, if its callees in other units
/// may.
struct RemoteFunction {
  FunctionKey key = 0;
  Traffic traffic;
  std::set<FunctionKey> callees;
  bool hasLoop = false; ///< In its own unit.
};

/// A file that the summary was made from.
struct InputFile {
  std::string path;
  uint64_t hash = 0;
  bool isSystem = false;
};

struct Summary {
  std::string file; ///< The unit's main file, as a real path.
  std::vector<InputFile> inputs;
  std::vector<Function> functions; ///< Those that the unit defines.
  std::vector<Structure> structures;
  std::vector<Kernel> kernels;
  std::vector<FunctionKey> addressTaken, threadEntries;
  std::vector<RemoteFunction> remoteFunctions;
  bool usesLibraryLoop = false; ///< One in a system header.
  bool needsShims = false; ///< It makes one-sided calls of MPI or OpenSHMEM.

  /// `innermost` and the structures around it, outermost first.
  llvm::SmallVector<const Structure *> nest(int innermost) const {
    llvm::SmallVector<const Structure *> result;
    for (int i = innermost; i != Structure::none; i = structures[i].parent)
      result.push_back(&structures[i]);
    std::reverse(result.begin(), result.end());
    return result;
  }
};

} // namespace ie
