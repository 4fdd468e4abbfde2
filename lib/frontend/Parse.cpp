#include "frontend/Parse.h"
#include "command/Toolchain.h"
#include "frontend/Dialect.h"
#include "frontend/Files.h"
#include "frontend/LiveLines.h"
#include "frontend/Options.h"
#include "frontend/PragmaChoices.h"
#include "frontend/Unit.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace ie {
namespace {

bool isInGccIntrinsics(const SourceManager &sources, SourceLocation location) {
  return location.isValid() && sources.isInSystemHeader(location) &&
         isGccIntrinsicsHeader(sources.getPresumedLoc(location).getFilename());
}

/// GCC's `malloc(free, 1)`, of which Clang drops only the attribute.
bool namesDeallocator(const Diagnostic &diagnostic) {
  llvm::SmallString<64> text;
  diagnostic.FormatDiagnostic(text);
  return text.str().ends_with("malloc' attribute takes no arguments") ||
         text.str().ends_with("malloc__' attribute takes no arguments");
}

/// Clang's <stdatomic.h> would defer to GCC's, which it cannot read.
class WithoutGccAtomics : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

private:
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &name) override {
    const std::string path = name.str();
    if (StringRef(path).ends_with("/include/stdatomic.h") &&
        StringRef(path).contains("/gcc/"))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    return ProxyFileSystem::openFileForRead(name);
  }
};

/// Keeps the errors that matter. Those about options count only if nothing was
/// parsed. No other is passed over, since Clang drops what it cannot read.
class ErrorLog : public DiagnosticConsumer {
public:
  std::vector<std::string> aboutOptions, aboutSource;

private:
  static constexpr size_t limit = 20;

  void BeginSourceFile(const LangOptions &, const Preprocessor *) override {
    parsing = true;
  }

  void HandleDiagnostic(DiagnosticsEngine::Level level,
                        const Diagnostic &diagnostic) override {
    std::vector<std::string> &errors = parsing ? aboutSource : aboutOptions;
    if (level < DiagnosticsEngine::Error || errors.size() == limit)
      return;
    llvm::SmallString<128> line;
    if (const SourceLocation at = diagnostic.getLocation(); at.isValid()) {
      const SourceManager &sources = diagnostic.getSourceManager();
      if (level == DiagnosticsEngine::Error &&
          (isInGccIntrinsics(sources, at) || namesDeallocator(diagnostic)))
        return;
      line = sources.getFileLoc(at).printToString(sources) + ": ";
    }
    line += "error: ";
    diagnostic.FormatDiagnostic(line);
    errors.emplace_back(line);
  }

  bool parsing = false;
};

/// An intrinsic with no body is an unknown function to the analysis.
class BodySkipper : public ASTConsumer {
public:
  BodySkipper(bool skipsSystem, const Preprocessor &preprocessor)
      : skipsSystem(skipsSystem), preprocessor(preprocessor) {}

private:
  bool shouldSkipFunctionBody(Decl *function) override {
    const SourceManager &sources = function->getASTContext().getSourceManager();
    const SourceLocation end = sources.getExpansionLoc(function->getEndLoc());
    if (isInGccIntrinsics(sources, function->getLocation()))
      return true;
    return skipsSystem && ((sources.isInSystemHeader(end) &&
                            !isRewritten(sources, sources.getFileID(end))) ||
                           isUneditedTemplate(*function, end));
  }

  /// Its instances may take most of the parse.
  bool isUneditedTemplate(const Decl &function, SourceLocation start) const {
    const IdentifierInfo *name = function.getAsFunction()->getIdentifier();
    if (!function.isTemplated() || !name || name->getName().contains("_ie") ||
        start.isInvalid())
      return false;
    const SourceManager &sources = preprocessor.getSourceManager();
    int depth = 0;
    bool isClosed = false;
    findRawToken(preprocessor,
                 {start, sources.getLocForEndOfFile(sources.getFileID(start))},
                 [&](const Token &token) {
                   depth += token.is(tok::l_brace) - token.is(tok::r_brace);
                   isClosed = token.is(tok::r_brace) && !depth;
                   const StringRef word = token.is(tok::raw_identifier)
                                              ? token.getRawIdentifier()
                                              : "";
                   return isClosed || word.starts_with_insensitive("ie_");
                 });
    return isClosed;
  }

