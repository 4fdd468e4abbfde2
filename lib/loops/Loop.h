// A worksharing loop, and where to find them.
#ifndef IE_LOOPS_LOOP_H
#define IE_LOOPS_LOOP_H

#include <vector>

namespace clang {
class FunctionDecl;
class OMPExecutableDirective;
class OMPLoopDirective;
} // namespace clang

namespace ie {

struct Unit;

/// A loop as one function has it: a template has one for each instantiation.
struct LoopInstance {
  const clang::FunctionDecl *function;
  const clang::OMPLoopDirective *directive;
  /// The directives around it in that function, outermost first.
  std::vector<const clang::OMPExecutableDirective *> enclosing;
};

/// One `for` or `parallel for` loop in the user's source text.
struct Loop {
  LoopInstance written; ///< In the template's pattern, if there is one.
  /// Empty for a template that the unit never instantiates.
  std::vector<LoopInstance> instances;
};

/// In source order. Loops in system headers are left out.
std::vector<Loop> findLoops(const Unit &unit);

} // namespace ie

#endif
