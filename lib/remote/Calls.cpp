#include "remote/Calls.h"
#include "analysis/Traffic.h"
#include "frontend/Walk.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace ie {
namespace {

using Role = LibraryCall::Role;

LibraryCall mpiCall(StringRef name) {
  const auto of = [](Role role, unsigned does = 0) {
    return LibraryCall{role, does | Traffic::UsesMpi, ""};
  };
  return llvm::StringSwitch<LibraryCall>(name)
      .Case("Get", of(Role::Access, Traffic::Gets | Traffic::NeedsFlush))
      .Case("Rget", of(Role::Access, Traffic::Gets))
      .Case("Accumulate", of(Role::Access, Traffic::Updates))
      .Cases("Win_flush", "Win_flush_all",
             of(Role::Flush, Traffic::Flushes | Traffic::FlushesTarget))
      .Cases("Win_flush_local", "Win_flush_local_all",
             of(Role::Flush, Traffic::Flushes))
      .Cases("Wait", "Waitall", of(Role::Wait))
      .Cases("Win_fence", "Win_complete", "Win_unlock", "Win_unlock_all",
             of(Role::Closes))
      .Cases("Win_create", "Win_allocate", of(Role::Creates))
      .Cases("Comm_rank", "Comm_size", "Wtime", "Abort", "Type_size",
             "Aint_add", "Aint_diff", {Role::Query, 0, ""})
      .Default({});
}

bool isDeclared(const ASTContext &ast, StringRef name) {
  const auto found = ast.Idents.find(name);
  return found != ast.Idents.end() &&
         !ast.getTranslationUnitDecl()->lookup(found->second).empty();
}

LibraryCall shmemCall(StringRef rest, const FunctionDecl &function) {
  if (llvm::is_contained({"my_pe", "n_pes", "team_my_pe", "team_n_pes",
                          "pe_accessible", "addr_accessible", "global_exit"},
                         rest))
    return {Role::Query, 0, ""};
  const bool inContext = rest.consume_front("ctx_");
  const unsigned operands = function.getNumParams() - inContext;
  if (function.getNumParams() < 2U + inContext ||
      !function.getParamDecl(inContext)->getType()->isPointerType())
    return {};
  const QualType element = function.getParamDecl(inContext)
                               ->getType()
                               ->getPointeeType()
                               .getCanonicalType()
                               .getUnqualifiedType();
  if (!element->isBuiltinType())
    return {};
  const auto access = [&](unsigned does, StringRef macro, const Twine &more) {
    return LibraryCall{Role::Access, does | Traffic::UsesShmem,
                       llvm::formatv("IE_REMOTE_{0}({1}, {2}, {3}{4})", macro,
                                     function.getName(),
                                     inContext ? "IE_IN_CONTEXT" : "IE_PLAIN",
                                     element.getAsString(), more.str())};
  };

  unsigned bits = 8;
  if (StringRef size = rest; size.consume_front("get") && operands == 4 &&
                             (size == "mem" || !size.getAsInteger(10, bits)))
    return access(Traffic::Gets, "GET", ", " + Twine(bits / 8));
  const StringRef type = rest.split('_').first;
  StringRef action = rest.split('_').second;
  if (action == "g" && operands == 2)
    return access(Traffic::Gets, "G", "");
  if (action == "get" && operands == 4)
    return access(Traffic::Gets, "GET",
                  ", sizeof(" + element.getAsString() + ")");

  action.consume_front("atomic_"); // Earlier versions lack the word.
  const StringRef op = llvm::StringSwitch<StringRef>(action)
                           .Cases("add", "inc", "IE_ADDS")
                           .Case("and", "IE_ANDS")
                           .Case("or", "IE_ORS")
                           .Case("xor", "IE_XORS")
                           .Case("set", "IE_OTHERWISE")
                           .Default("");
  const std::string send =
      ("shmem_ctx_" + type + "_atomic_" + (action == "inc" ? "add" : action))
          .str();
  if (op.empty() || operands != (action == "inc" ? 2 : 3) ||
      !isDeclared(function.getASTContext(), send))
    return {};
  return action == "inc" ? access(Traffic::Updates, "INC", ", " + send)
                         : access(action == "set" ? 0U : Traffic::Updates,
                                  "ATOMIC", ", " + op + ", " + send);
}

} // namespace

std::optional<LibraryCall> asLibraryCall(const FunctionDecl &function) {
  if (!function.getIdentifier() || !function.isExternC() || function.hasBody())
    return std::nullopt;
  StringRef name = function.getName();
  if (name.consume_front("MPI_"))
    return mpiCall(name);
  if (name.consume_front("shmem_"))
    return shmemCall(name, function);
  // Their state is of no concern to a remote access, unlike an OpenMP loop's.
  if (llvm::is_contained({"_my_pe", "_num_pes", "rand", "rand_r", "random",
                          "drand48", "erand48", "lrand48", "mrand48", "nrand48",
                          "clock", "clock_gettime", "gettimeofday", "time",
                          "exit"},
                         name))
    return LibraryCall{Role::Query, 0, ""};
  for (const StringRef prefix : {"PMPI_", "MPIX_", "pshmem_", "shmemx_"})
    if (name.starts_with(prefix))
      return LibraryCall();
  return std::nullopt;
}

void forEachLibraryCall(
    const Stmt &code,
    llvm::function_ref<void(const CallExpr &, const LibraryCall &)> visit) {
  forEachDescendant(code, [&](const Stmt &stmt) {
    const auto *call = dyn_cast<CallExpr>(&stmt);
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    if (const auto known = callee ? asLibraryCall(*callee) : std::nullopt)
      visit(*call, *known);
  });
}

bool knowsRemoteLibrary(const ASTContext &ast) {
  return isDeclared(ast, "MPI_Get") || isDeclared(ast, "shmem_getmem");
}

} // namespace ie
