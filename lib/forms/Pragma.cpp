// Pragma: reading the clauses and the header.

#include "forms/Pragma.h"
#include "frontend/Walk.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace ie {
namespace {

/// Splits tokens at the commas, or before the words, outside all brackets.
std::vector<TokenRange> split(const Unit &unit, TokenRange tokens,
                              bool atWords) {
  std::vector<TokenRange> parts;
  int depth = 0;
  bool isOpen = false;
  for (size_t i = tokens.first; i <= tokens.last; ++i) {
    const Token &token = unit.tokens[i];
    if (depth == 0 && token.is(tok::comma)) {
      isOpen = false;
      continue;
    }
    if (!isOpen || (atWords && depth == 0 && token.isNot(tok::l_paren)))
      parts.push_back({i, i});
    isOpen = true;
    parts.back().last = i;
    depth += token.isOneOf(tok::l_paren, tok::l_square) -
             token.isOneOf(tok::r_paren, tok::r_square);
  }
  return parts;
}

class PragmaReader {
public:
  PragmaReader(const Body &body, const Needs &needs, Pragma &pragma)
      : loop(body.loop), directive(*loop.directive), sharing(body.sharing),
        needs(needs), effects(body.effects), unit(body.unit), pragma(pragma) {}

  std::optional<Refusal> read() {
    const auto whole = tokensOf(unit, directive),
               inner = tokensOf(unit, *directive.getRawStmt());
    const auto body = tokensOf(unit, loop.body());
    if (!whole || !inner || !body ||
        unit.tokens[inner->first - 1].isNot(tok::annot_pragma_openmp_end))
      return refusalAt(unit, Reason::NotEditable, directive);
    pragma.words = {whole->first + 1, inner->first - 2};
    pragma.code = *inner;
    pragma.body = *body;
    for (const TokenRange tokens : split(unit, pragma.words, true)) {
      const Clause clause = {
          unit.preprocessor.getSpelling(unit.tokens[tokens.first]), tokens};
      if (!readClause(clause))
        return refusalAt(unit, Reason::UnsupportedClause,
                         SourceRange(unit.tokens[tokens.first].getLocation(),
                                     unit.tokens[tokens.last].getLocation()));
    }
    pragma.isStateless &= !carriesState();
    if (!loop.counted())
      return std::nullopt;
    if (const Stmt *between = findInterveningCode())
      return refusalAt(unit, Reason::UnsupportedClause, *between);
    readBounds();
    pragma.canSlice = !hasDirectiveBetween(inner->first, body->first) &&
                      !hasDirectiveBetween(body->last, inner->last);
    // A copy drops `simd`, which would also have kept the counter's last value.
    if (isOpenMPSimdDirective(directive.getDirectiveKind()) &&
        llvm::any_of(sharing.counters, [&](const VarDecl *counter) {
          return !sharing.changed.of(*counter).isDeclared;
        }))
      return refusalAt(unit, Reason::UnsupportedClause, directive);
    return std::nullopt;
  }

private:
  /// A copy cannot be cut inside a conditional.
  bool hasDirectiveBetween(size_t first, size_t last) const {
    return first < last && spansConditional(unit, {first, last});
  }

  std::optional<TokenRange> pureTokens(const Expr *expr) {
    if (!expr || !isPure(*expr, {loop.function, {}}, effects))
      return std::nullopt;
    const bool isSet = !uses(*expr, [&](const VarDecl &variable) {
      return !sharing.isSetBefore(variable);
    });
    return isSet ? tokensOf(unit, expr->getSourceRange()) : std::nullopt;
  }

