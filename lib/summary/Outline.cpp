#include "summary/Outline.h"
#include "analysis/EffectAnalysis.h"

#include "frontend/Files.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "summary/LibraryCalls.h"
#include "summary/Names.h"
#include "text/SameForCompiler.h"
#include "text/Text.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace clang;

namespace ie {
namespace {

/// Spelled alike in C and C++, and without what a conversion may drop.
std::string signatureOf(const FunctionType &type) {
  static const PrintingPolicy policy = [] {
    PrintingPolicy result{LangOptions()};
    result.SuppressTagKeyword = true;
    return result;
  }();
  const auto spell = [](QualType part) {
    return part.getCanonicalType().getUnqualifiedType().getAsString(policy);
  };
  SmallVector<std::string> parameters;
  if (const auto *prototype = dyn_cast<FunctionProtoType>(&type))
    llvm::transform(prototype->param_types(), std::back_inserter(parameters),
                    spell);
  return spell(type.getReturnType()) + " (*)(" + llvm::join(parameters, ", ") +
         ")";
}

SmallVector<const FunctionDecl *> functionsPassedTo(const Stmt &call) {
  SmallVector<const FunctionDecl *> passed;
  if (const auto *expr = dyn_cast<CallExpr>(&call))
    for (const Expr *argument : expr->arguments())
      if (const FunctionDecl *function = namedFunction(*argument))
        passed.push_back(function);
  return passed;
}

std::set<const FunctionDecl *>
libraryHostsOf(ArrayRef<KernelInstance> kernels) {
  std::set<const FunctionDecl *> hosts;
  for (const KernelInstance &kernel : kernels)
    if (isLibraryFunction(*kernel.loop.function))
      hosts.insert(kernel.loop.function);
  return hosts;
}

class Outliner {
public:
  Outliner(const Unit &unit, ArrayRef<KernelInstance> loops)
      : unit(unit), library(libraryHostsOf(loops)) {
    for (const KernelInstance &kernel : loops)
      kernels.emplace(kernel.loop.function, kernel);
  }

  Outline run() {
    summary.file = realPathOf(unit, unit.sources().getMainFileID());
    for (const FunctionDecl *function : unit.functions()) {
      if (function->isDependentContext())
        continue;
      if (!isLibraryFunction(*function))
        addDefinition(*function);
      else if (library.hosts.count(function))
        addLibraryHost(*function);
      if (const auto *method = dyn_cast<CXXMethodDecl>(function);
          method && method->isVirtual())
        addOverrider(*method);
    }
    Function startup;
    startup.key = llvm::xxh3_64bits(summary.file);
    startup.kind = Function::Kind::Startup;
    startup.name = "(initialisers)";
    addFunction(std::move(startup), nullptr,
                findStartupCallSites(*unit.ast.getTranslationUnitDecl()));

    while (!library.addressTaken.empty()) // Each may reveal more.
      for (const FunctionDecl *function :
           std::exchange(library.addressTaken, {}))
        takeAddress(*function);
    for (const FunctionDecl *entry : library.threadEntries)
      summary.threadEntries.push_back(key(*entry));
    for (auto &[key, dispatch] : dispatches) {
      summary.functions.push_back(std::move(dispatch));
      result.definitions.push_back(nullptr);
    }
    return std::move(result);
  }

private:
  FunctionKey key(const FunctionDecl &function) {
    const auto [entry, isNew] = keys.try_emplace(function.getCanonicalDecl());
    if (isNew)
      entry->second = keyOf(unit, function);
    return entry->second;
  }

  FunctionKey key(const CallSites::Callee &callee) {
    if (!callee.function)
      return llvm::xxh3_64bits(signatureOf(*callee.type));
    return callee.isVirtual ? ~key(*callee.function) : key(*callee.function);
  }

  Function functionFor(const FunctionDecl &definition) {
    Function function;
    function.key = key(definition);
    if (definition.isMain())
      function.kind = Function::Kind::Main;
    else if (definition.hasAttr<ConstructorAttr>() ||
             definition.hasAttr<DestructorAttr>())
      function.kind = Function::Kind::Startup;
    else if (definition.isExternallyVisible())
      function.kind = Function::Kind::Visible;
    function.name = definition.getQualifiedNameAsString();
    function.position =
        presumedPosition(unit, definition.getBody()->getBeginLoc());
    function.site = siteOf(unit, definition.getBody()->getBeginLoc());
    return function;
  }

