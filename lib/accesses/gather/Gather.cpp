// Gathers: irregular loads. Prefetching is always legal; reading from a copy
// needs a loop whose every write to the source can be watched.

#include "analysis/Library.h"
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
    size_t scope;
    TokenRange load;
    std::string identity;
    bool isRecord, mayCopy, isInEveryInstance;
  };
  std::vector<Source> sources;
  /// By scope: of the writes that may reach a source.
  std::map<size_t, std::set<WatchEdit>> watches;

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

  Handles handles(const Executor &executor) const override {
    Handles handles = {"ie_source", {}};
    for (size_t number = 0; number < sources.size(); ++number)
      handles.names.push_back(nameOf(number, executor));
    return handles;
  }

  void change(Copy &copy, size_t scope,
              const Executor &executor) const override {
    // The check that such a loop's arrays are apart stands for the watches.
    const bool isChecked = executor.site.traits.count("IE_INDEPENDENT") &&
                           !executor.site.traits.count("IE_NEEDS_TEAM");
    if (const auto own = watches.find(scope); own != watches.end())
      executor.addWatches(copy, own->second, [&](const WatchEdit &watch) {
        return sources[watch.holder].mayCopy && !isChecked
                   ? nameOf(watch.holder, executor)
                   : "";
      });
    for (const auto &[number, source] : llvm::enumerate(sources))
      if (source.isInEveryInstance && source.scope == scope)
        copy.surround(source.load,
                      (source.isRecord ? "IE_NOTED(" : "IE_LOAD(") +
                          nameOf(number, executor) + ", ",
                      ")");
  }

  void print(raw_ostream &out, const Unit &unit) const override {
    for (const auto &[number, source] : llvm::enumerate(sources))
      out << formatv("  source {0}: {1}, {2}\n", number,
                     plainText(unit, source.load),
                     source.mayCopy ? "may be copied" : "prefetched only");
    for (const auto &[scope, own] : watches)
      for (const WatchEdit &watch : own)
        out << formatv("  watch for source {0}: {1}\n", watch.holder,
                       plainText(unit, watch.tokens));
  }
};

/// The lvalues that a load, a structured binding, the trivial copy of a record
/// or the library's arithmetic on one reads.
llvm::SmallVector<const Expr *, 2> objectsReadBy(const Stmt &stmt) {
  if (const auto *cast = dyn_cast<ImplicitCastExpr>(&stmt);
      cast && cast->getCastKind() == CK_LValueToRValue)
    return {cast->getSubExpr()};
  llvm::SmallVector<const Expr *, 2> records;
  const auto *declaration = dyn_cast<DeclStmt>(&stmt);
  if (const auto *whole =
          declaration && declaration->isSingleDecl()
              ? dyn_cast<DecompositionDecl>(declaration->getSingleDecl())
              : nullptr;
      whole && whole->getType()->isReferenceType() &&
      llvm::any_of(whole->bindings(), std::mem_fn(&BindingDecl::getHoldingVar)))
    records.push_back(whole->getInit());
  const std::optional<CallParts> call = asCall(stmt);
  if (call && call->callee && call->callee->isTrivial())
    llvm::append_range(records, call->arguments);
  else if (call && call->callee && isLibrary(*call->callee) &&
           !isAccessor(*call->callee) && call->callee->isOverloadedOperator())
    llvm::copy_if(call->arguments, std::back_inserter(records),
                  [](const Expr *operand) {
                    return operand->getType().isConstQualified() &&
                           operand->getType()->isRecordType();
                  });
  for (const Expr *&record : records)
    if (const auto *moved = dyn_cast<CallExpr>(&spelled(*record));
        moved && moved->isCallToStdMove())
      record = moved->getArg(0);
  llvm::erase_if(
      records, [](const Expr *record) { return !spelled(*record).isLValue(); });
  return records;
}

