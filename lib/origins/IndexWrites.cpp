#include "origins/IndexWrites.h"
#include "callgraph/Paths.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "summary/Names.h"
#include "summary/Outline.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

using Index = CallPathReport::Index;

StringRef recordName(QualType type) {
  const RecordDecl *record = type->getAsRecordDecl();
  return record && record->getIdentifier() ? record->getName() : "";
}

/// True if storing a `stored` may change an `index`.
bool mayHold(const ASTContext &ast, QualType stored, QualType index) {
  stored = ast.getBaseElementType(stored);
  if (const RecordDecl *record = stored->getAsRecordDecl())
    return !ast.getSourceManager().isInSystemHeader(record->getLocation()) ||
           recordName(stored) == "array";
  if (stored->isIntegerType() && index->isIntegerType())
    return stored->isCharType() ||
           ast.getTypeSize(stored) == ast.getTypeSize(index);
  return stored->isVoidType() || ast.hasSameUnqualifiedType(stored, index);
}

/// The `v.begin()` in an iterator such as `v.begin() + 1`.
const Expr *iteratorSource(const Expr &iterator) {
  const Expr *source = iterator.IgnoreUnlessSpelledInSource();
  while (const auto *step = dyn_cast<CXXOperatorCallExpr>(source))
    source = step->getArg(0)->IgnoreUnlessSpelledInSource();
  return isa<CXXMemberCallExpr>(source) ? source : nullptr;
}

Index compare(const Origins &index, const Origins &written) {
  const auto isOpaque = [](const Origin &origin) {
    return !origin.name || origin.kind == Origin::Kind::Member;
  };
  if (llvm::any_of(index, [&](const Origin &origin) {
        return origin.name && written.count(origin);
      }))
    return Index::Written;
  return llvm::any_of(index, isOpaque) || llvm::any_of(written, isOpaque)
             ? Index::Unknown
             : Index::Invariant;
}

const ValueDecl *scalarNamedBy(const Expr &expr) {
  if (!expr.isGLValue() || !expr.getType()->isScalarType())
    return nullptr;
  const ValueDecl *decl = nullptr;
  if (const auto *member = dyn_cast<MemberExpr>(expr.IgnoreParens()))
    decl = member->getMemberDecl();
  else if (const auto *reference = dyn_cast<DeclRefExpr>(expr.IgnoreParens()))
    decl = reference->getDecl();
  return decl && !decl->getType()->isReferenceType() ? decl : nullptr;
}

} // namespace

class IndexWrites::Scanner {
public:
  explicit Scanner(Region &region) : region(region) {}

  void scan(const Stmt &loop) {
    bodies.push_back(&loop);
    while (!bodies.empty())
      forEachDescendant(*bodies.pop_back_val(),
                        [&](const Stmt &stmt) { note(stmt); });
  }

private:
  void note(const Stmt &stmt) {
    if (const auto *binary = dyn_cast<BinaryOperator>(&stmt)) {
      if (binary->isAssignmentOp())
        add({binary->getLHS(), false, &stmt});
    } else if (const auto *unary = dyn_cast<UnaryOperator>(&stmt)) {
      if (unary->isIncrementDecrementOp())
        add({unary->getSubExpr(), false, &stmt});
    } else if (const auto *lambda = dyn_cast<LambdaExpr>(&stmt)) {
      if (lambda->isGenericLambda())
        region.callsUnseenCode = true;
      else
        enter(*lambda->getCallOperator());
    } else if (const auto *construct = dyn_cast<CXXConstructExpr>(&stmt)) {
      noteCall(*construct, construct->getConstructor());
    } else if (const auto *call = dyn_cast<CallExpr>(&stmt)) {
      noteCall(*call, call->getDirectCallee());
    }
  }

  void noteCall(const Expr &call, const FunctionDecl *callee) {
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
    if (!callee ||
        (method && (method->isVirtual() ||
                    recordName(method->getFunctionObjectParameterType()) ==
                        "function"))) {
      region.callsUnseenCode = true;
    } else if (isLibraryFunction(*callee) || callee->isTrivial()) {
      noteLibraryCall(call, *callee);
    } else {
      region.calls.insert(&call);
      enter(*callee);
    }
  }

  void enter(const FunctionDecl &function) {
    if (!function.hasBody())
      region.callsUnseenCode = true;
    else if (entered.insert(function.getCanonicalDecl()).second)
      bodies.push_back(function.getBody());
  }

