#include "Pipeline.h"

int main(int argc, char **argv) {
  auto result = ie::rewriteUnit({".", argv[1], {argv + 2, argv + argc}});
  if (!result) {
    llvm::errs() << toString(result.takeError()) << "\n";
    return 1;
  }
  for (const ie::LoopReport &loop : result->loops)
    llvm::outs() << loop.position.line << " " << loop.function << "\n";
}
