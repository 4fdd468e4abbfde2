// Users' text on its way into and out of JSON.
#pragma once

#include "llvm/Support/JSON.h"

namespace ie {

/// Sources and paths may be Latin-1. JSON, HTML and DOT may not.
inline std::string asUTF8(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

/// As `llvm::json::parse`, but nesting that would overflow its stack is an
/// error.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text);

/// Has `read` take the fields of a document of `{"version": 1, ...}`.
llvm::Error
readVersion1(llvm::StringRef text, llvm::StringRef name,
             llvm::function_ref<bool(llvm::json::ObjectMapper &)> read);

} // namespace ie
