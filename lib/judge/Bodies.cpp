#include "judge/Bodies.h"
#include "analysis/Types.h"
#include "analysis/Variables.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "text/Text.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using llvm::formatv;

namespace ie {
namespace {

/// Stands for one text, whose instances all have it. A type that cannot be
/// marked has 0.
struct Tag {
  uint64_t value = 0;
  const CXXRecordDecl *record = nullptr;
  std::string name;
  std::vector<Wrap> marks;

  bool isCallable() const { return hasCallOperator(record); }
};

Tag tagOf(const Unit &unit, const CXXRecordDecl &record) {
  // An explicit instantiation has no braces of its own.
  const CXXRecordDecl *pattern = record.getTemplateInstantiationPattern();
  const CXXRecordDecl &text = pattern ? *pattern : record;
  const bool isLambda = record.isLambda();
  // C could not read a mark, and has neither methods nor empty structs.
  if (!isLambda &&
      (!record.getIdentifier() || (record.isCLike() && !record.field_empty())))
    return {};
  // The mark would copy the closure once more.
  const LangOptions &language = unit.ast.getLangOpts();
  if (isLambda && !language.CPlusPlus17 && !language.ElideConstructors)
    return {};
  const Stmt *body =
      isLambda ? record.getLambdaCallOperator()->getBody() : nullptr;
  const auto tokens =
      tokensOf(unit, body ? SourceRange(record.getLocation(), body->getEndLoc())
                          : SourceRange(text.getBraceRange().getEnd()));
  const auto range = tokens ? spelledRange(unit, *tokens) : std::nullopt;
  if (!range || !isEditable(unit, range->getBegin()) ||
      !unit.conditionals.isBalanced(*range))
    return unit.sources().isInSystemHeader(record.getLocation())
               ? Tag()
               : Tag{0, &record, "", {}};

  const Position at = presumedPosition(unit, text.getLocation());
  const std::string place = formatv(
      "{0}:{1}:{2}", llvm::sys::path::filename(at.file), at.line, at.column);
  const uint64_t value = llvm::xxh3_64bits(place) | 1;
  if (isLambda)
    return {value,
            &record,
            "the lambda at " + place,
            {inlineAt(range->getBegin(), "IE_MARK_LAMBDA"),
             inlineAt(range->getEnd(),
                      formatv("IE_MARK_LAMBDA_END({0:x16}u)", value))}};
  return {value,
          &record,
          record.getName().str(),
          {inlineAt(range->getBegin(), formatv("IE_MARK_CLASS({0}, {1:x16}u)",
                                               record.getName(), value))}};
}

/// The types that can be named before the loop, by their spelling: those of the
/// variables and members that it uses, and its class's aliases and parameters.
using Types =
    llvm::MapVector<std::string, QualType, std::map<std::string, unsigned>>;

/// Those of the class template around the function's text.
void addTemplateArguments(const FunctionDecl &function, Types &types) {
  const FunctionDecl &pattern = patternOf(function);
  const auto *written = dyn_cast<CXXRecordDecl>(pattern.getParent());
  const auto *instance =
      dyn_cast<ClassTemplateSpecializationDecl>(function.getParent());
  const TemplateParameterList *parameters =
      written ? written->getDescribedTemplateParams() : nullptr;
  const bool isPattern = function.isDependentContext();
  if (!parameters || pattern.isOutOfLine() || !(isPattern || instance))
    return;
  for (const auto &[position, parameter] : llvm::enumerate(*parameters))
    if (const auto *type = dyn_cast<TemplateTypeParmDecl>(parameter);
        type && type->getIdentifier() && !type->isParameterPack())
      types.insert({type->getNameAsString(),
                    isPattern
                        ? QualType(type->getTypeForDecl(), 0)
                        : instance->getTemplateInstantiationArgs()[position]
                              .getAsType()});
}

Types typesOf(const LoopInstance &loop) {
  Types types;
  const auto add = [&](const std::string &name, QualType type) {
    types.insert({"decltype(" + name + ")", type});
    if (type->isPointerType() && !type->isVoidPointerType())
      types.insert({"decltype(*" + name + ")", type->getPointeeType()});
  };
  const Variables inside(*loop.directive);
  forEachDescendant(loop.body(), [&](const Stmt &stmt) {
    const auto *member = dyn_cast<MemberExpr>(&stmt);
    if (const VarDecl *variable = variableNamedBy(dyn_cast<Expr>(&stmt));
        variable && variable->hasLocalStorage() && !variable->isImplicit() &&
        !variable->isParameterPack() && !inside.of(*variable).isDeclared)
      add(variable->getNameAsString(), variable->getType());
    else if (member && isa<CXXThisExpr>(member->getBase()) &&
             isa<FieldDecl>(member->getMemberDecl()))
      add("this->" + member->getMemberDecl()->getNameAsString(),
          member->getMemberDecl()->getType());
  });
  const auto *owner = dyn_cast<CXXRecordDecl>(loop.function->getParent());
  addTemplateArguments(*loop.function, types);
  if (owner && owner->getIdentifier())
    for (const Decl *decl : owner->decls())
      if (const auto *alias = dyn_cast<TypedefNameDecl>(decl))
        types.insert(
            {formatv("typename {0}::{1}", owner->getName(), alias->getName()),
             alias->getUnderlyingType()});
  return types;
}

/// One of those types, and its tag in each instance.
struct Key {
  std::string type;
  std::vector<Tag> tags;