  void addDefinition(const FunctionDecl &definition) {
    Function function = functionFor(definition);
    result.anchors.insert({function.site, {&definition, definition.getBody()}});
    addFunction(std::move(function), &definition, findCallSites(definition));
  }

  /// The user's loops around its callers get flags. Its own calls count as
  /// those callers'.
  void addLibraryHost(const FunctionDecl &definition) {
    Function function = functionFor(definition);
    CallSites sites;
    for (const auto &[_, kernel] :
         llvm::make_range(kernels.equal_range(&definition)))
      sites.aroundLoop[kernel.loop.stmt] = Structure::none;
    addFunction(std::move(function), &definition, sites);
  }

  void addFunction(Function function, const FunctionDecl *definition,
                   const CallSites &sites) {
    const int first = int(summary.structures.size());
    const auto indexOf = [&](int enclosure) {
      return enclosure == Structure::none ? enclosure : first + enclosure;
    };
    for (const CallSites::Enclosure &enclosure : sites.enclosures)
      addStructure(enclosure.kind, enclosure.name, {definition, enclosure.stmt},
                   indexOf(enclosure.parent));
    for (const CallSites::Site &site : sites.calls)
      addCalls(function, definition, site, indexOf(site.enclosure));
    chooseGuardedLoops(function, first);

    for (const auto &[_, kernel] :
         llvm::make_range(kernels.equal_range(definition))) {
      const Stmt *const loop = kernel.loop.stmt;
      const auto around = sites.aroundLoop.find(loop);
      if (around != sites.aroundLoop.end())
        summary.kernels.push_back(
            {function.key, kernel.funcID, siteOf(unit, loop->getBeginLoc()),
             indexOf(around->second),
             isa<OMPExecutableDirective>(loop) &&
                 isOpenMPParallelDirective(
                     cast<OMPExecutableDirective>(loop)->getDirectiveKind())});
    }
    for (const FunctionDecl *taken : sites.addressTaken)
      takeAddress(*taken);
    for (const FunctionDecl *entry : sites.threadEntries)
      summary.threadEntries.push_back(key(*entry));
    summary.functions.push_back(std::move(function));
    result.definitions.push_back(definition);
  }

  int addStructure(Structure::Kind kind, StringRef name, Outline::Anchor anchor,
                   int parent) {
    const SourceLocation at = anchor.stmt->getBeginLoc();
    const std::string site = siteOf(unit, at) + "/" + std::to_string(int(kind));
    summary.structures.push_back(
        {kind, name.str(), presumedPosition(unit, at), site, parent});
    structureAnchors.push_back(anchor);
    if (anchor.function)
      result.anchors.insert({site, anchor});
    return int(summary.structures.size()) - 1;
  }

  void addCalls(Function &caller, const FunctionDecl *definition,
                const CallSites::Site &site, int structure) {
    const auto add = [&](const CallSites::Callee &callee, int inside) {
      const Position at = presumedPosition(unit, site.stmt->getBeginLoc());
      const Call call = {key(callee), inside, at.line, at.column};
      caller.calls.push_back(call);
      result.calls[{caller.key, call.callee, at.line, at.column}] = site.stmt;
    };
    const FunctionDecl *callee = site.callee.function;
    if (!callee || site.callee.isVirtual || !isLibraryFunction(*callee)) {
      add(site.callee, structure);
      return;
    }
    const LibraryCalls::Reach &reach = library.reachOf(*callee);
    for (const LibraryCalls::Callback &callback : reach.callbacks) {
      // Without a statement to guard, the structure has no function.
      const Outline::Anchor anchor = {site.statement ? definition : nullptr,
                                      site.statement ? site.statement
                                                     : site.stmt};
      add(callback.callee,
          callback.through
              ? addStructure(*callback.through, callee->getNameAsString(),
                             anchor, structure)
              : structure);
    }
    for (const FunctionDecl *passed : functionsPassedTo(*site.stmt)) {
      if (reach.startsUnnamedThread)
        summary.threadEntries.push_back(key(*passed));
      else if (!callee->hasBody()) // Such as `qsort`.
        add({passed}, structure);
    }
  }

  /// Marks the outermost serial loop that can take a guard around each call.
  void chooseGuardedLoops(const Function &function, int first) {
    std::vector<bool> isSettled(summary.structures.size() - first);
    for (const Call &call : function.calls)
      for (const Structure *around : summary.nest(call.structure)) {
        const size_t index = around - summary.structures.data();
        if (!isSettled[index - first] &&
            around->kind == Structure::Kind::SerialLoop) {
          const auto [owner, stmt] = structureAnchors[index];
          summary.structures[index].takesGuard =
              owner && guardRange(unit, *owner, *stmt);
          isSettled[index - first] = true;
        }
        if (around->takesGuard || around->isInvalid())
          break;
      }
  }