  bool readClause(const Clause &clause) {
    const auto is = [&](std::initializer_list<StringRef> names) {
      return llvm::is_contained(names, clause.name);
    };
    const std::string first = unit.preprocessor.getSpelling(
        unit.tokens[std::min(clause.tokens.first + 2, clause.tokens.last)]);
    const TokenRange inside = {clause.tokens.first + 2, clause.tokens.last - 1};
    const std::string modifier =
        inside.first < inside.last &&
                unit.tokens[inside.first + 1].is(tok::colon)
            ? first
            : "";
    if (is({"parallel", "for", "simd", "safelen", "simdlen", "aligned",
            "nontemporal", "order", "shared"}))
      return true;
    if (is({"default"}))
      return first == "none" || first == "shared";
    if (is({"nowait"}))
      return pragma.hasNowait = true;
    if (is({"schedule"}))
      return readSchedule(clause, inside);
    if (is({"reduction"}))
      return readReduction(inside);
    if (is({"num_threads"})) {
      const Expr *count = writtenExpression(
          directive.getSingleClause<OMPNumThreadsClause>()->getNumThreads());
      // It is unspecified whether a false `if` spares the call.
      pragma.needsStandIn = !isPure(*count, {loop.function, {}}, effects);
      if (pragma.needsStandIn && (directive.hasClausesOfKind<OMPIfClause>() ||
                                  holds<LambdaExpr, StmtExpr>(*count)))
        return false;
      pragma.threads = inside;
    }
    if (is({"if"}) && modifier == "simd")
      return true;
    if (is({"if"}) && !readCondition(inside))
      return false;
    if (is({"lastprivate"}) && !modifier.empty())
      return false;
    if (is({"ordered"}) && needs.defers)
      return false;
    pragma.isStateless &=
        !is({"firstprivate", "lastprivate", "linear", "ordered", "copyin"});
    pragma.holdsBarrier |= is({"linear", "lastprivate"});
    pragma.clauses.push_back(clause);
    return is({"if", "num_threads", "proc_bind", "copyin", "private",
               "firstprivate", "lastprivate", "linear", "collapse", "ordered"});
  }

  bool readCondition(TokenRange inside) {
    const bool hasModifier = unit.tokens[inside.first + 1].is(tok::colon);
    pragma.condition = {inside.first + (hasModifier ? 2 : 0), inside.last};
    return llvm::all_of(directive.getClausesOfKind<OMPIfClause>(),
                        [&](const OMPIfClause *clause) {
                          return isPure(
                              *writtenExpression(clause->getCondition()),
                              {loop.function, {}}, effects);
                        });
  }

  bool readSchedule(const Clause &clause, TokenRange inside) {
    const auto &schedule = *directive.getSingleClause<OMPScheduleClause>();
    pragma.scheduleClause = clause.tokens;
    switch (schedule.getScheduleKind()) {
    case OMPC_SCHEDULE_static:
      pragma.schedule = Pragma::Schedule::Static;
      break;
    case OMPC_SCHEDULE_dynamic:
      pragma.schedule = Pragma::Schedule::Dynamic;
      break;
    case OMPC_SCHEDULE_guided:
      pragma.schedule = Pragma::Schedule::Guided;
      break;
    default:
      pragma.schedule = Pragma::Schedule::Other;
    }
    if (!schedule.getChunkSize())
      return true;
    // Each thread of the copy evaluates the chunk.
    const auto kind = unit.tokens.indexOf(
        const_cast<OMPScheduleClause &>(schedule).getScheduleKindLoc());
    if (!kind)
      return false;
    pragma.chunk = {*kind + 2, inside.last};
    const std::optional<llvm::APSInt> size =
        schedule.getChunkSize()->getIntegerConstantExpr(unit.ast);
    pragma.hasUnitChunk = size && *size == 1;
    return size || pureTokens(writtenExpression(schedule.getChunkSize()));
  }

  bool readReduction(TokenRange inside) {
    const OMPReductionClause &clause = *llvm::to_vector(
        directive.getClausesOfKind<OMPReductionClause>())[reductionsSeen++];
    if (clause.getModifier() == OMPC_REDUCTION_inscan ||
        clause.getModifier() == OMPC_REDUCTION_task)
      return false;
    const auto colon = unit.tokens.indexOf(clause.getColonLoc());
    if (!colon)
      return false;
    Pragma::Reduction kept = {{inside.first, *colon}, {}};
    const std::vector<TokenRange> items =
        split(unit, {*colon + 1, inside.last}, false);
    if (items.size() != clause.varlist_size())
      return false;
    for (const auto [tokens, item] : llvm::zip(items, clause.children())) {
      const auto *section =
          dyn_cast<ArraySectionExpr>(cast<Expr>(item)->IgnoreParenImpCasts());
      if (!needs.takenArrays.count(variableOfItem(item)))
        kept.items.push_back(tokens);
      else
        pragma.reducedArrays.emplace_back(
            TokenRange{tokens.first, tokens.first},
            pureTokens(section ? section->getLength() : nullptr));
    }
    if (!kept.items.empty())
      pragma.reductions.push_back(kept);
    return true;
  }

