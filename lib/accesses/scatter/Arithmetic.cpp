// Whether partial results in an element's type add up to the original's.

#include "accesses/scatter/Scatter.h"
#include "analysis/Library.h"

using namespace clang;

namespace ie {
namespace {

QualType partOf(QualType complex) {
  if (const auto *builtin = complex->getAs<ComplexType>())
    return builtin->getElementType();
  return typeArgument(complex, 0);
}

bool isReal(QualType type) {
  return type->isSpecificBuiltinType(BuiltinType::Float) ||
         type->isSpecificBuiltinType(BuiltinType::Double);
}

/// True if `operand` has the same value once converted to `type`, and the two
/// are compared by value.
bool fitsIn(const Expr &operand, QualType type, const ASTContext &ast) {
  const QualType from = operand.getType();
  if (isReal(type))
    return from->isIntegerType() ||
           (isReal(from) && ast.getTypeSize(from) <= ast.getTypeSize(type));
  return from->isIntegerType() &&
         (from->isSignedIntegerOrEnumerationType() ==
                  type->isSignedIntegerType()
              ? ast.getTypeSize(from) <= ast.getTypeSize(type)
              : type->isSignedIntegerType() &&
                    ast.getTypeSize(from) < ast.getTypeSize(type) &&
                    (ast.getTypeSize(from) < 32 || ast.getTypeSize(type) > 32));
}

} // namespace

std::string conversionOf(const Update &update, const Update::Term &term,
                         const ASTContext &ast) {
  if (!term.operand || isComplex(update.type()))
    return "";
  const Expr &written = *term.operand->IgnoreUnlessSpelledInSource();
  const QualType converted =
      term.operand->getType().getCanonicalType().getUnqualifiedType();
  // A class or an enumeration may overload what the executor does with it.
  const bool isUserType =
      ast.getLangOpts().CPlusPlus && !written.getType()->isBuiltinType();
  const bool narrows = isReal(converted) &&
                       written.getType()->isRealFloatingType() &&
                       !fitsIn(written, converted, ast);
  return isUserType || narrows ? converted.getAsString(ast.getPrintingPolicy())
                               : "";
}

Arithmetic arithmeticOf(const Update &update, const ASTContext &ast) {
  const QualType type = update.type();
  const bool isInteger = type->isBuiltinType() && type->isIntegerType() &&
                         !type->isBooleanType() && ast.getTypeSize(type) <= 64;
  if (type.isVolatileQualified() ||
      update.element->getObjectKind() != OK_Ordinary ||
      !(isInteger || isReal(type) ||
        (isComplex(type) && isReal(partOf(type)))) ||
      ast.getTypeAlign(type) <
          ast.getTypeSize(type) / (isComplex(type) ? 2 : 1))
    return Arithmetic::Unsupported;

  bool rounds = false;
  for (const Update::Term &term : update.terms) {
    if (!term.operand)
      continue;
    const Expr &operand = spelled(*term.operand);
    const QualType from = operand.getType();
    if (isComplex(type)) {
      // C++ has no portable way to take a GNU complex apart.
      if (familyOf(term.op) != Operator::Add ||
          !ast.hasSameUnqualifiedType(from, type) ||
          (type->isAnyComplexType() && ast.getLangOpts().CPlusPlus))
        return Arithmetic::Unsupported;
    } else if (!from->isIntegralOrUnscopedEnumerationType() &&
               (isInteger || !from->isRealFloatingType())) {
      return Arithmetic::Unsupported;
    } else if (term.op >= Operator::Min) {
      if ((term.op >= Operator::FMin && isInteger) ||
          !fitsIn(operand, type, ast))
        return Arithmetic::Unsupported;
    } else if (!isInteger) {
      rounds |= !fitsIn(operand, type, ast);
    }
  }
  return !rounds                    ? Arithmetic::Exact
         : update.terms.size() == 1 ? Arithmetic::Rounds
                                    : Arithmetic::Unsupported;
}

} // namespace ie
