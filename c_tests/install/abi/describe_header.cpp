// usage: describe_header SCOPE HEADER COMPILER_FLAG...
//
// Prints a line for each thing that users may rely on in the files whose paths begin with SCOPE:
// prototypes, struct layouts, typedefs, constants and macros. Comments, parameter names and order
// leave no trace.
#include <clang-c/Index.h>

#include <iostream>
#include <string>

namespace {

std::string take(CXString text) {
  std::string copy = clang_getCString(text) ? clang_getCString(text) : "";
  clang_disposeString(text);
  return copy;
}

std::string name_of(CXCursor cursor) { return take(clang_getCursorSpelling(cursor)); }

std::string type_of(CXCursor cursor) {
  return take(clang_getTypeSpelling(clang_getCursorType(cursor)));
}

std::string file_of(CXCursor cursor) {
  CXFile file = nullptr;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, nullptr, nullptr, nullptr);
  return take(clang_getFileName(file));
}

bool starts_with(const std::string &text, const std::string &start) {
  return text.compare(0, start.size(), start) == 0;
}

// With the classes and namespaces around it.
std::string full_name_of(CXCursor cursor) {
  const CXCursor parent = clang_getCursorSemanticParent(cursor);
  if (!clang_isDeclaration(parent.kind) || name_of(parent).empty()) return name_of(cursor);
  return full_name_of(parent) + "::" + name_of(cursor);
}

// A constant with its value. A function-like macro without its body, which may be improved.
void describe_macro(CXCursor cursor) {
  const std::string name = name_of(cursor);
  CXTranslationUnit unit = clang_Cursor_getTranslationUnit(cursor);
  CXToken *tokens = nullptr;
  unsigned count = 0;
  clang_tokenize(unit, clang_getCursorExtent(cursor), &tokens, &count);
  std::string value;
  for (unsigned i = 1; i < count; i++) value += " " + take(clang_getTokenSpelling(unit, tokens[i]));
  clang_disposeTokens(unit, tokens, count);

  const bool is_our_guard = value.empty() && starts_with(name, "GRAPHCOMM_");
  if (is_our_guard || starts_with(name, "GRAPHCOMM_BUILT_WITH_")) return;
  if (clang_Cursor_isMacroFunctionLike(cursor)) value = "()";
  if (starts_with(name, "GRAPHCOMM_VERSION_")) value = "";
  std::cout << "macro " << name << value << "\n";
}

void describe(CXCursor cursor, CXCursor parent) {
  const std::string name = full_name_of(cursor);
  const CXType type = clang_getCursorType(cursor);
  switch (cursor.kind) {
  case CXCursor_MacroDefinition:
    return describe_macro(cursor);
  case CXCursor_FunctionDecl:
  case CXCursor_FunctionTemplate:
  case CXCursor_CXXMethod:
  case CXCursor_Constructor:
  case CXCursor_VarDecl:
    std::cout << "declares " << name << ": " << type_of(cursor) << "\n";
    return;
  case CXCursor_TypedefDecl:
  case CXCursor_TypeAliasDecl:
    std::cout << "typedef " << name << ": "
              << take(clang_getTypeSpelling(clang_getTypedefDeclUnderlyingType(cursor))) << "\n";
    return;
  case CXCursor_EnumConstantDecl:
    std::cout << "constant " << name << " " << clang_getEnumConstantDeclValue(cursor) << "\n";
    return;
  case CXCursor_StructDecl:
  case CXCursor_UnionDecl:
    if (clang_isCursorDefinition(cursor) && clang_isPODType(type))
      std::cout << "layout " << type_of(cursor) << ": " << clang_Type_getSizeOf(type)
                << " bytes, aligned to " << clang_Type_getAlignOf(type) << "\n";
    return;
  case CXCursor_FieldDecl:
    std::cout << "field " << type_of(parent) << "." << name_of(cursor) << ": " << type_of(cursor)
              << " at bit " << clang_Cursor_getOffsetOfField(cursor) << "\n";
    return;
  default:
    return;
  }
}

CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData scope) {
  const bool hidden = clang_getCXXAccessSpecifier(cursor) == CX_CXXPrivate ||
                      (cursor.kind == CXCursor_Namespace && name_of(cursor) == "detail");
  if (hidden || !starts_with(file_of(cursor), *static_cast<std::string *>(scope)))
    return CXChildVisit_Continue;
  describe(cursor, parent);
  const bool is_function =
      clang_Cursor_getNumArguments(cursor) >= 0 || cursor.kind == CXCursor_FunctionTemplate;
  return is_function ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

bool report_errors(CXTranslationUnit unit) {
  bool any = false;
  for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
      std::cerr << take(clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation))
                << "\n";
      any = true;
    }
    clang_disposeDiagnostic(diagnostic);
  }
  return any;
}

} // namespace

int main(int argc, char **argv) {
  if (argc < 3) return 2;
  std::string scope = argv[1];
  CXIndex index = clang_createIndex(0, 0);
  CXTranslationUnit unit = clang_parseTranslationUnit(
      index, argv[2], argv + 3, argc - 3, nullptr, 0,
      CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_SkipFunctionBodies);
  if (!unit || report_errors(unit)) return 1;
  clang_visitChildren(clang_getTranslationUnitCursor(unit), visit, &scope);
  clang_disposeTranslationUnit(unit);
  clang_disposeIndex(index);
  return 0;
}