  const bool skipsSystem;
  const Preprocessor &preprocessor;
};

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(const Command &command, bool isExpanded, bool skipsSystem,
              llvm::function_ref<void(const Unit &)> use)
      : command(command), isExpanded(isExpanded), skipsSystem(skipsSystem),
        use(use) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef) override {
    compiler.getPreprocessor().setTokenWatcher(
        [this](const Token &token) { tokens.append(token); });
    if (Preprocessor &preprocessor = compiler.getPreprocessor();
        !command.prelude.empty())
      preprocessor.setPredefines("# 1 \"<built-in>\" 3\n" + command.prelude +
                                 preprocessor.getPredefines());
    compiler.getPreprocessor().addCommentHandler(&directives);
    conditionals.watch(compiler.getPreprocessor(), tokens,
                       command.sameCompiler);
    choices.taken = command.pragmaChoices;
    if (!choices.taken.empty())
      choices.watch(compiler.getPreprocessor(), nullptr);
    else if (canAskCompiler() && !command.sameCompiler && !isExpanded)
      choices.watch(compiler.getPreprocessor(),
                    [this]() -> const LiveLines & { return compilersLines(); });
    compiler.getFrontendOpts().SkipFunctionBodies = isExpanded || skipsSystem;
    return std::make_unique<BodySkipper>(skipsSystem,
                                         compiler.getPreprocessor());
  }

  void EndSourceFileAction() override {
    CompilerInstance &compiler = getCompilerInstance();
    choices.restore();
    compiler.getPreprocessor().removeCommentHandler(&directives);
    if (canAskCompiler() && conditionals.hasChoices())
      conditionals.compare(compilersLines(), compiler.getASTContext(),
                           compiler.getPreprocessor());
    use({compiler.getASTContext(), compiler.getPreprocessor(), tokens,
         conditionals, directives, !compiler.getCodeGenOpts().RelaxedAliasing,
         findUnknownOption(command.flags), command.libraryDirectories,
         choices.taken});
  }

  bool canAskCompiler() const {
    return !skipsSystem && !command.preprocessor.empty();
  }

  const LiveLines &compilersLines() {
    return lines ? *lines
                 : lines.emplace(
                       outputOf(command.preprocessor, /*withErrors=*/false),
                       command.directory);
  }

  const Command &command;
  const bool isExpanded, skipsSystem;
  const llvm::function_ref<void(const Unit &)> use;
  TokenLog tokens;
  Directives directives{tokens};
  Conditionals conditionals;
  PragmaChoices choices;
  std::optional<LiveLines> lines;
};

llvm::Error parseOnce(const Command &command, const FileTexts &overlay,
                      llvm::function_ref<void(const Unit &)> use) {
  const auto memory =
      llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto disk = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      llvm::makeIntrusiveRefCnt<WithoutGccAtomics>(
          llvm::vfs::createPhysicalFileSystem()));
  disk->pushOverlay(memory);
  if (const auto error = disk->setCurrentWorkingDirectory(command.directory))
    return llvm::createFileError(command.directory, error);
  for (const auto &[path, text] : overlay)
    memory->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(text));
  const auto source = disk->getBufferForFile(command.file);
  if (!source)
    return llvm::createFileError(command.file, source.getError());

  // Clang reads expanded text with replacements, and `use` sees it as it was.
  const StringRef text = (*source)->getBuffer();
  const std::vector<std::string> macros = macrosForExpandedHeaders(text);
  std::string expanded;
  if (!macros.empty()) {
    expanded = withoutGccBuiltins(text);
    const auto top = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    disk->pushOverlay(top);
    top->addFile(command.file, 0, llvm::MemoryBuffer::getMemBuffer(expanded));
  }

  std::vector<std::string> arguments = {
      IE_CLANG,          "-fsyntax-only",          "-fopenmp",
      "-Wno-everything", "-fno-caret-diagnostics", "-ferror-limit=0"};
  llvm::append_range(arguments, macros);
  llvm::append_range(arguments, optionsForClang(command));
  arguments.push_back(command.file);

  // Edited text is parsed only to be verified, which needs no library body.
  ErrorLog log;
  bool used = false;
  const auto useIfRight = [&](const Unit &unit) {
    std::copy_n(text.begin(), expanded.size(), expanded.begin());
    used = log.aboutSource.empty();
    if (used)
      use(unit);
  };
  const auto files =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), disk);
  tooling::ToolInvocation invocation(
      arguments,
      std::make_unique<ParseAction>(command, !macros.empty(), !overlay.empty(),
                                    useIfRight),
      files.get());
  invocation.setDiagnosticConsumer(&log);
  invocation.run();
  if (used)
    return llvm::Error::success();
  log.aboutOptions.emplace_back("Clang could not parse it");
  return llvm::createStringError(llvm::join(
      log.aboutSource.empty() ? log.aboutOptions : log.aboutSource, "\n"));
}

} // namespace

llvm::Error parse(const Command &command, const FileTexts &overlay,
                  llvm::function_ref<void(const Unit &)> use) {
  const std::string errors = toString(parseOnce(command, overlay, use));
  if (errors.empty())
    return llvm::Error::success();
  Command again = command;
  again.prelude = declarationsOfGccTypes(errors);
  return again.prelude.empty() ? llvm::createStringError(errors)
                               : parseOnce(again, overlay, use);
}

} // namespace ie