  /// Code between collapsed loops is no part of the body, and runs an
  /// unspecified number of times.
  const Stmt *findInterveningCode() const {
    const Stmt *level = directive.getRawStmt();
    for (unsigned depth = 0; depth < loop.counted()->getLoopsNumber();
         ++depth) {
      level = level->IgnoreContainers();
      if (const auto *plain = dyn_cast<ForStmt>(level))
        level = plain->getBody();
      else if (const auto *range = dyn_cast<CXXForRangeStmt>(level))
        level = range->getBody();
      else
        return level;
    }
    return nullptr;
  }

  /// True if a private object is constructed, or the body can see what its
  /// thread has reduced so far.
  bool carriesState() const {
    bool carries = !onlyAccumulates(directive, unit.ast, needs.takenArrays);
    forEachPrivatised(directive, [&](const OMPClause &clause, const Expr &,
                                     const VarDecl &variable) {
      const CXXRecordDecl *record = variable.getType()
                                        .getNonReferenceType()
                                        ->getBaseElementTypeUnsafe()
                                        ->getAsCXXRecordDecl();
      carries |= isa<OMPPrivateClause>(clause) && record &&
                 !record->hasTrivialDefaultConstructor();
    });
    return carries;
  }

  void readBounds() {
    const auto *header = dyn_cast<ForStmt>(directive.getRawStmt());
    const auto counting = header ? asCountingLoop(*header) : std::nullopt;
    if (!counting || loop.counted()->getLoopsNumber() > 1 ||
        unit.ast.getTypeSize(counting->counter->getType()) < 32 ||
        unit.ast.getTypeSize(counting->counter->getType()) > 64 ||
        !counting->counter->getType()->isBuiltinType() ||
        !counting->canSpell(*counting->first, unit) ||
        !counting->canSpell(*counting->bound, unit) ||
        !counting->bound->getType()->isIntegerType())
      return;
    const auto first = pureTokens(counting->first),
               bound = pureTokens(counting->bound);
    // Compilers differ where C's comparison would convert the counter instead.
    const QualType type = counting->counter->getType();
    Expr::EvalResult start;
    const QualType compared = counting->bound->getType();
    const bool isPortable =
        (counting->counter->hasLocalStorage() ||
         !unit.ast.getLangOpts().CPlusPlus) &&
        (compared->isSignedIntegerType()
             ? unit.ast.getTypeSize(compared) == unit.ast.getTypeSize(type)
             : type->isUnsignedIntegerType() ||
                   (counting->first->EvaluateAsInt(start, unit.ast) &&
                    start.Val.getInt().isNonNegative()));
    if (first && bound && !spansDirective(unit, {first->first, bound->last}))
      pragma.bounds = {*first,
                       *bound,
                       counting->includesBound,
                       type.getCanonicalType().getAsString(),
                       counting->counter->getNameAsString(),
                       isPortable};
  }

  const LoopInstance &loop;
  const OMPExecutableDirective &directive;
  const Sharing &sharing;
  const Needs &needs;
  EffectAnalysis &effects;
  const Unit &unit;
  Pragma &pragma;
  int reductionsSeen = 0;
};

} // namespace

const Expr *writtenExpression(const Expr *expr) {
  const auto *captured = dyn_cast_or_null<OMPCapturedExprDecl>(
      variableNamedBy(expr ? expr->IgnoreImpCasts() : nullptr));
  return captured ? captured->getInit() : expr;
}

std::optional<Refusal> Pragma::read(const Body &loop, const Needs &needs) {
  const bool callsUnknown = loop.callsUnknown && !loop.isTrusted;
  mindsThread = loop.usesThreadIdentity || loop.synchronises || callsUnknown;
  mayWait =
      loop.synchronises || callsUnknown || (loop.takesLocks && !needs.defers);
  const std::optional<Refusal> refusal =
      PragmaReader(loop, needs, *this).read();
  canSlice &= !needs.runsWhole && !needsLargeFrame(loop);
  if (!refusal)
    readItinerary(loop, needs);
  return refusal;
}

bool Pragma::meet(const Construct &construct) {
  const auto &other = static_cast<const Pragma &>(construct);
  if (bounds && (!other.bounds || other.bounds->type != bounds->type))
    bounds.reset();
  if (bounds)
    bounds->isPortable &= other.bounds->isPortable;
  canSlice &= other.canSlice;
  if (!(itinerary == other.itinerary))
    itinerary = {};
  needsStandIn |= other.needsStandIn;
  mindsThread |= other.mindsThread;
  mayWait |= other.mayWait;
  isStateless &= other.isStateless;
  return reducedArrays.size() == other.reducedArrays.size() &&
         teamMeets == other.teamMeets;
}

} // namespace ie
