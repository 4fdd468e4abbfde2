#include "legality/Directive.h"
#include "analysis/Scan.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "legality/Meeting.h"
#include "legality/Text.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace ie {
namespace {

/// None unless OpenMP itself defines the reduction of this item, and partial
/// results other than the original's add up to the same.
std::optional<Operator> operatorOf(const OMPReductionClause &clause,
                                   const VarDecl &variable) {
  QualType element = variable.getType().getNonReferenceType();
  element = variable.getASTContext().getBaseElementType(
      element->isPointerType() ? element->getPointeeType() : element);
  // No program may declare its own for an arithmetic type.
  if (!element->isBuiltinType() && !element->isAnyComplexType())
    return std::nullopt;
  const std::string name = clause.getNameInfo().getAsString();
  for (const auto &[spelling, op] : {std::pair("operator+", Operator::Add),
                                     {"operator-", Operator::Add},
                                     {"operator*", Operator::Mul},
                                     {"operator&", Operator::And},
                                     {"operator|", Operator::Or},
                                     {"operator^", Operator::Xor},
                                     {"min", Operator::Min},
                                     {"max", Operator::Max}})
    if (name == spelling && (op != Operator::Mul || element->isIntegerType()))
      return op;
  return std::nullopt;
}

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

/// True if `code` uses the variable only in statements that update it by `op`.
bool onlyUpdates(const Stmt &code, const VarDecl &variable, Operator op,
                 const ASTContext &ast) {
  const auto isIt = [&](const VarDecl &other) { return &other == &variable; };
  if (const std::optional<Update> update = matchUpdate(code, ast);
      update && stepOf(wholeObjectOf(*update->element)).variable == &variable)
    return llvm::all_of(update->terms, [&](const Update::Term &term) {
      return reducesAs(term.op, op) &&
             !(term.operand && uses(*term.operand, isIt));
    });
  if (isa<Expr, DeclStmt>(code))
    return !uses(code, isIt);
  bool holds = true;
  forEachChild(code, [&](const Stmt &child) {
    holds &= onlyUpdates(child, variable, op, ast);
  });
  return holds;
}

class PragmaReader {
public:
  PragmaReader(const LoopInstance &loop, const Sharing &sharing,
               const std::set<const VarDecl *> &scattered,
               EffectAnalysis &effects, Pragma &pragma)
      : loop(loop), directive(*loop.directive), sharing(sharing),
        scattered(scattered), effects(effects), unit(effects.unit),
        pragma(pragma) {}

  std::optional<Refusal> read(bool scatters) {
    const auto whole = tokensOf(unit, directive),
               inner = tokensOf(unit, *directive.getRawStmt());
    const auto body = tokensOf(unit, *directive.getBody());
    if (!whole || !inner || !body ||
        unit.tokens[inner->first - 1].isNot(tok::annot_pragma_openmp_end))
      return refusalAt(unit, Reason::NotEditable, directive);
    pragma.loop = *inner;
    pragma.body = *body;
    for (const TokenRange tokens :
         split(unit, {whole->first + 1, inner->first - 2}, true)) {
      const Clause clause = {
          unit.preprocessor.getSpelling(unit.tokens[tokens.first]), tokens};
      if (!readClause(clause, scatters))
        return refusalAt(unit, Reason::UnsupportedClause,
                         SourceRange(unit.tokens[tokens.first].getLocation(),
                                     unit.tokens[tokens.last].getLocation()));
    }
    if (const Stmt *between = findInterveningCode())
      return refusalAt(unit, Reason::UnsupportedClause, *between);
    pragma.isStateless &= !carriesState();
    readBounds();
    if (auto refusal = chooseShape(scatters))
      return refusal;
    if (pragma.shape == Shape::Combined)
      findOuterConstants();
    // A solo loop keeps its pragma, and a copy drops `simd`, which would also
    // have kept the counter's last value.
    if (isOpenMPSimdDirective(directive.getDirectiveKind()) &&
        (pragma.shape == Shape::Solo ||
         llvm::any_of(sharing.counters, [&](const VarDecl *counter) {
           return !sharing.changed.of(*counter).isDeclared;
         })))
      return refusalAt(unit, Reason::UnsupportedClause, directive);
    return std::nullopt;
  }

private:
  std::optional<TokenRange> pureTokens(const Expr *expr) {
    if (!expr || !isPure(*expr, {loop.function, {}}, effects))
      return std::nullopt;
    const bool isSet = !uses(*expr, [&](const VarDecl &variable) {
      return !sharing.isSetBefore(variable);
    });
    return isSet ? tokensOf(unit, expr->getSourceRange()) : std::nullopt;
  }

