#include "report/Statistics.h"
#include "base/JsonText.h"
#include "base/Paths.h"

using namespace llvm;

namespace ie {

bool fromJSON(const json::Value &value, SiteStatistics &site, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("file", site.file) &&
         fields.map("line", site.line) &&
         fields.map("strategy", site.strategy) &&
         fields.map("original", site.original) &&
         fields.map("inspector", site.inspector) &&
         fields.map("executor", site.executor) &&
         fields.map("misses", site.misses) &&
         fields.map("seconds", site.seconds) &&
         fields.mapOptional("function", site.function) &&
         fields.mapOptional("kind", site.kind) &&
         fields.mapOptional("reason", site.reason) &&
         fields.mapOptional("savedSeconds", site.savedSeconds) &&
         fields.mapOptional("peakBytes", site.peakBytes);
}

Expected<std::vector<SiteStatistics>> parseStatistics(StringRef text) {
  std::vector<SiteStatistics> sites;
  if (Error error =
          readVersion1(text, "statistics", [&](json::ObjectMapper &fields) {
            return fields.map("sites", sites);
          }))
    return error;
  return sites;
}

Expected<std::vector<SiteStatistics>> readStatistics(StringRef file) {
  Expected<std::string> text = readFile(file);
  if (!text)
    return text.takeError();
  auto sites = parseStatistics(*text);
  if (!sites)
    return createFileError(file, sites.takeError());
  return sites;
}

} // namespace ie
