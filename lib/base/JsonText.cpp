#include "base/JsonText.h"

using namespace llvm;

namespace ie {

Expected<json::Value> parseJson(StringRef text) {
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

} // namespace ie
