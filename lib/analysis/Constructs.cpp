#include "analysis/Constructs.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace ie {
namespace {

bool isUnderstood(Stmt::StmtClass kind) {
  switch (kind) {
  // Control flow. Effects are gathered over all paths, so it adds none.
  case Stmt::NullStmtClass:
  case Stmt::CompoundStmtClass:
  case Stmt::IfStmtClass:
  case Stmt::SwitchStmtClass:
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
  case Stmt::ForStmtClass:
  case Stmt::WhileStmtClass:
  case Stmt::DoStmtClass:
  case Stmt::CXXForRangeStmtClass:
  case Stmt::BreakStmtClass:
  case Stmt::ContinueStmtClass:
  case Stmt::ReturnStmtClass:
  case Stmt::GotoStmtClass:
  case Stmt::LabelStmtClass:
  case Stmt::AttributedStmtClass:
  case Stmt::CXXTryStmtClass:
  case Stmt::CXXCatchStmtClass:
  case Stmt::CXXThrowExprClass:
  case Stmt::CapturedStmtClass:
  case Stmt::StmtExprClass:
  case Stmt::ConditionalOperatorClass:
  case Stmt::BinaryConditionalOperatorClass:
  case Stmt::ChooseExprClass:
  case Stmt::GenericSelectionExprClass:
  // Constants, and operands that are not evaluated.
  case Stmt::IntegerLiteralClass:
  case Stmt::FloatingLiteralClass:
  case Stmt::ImaginaryLiteralClass:
  case Stmt::CharacterLiteralClass:
  case Stmt::StringLiteralClass:
  case Stmt::CXXBoolLiteralExprClass:
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::PredefinedExprClass:
  case Stmt::SourceLocExprClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::NoInitExprClass:
  case Stmt::UnaryExprOrTypeTraitExprClass:
  case Stmt::OffsetOfExprClass:
  case Stmt::SizeOfPackExprClass:
  case Stmt::TypeTraitExprClass:
  case Stmt::ArrayTypeTraitExprClass:
  case Stmt::CXXNoexceptExprClass:
  case Stmt::ConceptSpecializationExprClass:
  case Stmt::RequiresExprClass:
  case Stmt::ArrayInitIndexExprClass:
  case Stmt::CXXPseudoDestructorExprClass:
  // Nodes that only wrap or collect their children.
  case Stmt::ParenExprClass:
  case Stmt::ConstantExprClass:
  case Stmt::ExprWithCleanupsClass:
  case Stmt::MaterializeTemporaryExprClass:
  case Stmt::OpaqueValueExprClass:
  case Stmt::SubstNonTypeTemplateParmExprClass:
  case Stmt::CXXDefaultArgExprClass:
  case Stmt::CXXDefaultInitExprClass:
  case Stmt::CXXRewrittenBinaryOperatorClass:
  case Stmt::InitListExprClass:
  case Stmt::CXXParenListInitExprClass:
  case Stmt::CXXStdInitializerListExprClass:
  case Stmt::DesignatedInitUpdateExprClass:
  case Stmt::CompoundLiteralExprClass:
  case Stmt::ArrayInitLoopExprClass:
  case Stmt::LambdaExprClass:
  case Stmt::ShuffleVectorExprClass:
  case Stmt::ConvertVectorExprClass:
  case Stmt::CXXTypeidExprClass:
  case Stmt::VAArgExprClass:
  // Names and parts of objects, which stepOf takes apart.
  case Stmt::DeclRefExprClass:
  case Stmt::CXXThisExprClass:
  case Stmt::MemberExprClass:
  case Stmt::ArraySubscriptExprClass:
  // Loads and stores.
  case Stmt::ImplicitCastExprClass:
  case Stmt::CStyleCastExprClass:
  case Stmt::CXXFunctionalCastExprClass:
  case Stmt::CXXStaticCastExprClass:
  case Stmt::CXXConstCastExprClass:
  case Stmt::CXXReinterpretCastExprClass:
  case Stmt::CXXDynamicCastExprClass:
  case Stmt::BuiltinBitCastExprClass:
  case Stmt::UnaryOperatorClass:
  case Stmt::BinaryOperatorClass:
  case Stmt::CompoundAssignOperatorClass:
  case Stmt::AtomicExprClass:
  // Calls, written or implied, which bring their callees' effects.
  case Stmt::CallExprClass:
  case Stmt::CXXMemberCallExprClass:
  case Stmt::CXXOperatorCallExprClass:
  case Stmt::UserDefinedLiteralClass:
  case Stmt::CXXConstructExprClass:
  case Stmt::CXXTemporaryObjectExprClass:
  case Stmt::CXXInheritedCtorInitExprClass:
  case Stmt::CXXBindTemporaryExprClass:
  case Stmt::CXXNewExprClass:
  case Stmt::CXXDeleteExprClass:
  case Stmt::DeclStmtClass:
  // Assembly counts as a call of an unknown function.
  case Stmt::GCCAsmStmtClass:
  // Directives that the thread which meets them runs itself, and at once.
  case Stmt::OMPAtomicDirectiveClass:
  case Stmt::OMPCriticalDirectiveClass:
  case Stmt::OMPSimdDirectiveClass:
  case Stmt::OMPOrderedDirectiveClass:
  case Stmt::OMPFlushDirectiveClass:
  case Stmt::OMPCancelDirectiveClass:
  case Stmt::OMPCancellationPointDirectiveClass:
  case Stmt::OMPScanDirectiveClass:
    return true;
  default:
    return false;
  }
}

std::string unknownConstructIn(const Decl &decl) {
  // These run no code, but for what a variable's initialiser and type say.
  if (!isa<VarDecl, TypeDecl, FunctionDecl, StaticAssertDecl, UsingDecl,
           UsingEnumDecl, UsingDirectiveDecl, NamespaceAliasDecl, LabelDecl>(
          decl))
    return decl.getDeclKindName() + std::string("Decl");
  for (const Attr *attribute : decl.attrs())
    if (isa<VarDecl>(decl) && !attribute->isImplicit() &&
        !isa<UnusedAttr, AlignedAttr, DeprecatedAttr, UninitializedAttr,
             ModeAttr>(attribute))
      return attribute->getSpelling();
  return "";
}

} // namespace

std::string unknownConstructIn(const Stmt &stmt) {
  if (!isUnderstood(stmt.getStmtClass()))
    return stmt.getStmtClassName();
  if (const auto *declaration = dyn_cast<DeclStmt>(&stmt))
    for (const Decl *decl : declaration->decls())
      if (std::string name = unknownConstructIn(*decl); !name.empty())
        return name;
  return "";
}

} // namespace ie
