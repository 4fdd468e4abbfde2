// Gives the tests two stages that the tools show only through others:
//
//   ie-probe disjoint FILE     whether the sides of each `a += b` are disjoint
//   ie-probe verify FILE EDITED [FLAGS]     the verifier's word on EDITED
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "origins/Tracer.h"
#include "summary/Names.h"
#include "verify/Verify.h"
#include "clang/AST/Expr.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace ie;

namespace {

void printDisjoint(const Unit &unit) {
  const Flows flows(unit);
  Tracer tracer(flows);
  for (const FunctionDecl *function : definedFunctions(unit.ast)) {
    if (isLibraryFunction(*function) || function->isDependentContext())
      continue;
    forEachDescendant(*function->getBody(), [&](const Stmt &stmt) {
      const auto *update = dyn_cast<CompoundAssignOperator>(&stmt);
      if (update && update->getType()->isFloatingType())
        llvm::outs() << "line "
                     << presumedPosition(unit, update->getBeginLoc()).line
                     << (tracer.areDisjoint(*function, *update->getLHS(),
                                            *update->getRHS()->IgnoreImpCasts())
                             ? ": disjoint\n"
                             : ": may overlap\n");
    });
  }
}

llvm::Error verifyFile(const Command &command, StringRef edited) {
  std::vector<Word> original;
  if (llvm::Error error = parse(command, {}, [&](const Unit &unit) {
        original = transcribe(unit, {});
      }))
    return error;
  const auto text = llvm::MemoryBuffer::getFile(edited);
  if (!text)
    return llvm::createFileError(edited, text.getError());
  return verify(command, {{command.file, (*text)->getBuffer().str()}}, original,
                {});
}

} // namespace

int main(int argc, char **argv) {
  const bool verifies = argc >= 4 && StringRef(argv[1]) == "verify";
  if (argc != 3 && !verifies)
    return 2;
  Command command;
  command.file = argv[2];
  command.directory = llvm::sys::path::parent_path(command.file);
  command.flags.assign(argv + (verifies ? 4 : 3), argv + argc);
  llvm::Error error = verifies ? verifyFile(command, argv[3])
                               : parse(command, {}, printDisjoint);
  if (!error)
    return 0;
  llvm::outs() << toString(std::move(error)) << "\n";
  return 1;
}