  /// Clang moves a clause's expression into a variable of its own.
  static const Expr *written(const Expr *expr) {
    const auto *captured = dyn_cast_or_null<OMPCapturedExprDecl>(
        variableNamedBy(expr ? expr->IgnoreImpCasts() : nullptr));
    return captured ? captured->getInit() : expr;
  }

  bool readClause(const Clause &clause, bool scatters) {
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
      const Expr *count = written(
          directive.getSingleClause<OMPNumThreadsClause>()->getNumThreads());
      if (!isPure(*count, {loop.function, {}}, effects))
        return false;
      pragma.threads = inside;
    }
    if (is({"if"}) && modifier == "simd")
      return true;
    if (is({"if"}) && !readCondition(inside))
      return false;
    if (is({"lastprivate"}) && !modifier.empty())
      return false;
    if (is({"ordered"}) && scatters)
      return false;
    pragma.isStateless &=
        !is({"firstprivate", "lastprivate", "linear", "ordered", "copyin"});
    pragma.isBound |= is({"proc_bind"});
    pragma.clauses.push_back(clause);
    return is({"if", "num_threads", "proc_bind", "copyin", "private",
               "firstprivate", "lastprivate", "linear", "collapse", "ordered"});
  }

  bool readCondition(TokenRange inside) {
    const bool hasModifier = unit.tokens[inside.first + 1].is(tok::colon);
    pragma.condition = {inside.first + (hasModifier ? 2 : 0), inside.last};
    return llvm::all_of(directive.getClausesOfKind<OMPIfClause>(),
                        [&](const OMPIfClause *clause) {
                          return isPure(*written(clause->getCondition()),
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
    return pureTokens(written(schedule.getChunkSize())).has_value() ||
           schedule.getChunkSize()->isIntegerConstantExpr(unit.ast);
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
      if (!scattered.count(variableOfItem(item)))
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
    for (unsigned depth = 0; depth < directive.getLoopsNumber(); ++depth) {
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
    bool carries = !onlyAccumulates(directive, unit.ast, scattered);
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
    if (!counting || directive.getLoopsNumber() > 1 ||
        unit.ast.getTypeSize(counting->counter->getType()) < 32 ||
        unit.ast.getTypeSize(counting->counter->getType()) > 64 ||
        !counting->counter->getType()->isBuiltinType() ||
        !counting->bound->getType()->isIntegerType())
      return;
    const auto first = pureTokens(counting->first),
               bound = pureTokens(counting->bound);
    if (first && bound && !spansDirective(unit, {first->first, bound->last}))
      pragma.bounds = {
          *first, *bound, counting->includesBound,
          counting->counter->getType().getCanonicalType().getAsString()};
  }

  void findOuterConstants() {
    forEachDescendant(directive, [&](const Stmt &stmt) {
      const auto *name = dyn_cast<DeclRefExpr>(&stmt);
      const VarDecl *variable = variableNamedBy(name);
      if (!variable || !variable->hasLocalStorage() ||
          isLocalTo(*variable, *loop.function) ||
          !variable->isUsableInConstantExpressions(unit.ast))
        return;
      if (const auto token = unit.tokens.indexOf(name->getLocation());
          token && *token < pragma.body.first)
        pragma.outerConstants.push_back(*token);
    });
  }

  std::optional<Refusal> chooseShape(bool scatters) {
    const auto has = [&](StringRef name) {
      return llvm::any_of(pragma.clauses, [&](const Clause &clause) {
        return clause.name == name;
      });
    };
    pragma.holdsBarrier = has("linear") || has("lastprivate");
    if (isOpenMPParallelDirective(directive.getDirectiveKind()))
      return checkSplit();
    if (const Stmt *cancel = findCancellation(loop))
      return refusalAt(unit, Reason::Synchronises, *cancel);
    const Stmt *wait = scatters ? findWaitBefore(loop, effects) : nullptr;
    // A reduction may wait for the team, while a thread waits for its turn.
    const bool mayMeet = !wait && (!pragma.hasNowait || endsRegion(loop)) &&
                         pragma.reductions.empty();
    pragma.shape = scatters && mayMeet ? Shape::Team : Shape::Solo;
    // A solo body stands twice in its loop, and may hold `ordered` only once.
    if (has("ordered"))
      return refusalAt(unit, Reason::UnsupportedClause, directive);
    if (!wait)
      return std::nullopt;

    // A thread that waits for the updates must get them before any barrier.
    pragma.flushesFirst = !pragma.hasNowait;
    const SourceLocation start = directive.getBeginLoc();
    const bool isLine =
        start.isFileID() && *unit.sources().getCharacterData(start) == '#';
    if (!pragma.reductions.empty() || pragma.holdsBarrier ||
        (pragma.flushesFirst && !isLine))
      return refusalAt(unit, Reason::NeedsBarrier, *wait);
    return std::nullopt;
  }

  /// Compilers differ on which side of a combined construct's region its header
  /// is evaluated.
  std::optional<Refusal> checkSplit() const {
    const Frame frame = {loop.function, {}};
    Scan header(effects);
    OMPLoopBasedDirective::doForAllLoops(
        directive.getRawStmt(), /*TryImperfectlyNestedLoops=*/true,
        directive.getLoopsNumber(), [&](unsigned, const Stmt *level) {
          if (const auto *plain = dyn_cast<ForStmt>(level))
            for (const Stmt *part : std::initializer_list<const Stmt *>{
                     plain->getInit(), plain->getCond(), plain->getInc()})
              header.scan(*part, frame);
          return false;
        });
    const auto *schedule = directive.getSingleClause<OMPScheduleClause>();
    if (schedule && schedule->getChunkSize())
      header.scan(*written(schedule->getChunkSize()), frame);
    if (header.usesThreadIdentity)
      return refusalAt(unit, Reason::NotCopyable, *header.usesThreadIdentity);
    return std::nullopt;
  }

  const LoopInstance &loop;
  const OMPLoopDirective &directive;
  const Sharing &sharing;
  const std::set<const VarDecl *> &scattered;
  EffectAnalysis &effects;
  const Unit &unit;
  Pragma &pragma;
  int reductionsSeen = 0;
};

} // namespace

Sharing::Sharing(const LoopInstance &loop)
    : changed(*loop.directive), function(*loop.function),
      isCombined(
          isOpenMPParallelDirective(loop.directive->getDirectiveKind())) {
  forEachDescendant(*loop.directive, [&](const Stmt &stmt) {
    if (const auto *declaration = dyn_cast<DeclStmt>(&stmt))
      for (const Decl *decl : declaration->decls()) {
        const auto *variable = dyn_cast<VarDecl>(decl);
        if (variable && !variable->hasExternalStorage())
          innerNames.insert(variable->getIdentifier());
        else
          hidesAnyName |= !isa<StaticAssertDecl, TypedefNameDecl>(decl);
        if (const auto *alias = dyn_cast<TypedefNameDecl>(decl))
          innerNames.insert(alias->getIdentifier());
      }
  });
  for (const Expr *counter : loop.directive->counters())
    if (const VarDecl *variable = variableNamedBy(counter))
      counters.push_back(variable);
  forEachPrivatised(*loop.directive, [&](const OMPClause &clause,
                                         const Expr &item,
                                         const VarDecl &variable) {
    const auto *reduction = dyn_cast<OMPReductionClause>(&clause);
    const bool isSection = isa<ArraySectionExpr>(item.IgnoreParenImpCasts());
    const std::optional<Operator> op =
        reduction ? operatorOf(*reduction, variable) : std::nullopt;
    if (op && (isSection || (variable.getType()->isArrayType() &&
                             variableNamedBy(item.IgnoreParenImpCasts()))))
      reducedArrays[&variable] = *op;
    else
      privateHere.insert(&variable);
    if (reduction && !op)
      otherReductions.insert(&variable);
    if (isa<OMPFirstprivateClause>(clause))
      copiedIn.insert(&variable);
  });
  for (const OMPExecutableDirective *outer : llvm::reverse(loop.enclosing)) {
    if (!isCombined && isOpenMPParallelDirective(outer->getDirectiveKind())) {
      region.emplace(*outer);
      forEachPrivatised(*outer, [&](const OMPClause &, const Expr &,
                                    const VarDecl &variable) {
        privateAround.insert(&variable);
      });
      break;
    }
  }
}

bool Sharing::isPrivate(const VarDecl &variable) const {
  if (isThreadLocal(variable) || privateHere.count(&variable) ||
      privateAround.count(&variable) || llvm::is_contained(counters, &variable))
    return true;
  if (!isLocalTo(variable, function) || variable.getType()->isReferenceType())
    return false;
  return changed.of(variable).isDeclared ||
         (!isCombined && (!region || region->of(variable).isDeclared));
}

bool Sharing::isSetBefore(const VarDecl &variable) const {
  return !changed.of(variable).changes() &&
         !llvm::is_contained(counters, &variable) &&
         (!privateHere.count(&variable) || copiedIn.count(&variable));
}

bool Sharing::meansTheSameBefore(const Unit &unit, TokenRange tokens) const {
  for (size_t at = tokens.first; at <= tokens.last; ++at) {
    const bool isMember =
        at > tokens.first &&
        unit.tokens[at - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon);
    if (unit.tokens[at].is(tok::identifier) && !isMember &&
        (hidesAnyName || innerNames.count(unit.tokens[at].getIdentifierInfo())))
      return false;
  }
  return true;
}

std::optional<CountingLoop> asCountingLoop(const ForStmt &loop) {
  const auto *test = dyn_cast_or_null<BinaryOperator>(
      loop.getCond() ? &bare(*loop.getCond()) : nullptr);
  if (!test || !loop.getInc() || !loop.getInit() ||
      !llvm::is_contained({BO_LT, BO_LE, BO_NE}, test->getOpcode()))
    return std::nullopt;
  const VarDecl *counter =
      variableNamedBy(test->getLHS()->IgnoreParenImpCasts());
  if (!counter || !counter->getType()->isIntegerType())
    return std::nullopt;
  const VariableUses start = Variables(*loop.getInit()).of(*counter);
  const auto *step = dyn_cast<UnaryOperator>(loop.getInc());
  const auto *declaration = dyn_cast<DeclStmt>(loop.getInit());
  const auto *assignment = dyn_cast<BinaryOperator>(loop.getInit());
  // An unsigned counter may reach its bound by wrapping around.
  if (test->getOpcode() == BO_NE &&
      !counter->getType()->isSignedIntegerType() &&
      counter->getASTContext().getTypeSize(counter->getType()) < 64)
    return std::nullopt;
  if (start.values.size() != 1 || !step || !step->isIncrementOp() ||
      variableNamedBy(step->getSubExpr()) != counter ||
      !((declaration && declaration->isSingleDecl() &&
         counter->getInitStyle() == VarDecl::CInit) ||
        (assignment && assignment->getOpcode() == BO_Assign)))
    return std::nullopt;
  return CountingLoop{counter, start.values[0], test->getLHS(), test->getRHS(),
                      test->getOpcode() == BO_LE};
}

bool onlyAccumulates(const OMPLoopDirective &directive, const ASTContext &ast,
                     const std::set<const VarDecl *> &except) {
  bool holds = true;
  forEachPrivatised(directive, [&](const OMPClause &clause, const Expr &,
                                   const VarDecl &variable) {
    const auto *reduction = dyn_cast<OMPReductionClause>(&clause);
    if (!reduction || except.count(&variable))
      return;
    const std::optional<Operator> op = operatorOf(*reduction, variable);
    holds &= op && onlyUpdates(*directive.getBody(), variable, *op, ast);
  });
  return holds;
}

bool isPure(const Expr &expr, const Frame &frame, EffectAnalysis &effects) {
  Scan scan(effects);
  scan.scan(expr, frame);
  return !scan.synchronises && !scan.callsUnknown &&
         llvm::none_of(scan.accesses, [](const Access &access) {
           return access.writes &&
                  llvm::any_of(access.places, [](const Place &place) {
                    return place.root != Place::Root::Temporary;
                  });
         });
}

std::optional<Refusal> readPragma(const LoopInstance &loop,
                                  const Sharing &sharing,
                                  const std::set<const VarDecl *> &scattered,
                                  bool scatters, EffectAnalysis &effects,
                                  Pragma &pragma) {
  return PragmaReader(loop, sharing, scattered, effects, pragma).read(scatters);
}

} // namespace ie
