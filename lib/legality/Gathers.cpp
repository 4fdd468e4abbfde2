// RecipeWriter: gathers. Prefetching is always legal; reading from a
// copy needs a loop whose every write to the source can be watched.

#include "frontend/Unit.h"
#include "legality/Anchors.h"
#include "legality/RecipeWriter.h"
#include "legality/Text.h"

using namespace clang;

namespace ie {
namespace {

/// Further loads stay plain: each source costs a tape, and a check per access.
constexpr size_t mostSources = 4, mostIndexArrays = 4;

} // namespace

bool RecipeWriter::watchWrites(const Access &source, unsigned number,
                               std::set<WatchEdit> &watches) const {
  for (const Access &access : body.accesses) {
    if (!access.writes || !aliasing.mayOverlap(source, access))
      continue;
    std::optional<WatchEdit> watch = watchOf(access);
    if (access.object == access.site &&
        aliasing.identityOf(access) == aliasing.identityOf(source))
      return false;
    // A watch speaks once, before the access, so it cannot cover a whole call.
    if (!watch || !access.isWhole) {
      if (!isTrusted)
        return false;
      continue;
    }
    watch->isSource = true;
    watch->holder = number;
    watches.insert(*watch);
  }
  return true;
}

void RecipeWriter::addIndexArrays(bool isFirst) {
  std::vector<Anchor> anchors;
  const auto isAmong = [&](const Anchor &anchor, ArrayRef<Anchor> others) {
    return llvm::any_of(others, [&](const Anchor &other) {
      const auto name = [&](size_t token) {
        return unit.tokens[token].getIdentifierInfo();
      };
      return other.form == anchor.form &&
             name(other.tokens.first) == name(anchor.tokens.first) &&
             name(other.tokens.last) == name(anchor.tokens.last);
    });
  };
  for (const auto &[load, frame] : body.dependence.loads) {
    // Real numbers that an index is computed from change too often to key a
    // plan.
    const auto anchor = load->getType()->isRealFloatingType()
                            ? std::nullopt
                            : findAnchor(*load, *frame, sharing, effects, true);
    if (anchor && anchors.size() < mostIndexArrays &&
        !isAmong(*anchor, anchors))
      anchors.push_back(*anchor);
  }
  if (isFirst)
    recipe.indexArrays = anchors;
  llvm::erase_if(recipe.indexArrays, [&](const Anchor &anchor) {
    return !isAmong(anchor, anchors);
  });
}

std::optional<Refusal> RecipeWriter::addGathers(bool isFirst, bool scatters) {
  addIndexArrays(isFirst);
  const Frame &frame = body.frames.front();
  if (!scatters) {
    std::vector<Body::Located> own = body.simdPragmas;
    llvm::erase_if(own, [&](const Body::Located &pragma) {
      return pragma.frame != &frame;
    });
    if (auto refusal = dropPragmas(own))
      return refusal;
  }
  const bool isQuiet = !scatters && !body.synchronises &&
                       body.updates.empty() && body.pragmas.empty() &&
                       body.lockCalls.empty() && body.frames.size() == 1 &&
                       !body.findPointerStore() &&
                       (!body.callsUnknown || isTrusted);

  std::set<size_t> present;
  for (const Expr *load : body.gathers) {
    const Access access = accessTo(*load, false, false, frame, effects);
    const std::optional<WatchEdit> text = watchOf(access);
    if (!text || text->form != WatchEdit::Form::Object ||
        (!scatters && body.guardedGathers.count(load)))
      continue;
    size_t number =
        size_t(llvm::find_if(recipe.sources,
                             [&](const Recipe::Source &source) {
                               return source.load.first == text->tokens.first &&
                                      source.load.last == text->tokens.last;
                             }) -
               recipe.sources.begin());
    if (number == recipe.sources.size()) {
      if (!isFirst || number == mostSources)
        continue;
      recipe.sources.push_back({text->tokens, true, true});
    }
    present.insert(number);

    const Places places = aliasing.anchoredPlacesOf(access);
    const bool staysInArray =
        places.size() == 1 && !places[0].mayChangeArray &&
        !aliasing.identityOf(access).empty() &&
        !DependenceFinder(effects.variables, sharing.changed, sharing.counters)
             .of(*load, frame)
             .changesArray;
    std::set<WatchEdit> watches;
    recipe.sources[number].mayCopy &=
        isQuiet && staysInArray &&
        watchWrites(access, unsigned(number), watches);
    recipe.scopes[0].watches.merge(watches);
  }
  for (size_t number = 0; number < recipe.sources.size(); ++number) {
    recipe.sources[number].isInEveryInstance &= present.count(number) != 0;
    recipe.sources[number].mayCopy &= recipe.sources[number].isInEveryInstance;
  }
  return std::nullopt;
}

} // namespace ie
