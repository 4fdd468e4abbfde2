// Reads the JSON files that users give us.
#ifndef IE_PARSEJSON_H
#define IE_PARSEJSON_H

#include "llvm/Support/JSON.h"

namespace ie {

/// As `llvm::json::parse`, but nesting that would overflow its stack is an
/// error.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text);

} // namespace ie

#endif