  /// A library writes what it is handed, unless it only hands out an element.
  void noteLibraryCall(const Expr &call, const FunctionDecl &callee) {
    const auto *expr = dyn_cast<CallExpr>(&call);
    const StringRef name = callee.getIdentifier() ? callee.getName() : "";
    if (!expr ||
        (callee.isOverloadedOperator() &&
         callee.getOverloadedOperator() != OO_Equal) ||
        llvm::is_contained({"at", "front", "back", "data", "begin", "end"},
                           name))
      return;
    if (const auto *member = dyn_cast<CXXMemberCallExpr>(expr))
      noteArgument(*member->getImplicitObjectArgument(), call);
    for (const Expr *argument : expr->arguments())
      noteArgument(*argument, call);
  }

  void noteArgument(const Expr &argument, const Expr &call) {
    const QualType type = argument.getType();
    const QualType object =
        type->isPointerType() ? type->getPointeeType() : type;
    if (recordName(type).contains("iterator")) {
      const Expr *source = iteratorSource(argument);
      region.callsUnseenCode |= !source;
      if (source)
        add({source, false, &call});
    } else if (!object.isConstQualified() &&
               (type->isPointerType() || argument.isGLValue()) &&
               !isa<StringLiteral>(argument.IgnoreParenImpCasts())) {
      add({&argument, recordName(object) == "vector", &call});
    }
  }

  void add(const Write &write) {
    const Expr &target = *write.target;
    const QualType stored = target.isGLValue()
                                ? target.getType()
                                : target.getType()->getPointeeType();
    if (const ValueDecl *scalar = scalarNamedBy(target))
      region.scalarWrites[scalar].push_back(write);
    else // A vector or an iterator goes under no type.
      region
          .otherWrites[write.ofElements || stored.isNull()
                           ? nullptr
                           : stored.getCanonicalType().getTypePtr()]
          .push_back(write);
  }

  Region &region;
  SmallVector<const Stmt *> bodies;
  llvm::DenseSet<const FunctionDecl *> entered;
};

const IndexWrites::Region &IndexWrites::regionOf(const Stmt &loop) {
  const auto [entry, isNew] = regions.try_emplace(&loop);
  if (isNew)
    Scanner(entry->second).scan(loop);
  return entry->second;
}

std::vector<IndexWrites::Write>
IndexWrites::writesThatMayChange(const Region &region, const Expr &load) const {
  std::vector<Write> writes;
  if (const auto named = region.scalarWrites.find(scalarNamedBy(load));
      named != region.scalarWrites.end())
    writes = named->second;
  for (const auto &[type, some] : region.otherWrites)
    if (!type || mayHold(unit.ast, QualType(type, 0), load.getType()))
      llvm::append_range(writes, some);
  return writes;
}

void IndexWrites::explain(const CallPath &path,
                          ArrayRef<const Expr *> indexLoads,
                          CallPathReport &report) {
  const Structure *outerLoop = path.outerLoop();
  const auto anchor =
      outerLoop ? outline.anchors.find(outerLoop->site) : outline.anchors.end();
  if (anchor == outline.anchors.end() || indexLoads.empty())
    return;
  const Region &region = regionOf(*anchor->second.stmt);

  llvm::DenseSet<const Stmt *> onPath;
  for (const CallGraph::Edge *edge : path.calls) {
    const auto call =
        outline.calls.find({edge->from->key, edge->call->callee,
                            edge->call->line, edge->call->column});
    if (call != outline.calls.end())
      onPath.insert(call->second);
  }
  Tracer indexTracer(flows,
                     [&](const Expr *call) { return onPath.contains(call); });
  Tracer writeTracer(flows, [&](const Expr *call) {
    return onPath.contains(call) || region.calls.contains(call);
  });

  report.index = region.callsUnseenCode ? Index::Unknown : Index::Invariant;
  for (const Expr *load : indexLoads)
    for (const Write &write : writesThatMayChange(region, *load)) {
      const Index state =
          compare(indexTracer.trace(*load),
                  write.ofElements ? writeTracer.traceElements(*write.target)
                                   : writeTracer.trace(*write.target));
      if (state != Index::Invariant)
        report.index = state;
      if (state == Index::Written) {
        report.writtenAt = presumedPosition(unit, write.stmt->getBeginLoc());
        return;
      }
    }
}

} // namespace ie
