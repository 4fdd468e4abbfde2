// Gathers: irregular loads. Prefetching is always legal; reading from a copy
// needs a loop whose every write to the source can be watched.

#include "body/Drafter.h"
#include "body/Independence.h"
#include "executor/Executor.h"

using namespace clang;

namespace ie {
namespace {

/// Further loads stay plain: each source costs a tape, and a check per access.
constexpr size_t mostSources = 4;
/// With more, the few that get a source could not repay compiling a second
/// copy, unless a new order can serve them all.
constexpr size_t mostLoads = 12, mostLoadsToReorder = 128;

struct GatherPart : Part {
  struct Source {
    TokenRange load;
    std::string identity;
    bool mayCopy, isInEveryInstance;
  };
  std::vector<Source> sources;
  std::set<WatchEdit> watches; ///< Of the writes that may reach a source.

  static std::string nameOf(size_t source, const Executor &executor) {
    return executor.name("source" + Twine(source) + "_");
  }
  std::unique_ptr<Part> clone() const override {
    return std::make_unique<GatherPart>(*this);
  }
  bool isEmpty() const override {
    return llvm::none_of(sources, std::mem_fn(&Source::isInEveryInstance));
  }

  void describe(SiteText &site, const Executor &) const override {
    site.sources = sources.size();
    for (const auto &[number, source] : llvm::enumerate(sources))
      if (!site.targets && source.isInEveryInstance &&
          source.identity == sources[0].identity)
        site.traced |= 1U << number;
    site.addTraits(
        {{llvm::any_of(sources, std::mem_fn(&Source::mayCopy)), "IE_COPIES"}});
  }

  std::string open(const Executor &executor) const override {
    std::string text;
    for (const auto &[number, source] : llvm::enumerate(sources))
      text +=
          formatv("IE_SOURCE({0}, {1}, {2}, {3});\n", nameOf(number, executor),
                  executor.name("lane"), number, int(source.mayCopy));
    return text;
  }

  void change(Copy &copy, size_t scope,
              const Executor &executor) const override {
    if (scope > 0)
      return;
    // The check that such a loop's arrays are apart stands for the watches.
    const bool isChecked = executor.site.traits.count("IE_INDEPENDENT") &&
                           !executor.site.traits.count("IE_NEEDS_TEAM");
    executor.addWatches(copy, watches, [&](const WatchEdit &watch) {
      return sources[watch.holder].mayCopy && !isChecked
                 ? nameOf(watch.holder, executor)
                 : "";
    });
    for (const auto &[number, source] : llvm::enumerate(sources))
      if (source.isInEveryInstance)
        copy.surround(source.load, "IE_LOAD(" + nameOf(number, executor) + ", ",
                      ")");
  }

  void print(raw_ostream &out, const Unit &unit) const override {
    for (const auto &[number, source] : llvm::enumerate(sources))
      out << formatv("  source {0}: {1}, {2}\n", number,
                     plainText(unit, source.load),
                     source.mayCopy ? "may be copied" : "prefetched only");
    for (const WatchEdit &watch : watches)
      out << formatv("  watch for source {0}: {1}\n", watch.holder,
                     plainText(unit, watch.tokens));
  }
};

class GatherReader : public Reader {
public:
  explicit GatherReader(Body &body) : body(body) {}

  void see(const Stmt &stmt, const Frame &frame) override {
    const auto *cast = dyn_cast<ImplicitCastExpr>(&stmt);
    if (!cast || cast->getCastKind() != CK_LValueToRValue || frame.caller ||
        body.claim == Body::Claim::Whole)
      return;
    const Expr &lvalue = *cast->getSubExpr();
    const QualType type = lvalue.getType();
    const ASTContext &ast = body.unit.ast;
    // A static member is the same whatever the index, and may have no address.
    if (const auto *member = dyn_cast<MemberExpr>(&bare(lvalue));
        member && isa<VarDecl>(member->getMemberDecl()))
      return;
    if (type->isBuiltinType() && type->isArithmeticType() &&
        !type.isVolatileQualified() && ast.getTypeSize(type) <= 64 &&
        ast.getTypeSize(type) == ast.getTypeAlign(type) &&
        lvalue.getObjectKind() == OK_Ordinary &&
        !isa<AbstractConditionalOperator, BinaryOperator>(bare(lvalue)) &&
        !body.isPrivate(body.locator.placesOf(lvalue, frame)) &&
        body.dependenceOf(lvalue, frame).isGather()) {
      loads.push_back({&lvalue, body.claim == Body::Claim::None});
      body.gathered.push_back(
          {accessTo(lvalue, false, false, frame, body.effects), true});
    }
  }

