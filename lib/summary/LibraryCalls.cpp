#include "summary/LibraryCalls.h"
#include "summary/Names.h"
#include "clang/AST/Decl.h"

using namespace clang;

namespace ie {

const CallSites &LibraryCalls::sitesOf(const FunctionDecl &definition) {
  const auto [entry, isNew] = sites.try_emplace(&definition);
  if (isNew) {
    entry->second = findCallSites(definition);
    llvm::append_range(addressTaken, entry->second.addressTaken);
    llvm::append_range(threadEntries, entry->second.threadEntries);
  }
  return entry->second;
}

const LibraryCalls::Reach &LibraryCalls::reachOf(const FunctionDecl &function) {
  const auto [entry, isNew] = reaches.try_emplace(function.getCanonicalDecl());
  Reach &reach = entry->second;
  if (!isNew)
    return reach;

  using Through = std::optional<Structure::Kind>;
  std::set<std::tuple<const void *, bool, Through>> seen;
  std::set<const FunctionDecl *> reachedHosts;
  SmallVector<std::pair<const FunctionDecl *, Through>> pending = {
      {&function, std::nullopt}};
  while (!pending.empty()) {
    const auto [caller, outside] = pending.pop_back_val();
    const FunctionDecl *definition = nullptr;
    if (!caller->getBody(definition) || definition->isDependentContext())
      continue;
    // The runtime sees for itself what structures the library puts around it.
    if (hosts.count(definition) && reachedHosts.insert(definition).second)
      reach.callbacks.push_back({{definition}, std::nullopt});
    const CallSites &found = sitesOf(*definition);
    reach.startsUnnamedThread |= found.startsUnnamedThread;
    for (const CallSites::Site &call : found.calls) {
      Through through = outside;
      for (int i = call.enclosure; i != Structure::none;
           i = found.enclosures[i].parent)
        through = std::max(through, Through(found.enclosures[i].kind));
      const auto &[callee, isVirtual, type] = call.callee;
      if (!seen.emplace(callee ? static_cast<const void *>(callee) : type,
                        isVirtual, through)
               .second)
        continue;
      if (callee && !isVirtual && isLibraryFunction(*callee))
        pending.emplace_back(callee, through);
      else
        reach.callbacks.push_back({call.callee, through});
    }
  }
  return reach;
}

} // namespace ie