  bool isCallable() const {
    return llvm::any_of(tags, std::mem_fn(&Tag::isCallable));
  }
};

/// The callable ones come first.
std::vector<Key> findKeys(const Unit &unit, const Loop &loop) {
  const Types all = typesOf(loop.written);
  if (llvm::none_of(all, [](const auto &entry) {
        return entry.second->isDependentType();
      }))
    return {};
  std::vector<Types> instances;
  for (const LoopInstance &instance : loop.instances)
    instances.push_back(typesOf(instance));
  std::vector<Key> callables, others;
  for (const auto &[spelling, written] : all) {
    if (!written->isDependentType())
      continue;
    Key key = {spelling, {}};
    for (const Types &types : instances) {
      const QualType type = types.lookup(spelling);
      const CXXRecordDecl *record =
          type.isNull() ? nullptr
                        : type.getNonReferenceType()->getAsCXXRecordDecl();
      // To ask a class for its tag would instantiate it.
      if (type.isNull() || (record && !record->hasDefinition()))
        break;
      key.tags.push_back(record ? tagOf(unit, *record->getDefinition())
                                : Tag());
    }
    if (key.tags.size() == instances.size())
      (key.isCallable() ? callables : others).push_back(std::move(key));
  }
  llvm::append_range(callables, others);
  return callables;
}

/// The positions of the instances that agree in all of the keys.
using Groups = std::vector<std::vector<size_t>>;
Groups refined(const Groups &groups, const Key &key) {
  Groups result;
  for (const std::vector<size_t> &group : groups) {
    llvm::MapVector<uint64_t, std::vector<size_t>> byTag;
    for (const size_t instance : group)
      byTag[key.tags[instance].value].push_back(instance);
    llvm::append_range(result, llvm::make_second_range(byTag));
  }
  return result;
}

Loop partOf(const Loop &loop, ArrayRef<Key> keys, ArrayRef<size_t> group) {
  Loop part = {loop.form, loop.written, {}};
  std::vector<std::string> tests, names;
  for (const Key &key : keys) {
    const Tag &tag = key.tags[group[0]];
    tests.push_back(formatv("IE_HAS_TAG({0:x16}u, {1})", tag.value, key.type));
    if (tag.value)
      names.push_back(tag.name);
    // A type that is left unmarked would pass for one that has no tag.
    for (const Tag &other : key.tags)
      if (!tag.value || other.value == tag.value)
        llvm::append_range(part.tags, other.marks);
  }
  for (const size_t instance : group) {
    const Tag &tag = keys[0].tags[instance];
    part.instances.push_back(loop.instances[instance]);
    part.instances.back().given = tag.isCallable() ? tag.record : nullptr;
  }
  part.condition = llvm::join(tests, " && ");
  part.title =
      loop.title + (names.empty() ? "" : " with " + llvm::join(names, " and "));
  return part;
}

} // namespace

std::vector<Loop> splitByBody(const Unit &unit, const Loop &loop) {
  if (loop.instances.empty() || !loop.written.function->isDependentContext())
    return {};
  Groups groups(1);
  for (size_t instance = 0; instance < loop.instances.size(); ++instance)
    groups[0].push_back(instance);
  std::vector<Key> keys;
  for (Key &key : findKeys(unit, loop))
    if (Groups finer = refined(groups, key);
        finer.size() > groups.size() || (keys.empty() && key.isCallable())) {
      groups = std::move(finer);
      keys.push_back(std::move(key));
    }
  std::vector<Loop> parts;
  if (!keys.empty())
    for (const std::vector<size_t> &group : groups)
      parts.push_back(partOf(loop, keys, group));
  return parts;
}

} // namespace ie
