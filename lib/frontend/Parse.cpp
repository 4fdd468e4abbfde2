#include "frontend/Parse.h"
#include "frontend/Unit.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace ie {
namespace {

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(bool sameCompiler, llvm::function_ref<void(const Unit &)> use)
      : sameCompiler(sameCompiler), use(use) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef) override {
    compiler.getPreprocessor().setTokenWatcher(
        [this](const Token &token) { tokens.append(token); });
    conditionals.watch(compiler.getPreprocessor(), sameCompiler);
    return std::make_unique<ASTConsumer>();
  }

  void EndSourceFileAction() override {
    CompilerInstance &compiler = getCompilerInstance();
    if (!compiler.getDiagnostics().hasErrorOccurred())
      use({compiler.getASTContext(), compiler.getPreprocessor(), tokens,
           conditionals});
  }

  const bool sameCompiler;
  const llvm::function_ref<void(const Unit &)> use;
  TokenLog tokens;
  Conditionals conditionals;
};

} // namespace

llvm::Error parse(const Command &command, const FileTexts &overlay,
                  llvm::function_ref<void(const Unit &)> use) {
  const auto memory =
      llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto disk = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      llvm::vfs::createPhysicalFileSystem());
  disk->pushOverlay(memory);
  disk->setCurrentWorkingDirectory(command.directory);
  for (const auto &[path, text] : overlay)
    memory->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(text));
  const auto files =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), disk);

  std::vector<std::string> arguments = {IE_CLANG, "-fsyntax-only", "-fopenmp",
                                        "-w", "-fno-caret-diagnostics"};
  llvm::append_range(arguments, command.flags);
  arguments.push_back(command.file);

  std::string diagnostics;
  llvm::raw_string_ostream stream(diagnostics);
  TextDiagnosticPrinter printer(stream, new DiagnosticOptions);
  tooling::ToolInvocation invocation(
      arguments, std::make_unique<ParseAction>(command.sameCompiler, use),
      files.get());
  invocation.setDiagnosticConsumer(&printer);
  if (invocation.run())
    return llvm::Error::success();
  return llvm::createStringError(StringRef(diagnostics).rtrim());
}

} // namespace ie
