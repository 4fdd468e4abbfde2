// What a call may read, write and synchronise. Holds no AST pointers.
#pragma once

#include <set>
#include <string>
#include <tuple>

namespace ie {

/// Memory that outlives the call.
struct Touch {
  enum class Root {
    Parameter, ///< The object that a pointer or reference parameter points to.
    Global,    ///< A variable with static storage.
    Anywhere,
    ParameterArray, ///< The array around that object.
  };
  static constexpr int thisParameter = -1;

  bool writes = false;
  Root root = Root::Anywhere;
  int parameter = 0;
  std::string global; ///< Its qualified name.
  std::string type;   ///< Its alias class; empty if it may alias any type.
  std::string field;  ///< `Record::member`, if it is known to be one.

  auto key() const {
    return std::tie(writes, root, parameter, global, type, field);
  }
  bool operator<(const Touch &other) const { return key() < other.key(); }
};

/// Includes the effects of everything that the function calls.
struct Effects {
  std::set<Touch> touches;
  /// Atomics, locks, barriers, volatile accesses, tasks or nested regions.
  bool synchronises = false;
  /// Asks for its thread's number, or uses thread-local data.
  bool usesThreadIdentity = false;
  /// The name of a function that could not be seen into, if there is one.
  std::string unknownCallee;
};

} // namespace ie