/// The records that a function of the user's only reads, as in `a.norm()` or
/// `dot(a, b)`. One that touches other memory is looked into instead.
llvm::SmallVector<const Expr *, 2> recordsLentTo(const Stmt &stmt,
                                                 EffectAnalysis &effects) {
  const std::optional<CallParts> call = asCall(stmt);
  if (!call || !call->callee || call->isVirtual || isLibrary(*call->callee) ||
      call->callee->isTrivial())
    return {};
  const Effects &known = effects.of(*call->callee);
  std::map<int, bool> isWritten;
  for (const Touch &touch : known.touches) {
    if (touch.root == Touch::Root::Parameter)
      isWritten[touch.parameter] |= touch.writes;
    else if (touch.root != Touch::Root::Global)
      return {};
  }
  llvm::SmallVector<const Expr *, 2> records;
  for (const auto &[parameter, writes] : isWritten) {
    const Expr *operand = operandOf(*call, parameter);
    if (operand && !writes && !known.synchronises && operand->isLValue() &&
        spelled(*operand).isLValue() && operand->getType()->isRecordType())
      records.push_back(operand);
  }
  return records;
}

bool canGather(QualType type, const ASTContext &ast) {
  return !type.isVolatileQualified() &&
         (type->isRecordType()
              ? holdingOf(type) == Holding::Itself
              : type->isBuiltinType() && type->isArithmeticType() &&
                    ast.getTypeSize(type) <= 64 &&
                    ast.getTypeSize(type) == ast.getTypeAlign(type));
}

class GatherReader : public Reader {
public:
  explicit GatherReader(Body &body) : body(body) {}

  void see(const Stmt &stmt, const Frame &frame) override {
    // A helper that is entered only for its guards keeps its loads.
    if (body.claim == Body::Claim::Whole ||
        (frame.caller && !body.searches &&
         !body.entered.count(body.helperCalls.at(&frame).expr)))
      return;
    for (const Expr *lvalue : objectsReadBy(stmt))
      seeLoad(*lvalue, frame);
    if (!body.entered.count(&stmt))
      for (const Expr *record : recordsLentTo(stmt, body.effects))
        seeLoad(*record, frame);
  }

  void seeLoad(const Expr &lvalue, const Frame &frame) {
    // A static member is the same whatever the index, and may have no address.
    if (const auto *member = dyn_cast<MemberExpr>(&bare(lvalue));
        member && isa<VarDecl>(member->getMemberDecl()))
      return;
    if (canGather(lvalue.getType(), body.unit.ast) &&
        lvalue.getObjectKind() == OK_Ordinary &&
        !isa<AbstractConditionalOperator, BinaryOperator>(bare(lvalue)) &&
        !body.isPrivate(body.locator.placesOf(lvalue, frame)) &&
        body.dependenceOf(lvalue, frame).isGather()) {
      loads.push_back({&lvalue, &frame, body.claim == Body::Claim::None});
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
    const bool usesHelpers = leads && !body.entered.empty();
    if (auto refusal = usesHelpers ? drafter.copyHelpers() : std::nullopt)
      return refusal;
    const bool isQuiet =
        leads && !body.synchronises && !body.updatesSeen && !body.takesLocks &&
        (usesHelpers || body.frames.size() == 1) && !body.findPointerStore() &&
        (!body.callsUnknown || body.isTrusted);

    std::set<size_t> present;
    for (const Load &load : loads) {
      const Frame &frame = *load.frame;
      if (frame.caller && !usesHelpers)
        continue;
      const size_t scope = drafter.scopeOf(frame);
      const bool isRecord = load.lvalue->getType()->isRecordType();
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
                          return source.scope == scope &&
                                 source.isRecord == isRecord &&
                                 source.load.first == text->tokens.first &&
                                 source.load.last == text->tokens.last;
                        }) -
          part.sources.begin());
      if (number == part.sources.size()) {
        if (!isFirst || number == mostSources)
          continue;
        part.sources.push_back({scope, text->tokens,
                                body.aliasing.identityOf(access), isRecord,
                                !isRecord, true});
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
           !body.mayBeOwn(places[0]) &&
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
        part.watches[drafter.scopeOf(*access.frame)].insert(*watch);
      } else if (!body.isTrusted) {
        return false;
      }
    }
    return true;
  }

  Body &body;
  struct Load {
    const Expr *lvalue;
    const Frame *frame;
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
