#include "base/JsonText.h"

using namespace llvm;

namespace ie {

Expected<json::Value> parseJson(StringRef text) {
  text.consume_front("\xef\xbb\xbf"); // As editors on Windows save it.
  constexpr int deepestNesting = 100;
  int depth = 0;
  bool isInString = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"')
      isInString = !isInString;
    else if (isInString)
      at += text[at] == '\\';
    else if (text[at] == ']' || text[at] == '}')
      --depth;
    else if ((text[at] == '[' || text[at] == '{') && ++depth > deepestNesting)
      return createStringError("JSON is nested more than " +
                               Twine(deepestNesting) + " levels deep");
  }
  return json::parse(text);
}

Error readVersion1(StringRef text, StringRef name,
                   function_ref<bool(json::ObjectMapper &)> read) {
  Expected<json::Value> value = parseJson(asUTF8(text));
  if (!value)
    return value.takeError();
  json::Path::Root root(name);
  json::ObjectMapper fields(*value, root);
  int version = 0;
  if (!fields || !fields.map("version", version))
    return root.getError();
  if (version != 1)
    return createStringError("version " + Twine(version) +
                             " is unknown: this tool reads version 1");
  return read(fields) ? Error::success() : root.getError();
}

} // namespace ie