  bool finds() const override {
    return llvm::any_of(loads, std::mem_fn(&Load::isFree));
  }

  std::optional<Refusal> checkLead(Needs &) const override {
    if (loads.size() > mostLoads &&
        (loads.size() > mostLoadsToReorder || !body.loop.counted() ||
         !proveIndependence(body)))
      return refusalAt(body.unit, Reason::TooLarge, *loads[mostLoads].lvalue);
    return std::nullopt;
  }

  /// The first instance brings the sources; the others keep those they have
  /// too.
  std::optional<Refusal> draft(Drafter &drafter, std::unique_ptr<Part> &shared,
                               bool leads) override {
    const bool isFirst = !shared;
    if (isFirst)
      shared = std::make_unique<GatherPart>();
    auto &part = static_cast<GatherPart &>(*shared);
    const Frame &frame = body.frames.front();
    const bool isQuiet = leads && !body.synchronises && !body.updatesSeen &&
                         !body.takesLocks && body.frames.size() == 1 &&
                         !body.findPointerStore() &&
                         (!body.callsUnknown || body.isTrusted);

    std::set<size_t> present;
    for (const Load &load : loads) {
      body.dependence.of(*load.lvalue, frame);
      const Access access =
          accessTo(*load.lvalue, false, false, frame, body.effects);
      const std::optional<WatchEdit> text = drafter.watchOf(access);
      if (!text || text->form != WatchEdit::Form::Object ||
          (leads && !load.isFree))
        continue;
      const auto number = unsigned(
          llvm::find_if(part.sources,
                        [&](const GatherPart::Source &source) {
                          return source.load.first == text->tokens.first &&
                                 source.load.last == text->tokens.last;
                        }) -
          part.sources.begin());
      if (number == part.sources.size()) {
        if (!isFirst || number == mostSources)
          continue;
        part.sources.push_back(
            {text->tokens, body.aliasing.identityOf(access), true, true});
      }
      present.insert(number);
      part.sources[number].mayCopy &=
          isQuiet && staysInArray(access) &&
          watchWrites(access, number, drafter, part);
    }
    for (const auto &[number, source] : llvm::enumerate(part.sources)) {
      source.isInEveryInstance &= present.count(number) != 0;
      source.mayCopy &= source.isInEveryInstance;
    }
    return std::nullopt;
  }

private:
  bool staysInArray(const Access &load) const {
    const Places places = body.aliasing.anchoredPlacesOf(load);
    return places.size() == 1 && !places[0].mayChangeArray &&
           !body.aliasing.identityOf(load).empty() &&
           !body.dependenceOf(*load.object, *load.frame).changesArray;
  }

  bool watchWrites(const Access &source, unsigned number,
                   const Drafter &drafter, GatherPart &part) const {
    const Aliasing &aliasing = body.aliasing;
    for (const Access &access : body.accesses) {
      if (!access.writes || !aliasing.mayOverlap(source, access))
        continue;
      if (access.object == access.site &&
          aliasing.identityOf(access) == aliasing.identityOf(source))
        return false;
      // A watch speaks once, before the access, so it cannot cover a whole
      // call.
      if (std::optional<WatchEdit> watch = drafter.watchOf(access);
          watch && access.isWhole) {
        watch->holder = number;
        part.watches.insert(*watch);
      } else if (!body.isTrusted) {
        return false;
      }
    }
    return true;
  }

  Body &body;
  /// Irregular loads of a scalar, in the loop's own text.
  struct Load {
    const Expr *lvalue;
    bool isFree; ///< Not in an operand that another reader has claimed.
  };
  std::vector<Load> loads;
};

} // namespace

extern const AccessKind gatherKind = {
    "gather",
    {/*defers=*/false, /*wantsStableThreads=*/true},
    [](Body &body) -> std::unique_ptr<Reader> {
      return std::make_unique<GatherReader>(body);
    }};

} // namespace ie