  /// Returns false if the function leads to none of the user's.
  bool addTarget(FunctionKey from, llvm::function_ref<std::string()> name,
                 const FunctionDecl &target) {
    if (!isLibraryFunction(target)) {
      addDispatch(from, name, key(target));
      return true;
    }
    const LibraryCalls::Reach &reach = library.reachOf(target);
    for (const LibraryCalls::Callback &callback : reach.callbacks)
      addDispatch(from, name, key(callback.callee));
    return !reach.callbacks.empty();
  }

  void addDispatch(FunctionKey from, llvm::function_ref<std::string()> name,
                   FunctionKey to) {
    const auto [entry, isNew] = dispatches.try_emplace(from);
    if (isNew) {
      entry->second.key = from;
      entry->second.kind = Function::Kind::Dispatch;
      entry->second.name = name();
    }
    entry->second.calls.push_back({to});
  }

  void addOverrider(const CXXMethodDecl &overrider) {
    SmallVector<const CXXMethodDecl *> pending = {&overrider};
    llvm::SmallPtrSet<const CXXMethodDecl *, 8> seen;
    while (!pending.empty()) {
      const CXXMethodDecl *method = pending.pop_back_val();
      const auto name = [&] {
        return "virtual " + method->getQualifiedNameAsString();
      };
      if (seen.insert(method).second &&
          addTarget(~key(*method), name, overrider))
        llvm::append_range(pending, method->overridden_methods());
    }
  }

  void takeAddress(const FunctionDecl &function) {
    if (!takenAddresses.insert(function.getCanonicalDecl()).second)
      return;
    const std::string signature =
        signatureOf(*function.getType()->castAs<FunctionType>());
    const FunctionKey pointer = llvm::xxh3_64bits(signature);
    const auto name = [&] { return std::string(signature); };
    const auto *method = dyn_cast<CXXMethodDecl>(&function);
    if (method && method->isVirtual())
      addDispatch(pointer, name, ~key(function));
    else if (addTarget(pointer, name, function))
      summary.addressTaken.push_back(key(function));
  }

  const Unit &unit;
  Outline result;
  Summary &summary = result.summary;
  LibraryCalls library;
  std::multimap<const FunctionDecl *, KernelInstance> kernels;
  std::vector<Outline::Anchor> structureAnchors;
  std::map<FunctionKey, Function> dispatches;
  llvm::DenseMap<const FunctionDecl *, FunctionKey> keys;
  llvm::DenseSet<const FunctionDecl *> takenAddresses;
};

std::vector<InputFile> inputsOf(const Unit &unit) {
  const SourceManager &sources = unit.sources();
  std::vector<InputFile> inputs;
  std::set<StringRef> seen;
  for (const FileID file : filesOf(sources)) {
    const StringRef path = realPathOf(unit, file);
    if (!path.empty() && seen.insert(path).second)
      inputs.push_back({path.str(),
                        llvm::xxh3_64bits(sources.getBufferData(file)),
                        isSystemFile(sources, file)});
  }
  return inputs;
}

} // namespace

bool isExported(const FunctionDecl &function) {
  return function.isExternallyVisible() && !function.isInlined() &&
         !function.isTemplateInstantiation() && !function.isWeak() &&
         !function.isMain() && !function.hasAttr<AsmLabelAttr>();
}

void addInstancesOf(const Loop &loop, std::vector<KernelInstance> &kernels) {
  for (const LoopInstance &instance : loop.instances)
    kernels.push_back({{instance.function, instance.directive},
                       funcIDOf(*loop.written.function)});
}

Outline outline(const Unit &unit, ArrayRef<KernelInstance> kernels) {
  return Outliner(unit, kernels).run();
}

Summary exportSummary(const Unit &unit, Outline outline,
                      EffectAnalysis &effects) {
  Summary summary = std::move(outline.summary);
  summary.inputs = inputsOf(unit);
  for (auto [function, definition] :
       llvm::zip_equal(summary.functions, outline.definitions)) {
    if (!definition || !isExported(*definition))
      continue;
    function.effects = effects.of(*definition);
    if (definition->getBody() &&
        checkSameForCompiler(unit, *definition->getBody(), *definition,
                             effects.withAllCallees({definition})))
      function.effects->unknownCallee = "code that differs between compilers";
  }
  return summary;
}

} // namespace ie
