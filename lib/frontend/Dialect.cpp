#include "frontend/Dialect.h"
#include "command/Invocation.h"
#include <cfloat>

using namespace llvm;

namespace ie {
namespace {

/// GCC's floating types, and what stands in for each.
constexpr std::pair<StringRef, StringRef> gccTypes[] = {
    {"_Float32", "float"},
    {"_Float32x", "double"},
    {"_Float64", "double"},
    {"_Float64x", "long double"},
    {"_Float128", LDBL_MANT_DIG == 113 ? "long double" : "__float128"},
    {"__float80", "long double"}};

/// Options that print, write files, turn warnings into errors, or have values
/// at which Clang would stop.
bool onlyGetsInTheWay(StringRef option) {
  static constexpr StringRef prefixes[] = {
      "-W",           "-pedantic",      "--pedantic",   "-save-temps",
      "--save-temps", "--serialize",    "-ftime-",      "-fplugin",
      "-fprofile-",   "-fdiagnostics-", "-fmax-errors", "-mtune=",
      "-mfpmath=",    "-flto",          "-g",           "--verbose"};
  if (option.starts_with("-Wp,"))
    return false;
  return option == "-v" || option == "-H" ||
         any_of(prefixes,
                [&](StringRef prefix) { return option.starts_with(prefix); });
}

} // namespace

std::vector<std::string> optionsForClang(const Command &command) {
  Words words = {"cc"}, options;
  append_range(words, command.flags);
  const Invocation invocation(words, command.directory);
  const std::vector<Argument> &all = invocation.arguments;
  for (size_t i = 0; i < all.size(); ++i) {
    // A header is read from its text, since another compiler precompiled it.
    if (all[i].option == "-Xclang" && all[i].value == "-include-pch")
      ++i;
    else if (all[i].option == "-include")
      options.insert(options.end(),
                     {"-Xclang", "-include", "-Xclang", all[i].value});
    else if (!onlyGetsInTheWay(all[i].words.front()))
      append_range(options, all[i].words);
  }
  return options;
}

std::string declarationsOfGccTypes(StringRef errors) {
  std::string text;
  for (const auto &[name, type] : gccTypes)
    if (errors.contains(("'" + name + "'").str()))
      text += ("typedef " + type + " " + name + ";\n").str();
  return text;
}

std::vector<std::string> macrosForExpandedHeaders(StringRef text) {
  const StringRef start = text.take_front(4096);
  if (!start.contains("# 0 \"<built-in>\"") &&
      !start.contains("# 1 \"<built-in>\""))
    return {};
  Words macros = {"-D__malloc__(...)=__malloc__", "-D__float80=long double",
                  "-D__ie_index_tuple=template <class, size_t... I> using "
                  "__ie_tuple = _Index_tuple<I...>; using __type = "
                  "__make_integer_seq<__ie_tuple, size_t, _Num>"};
  // glibc declares these types itself for a compiler that lacks them.
  if (!text.contains("typedef float _Float32;"))
    for (const auto &[name, type] : drop_end(gccTypes))
      macros.push_back(("-D" + name + "=" + type).str());
  return macros;
}

std::string withoutGccBuiltins(StringRef text) {
  static constexpr StringRef sequence =
      "__make_integer_seq<integer_sequence,_Tp,_Num>";
  static constexpr std::pair<StringRef, StringRef> replacements[] = {
      {"using __type = _Index_tuple<__integer_pack(_Num)...>",
       "__ie_index_tuple"},
      {"integer_sequence<_Tp, __integer_pack(_Num)...>", sequence},
      {"integer_sequence<_Tp, __integer_pack(_Tp(_Num))...>", sequence}};
  std::string result = text.str();
  for (const auto &[gcc, clang] : replacements)
    if (const size_t at = text.find(gcc); at != StringRef::npos)
      result.replace(at, gcc.size(),
                     clang.str().append(gcc.size() - clang.size(), ' '));
  return result;
}

bool isGccIntrinsicsHeader(StringRef path) {
  return path.contains("/gcc/") && path.contains("intrin");
}

} // namespace ie
