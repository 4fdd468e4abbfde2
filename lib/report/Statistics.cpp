#include "report/Statistics.h"
#include "base/JsonText.h"

using namespace llvm;

namespace ie {

static bool fromJSON(const json::Value &value, SiteStatistics &site,
                     json::Path path) {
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
         fields.mapOptional("reason", site.reason) &&
         fields.mapOptional("savedSeconds", site.savedSeconds) &&
         fields.mapOptional("peakBytes", site.peakBytes);
}

Expected<std::vector<SiteStatistics>> parseStatistics(StringRef text) {
  Expected<json::Value> value = parseJson(asUTF8(text));
  if (!value)
    return value.takeError();
  json::Path::Root root("statistics");
  json::ObjectMapper fields(*value, root);
  int version = 0;
  if (!fields || !fields.map("version", version))
    return root.getError();
  if (version != 1)
    return createStringError("version " + Twine(version) +
                             " is unknown: this tool reads version 1");
  std::vector<SiteStatistics> sites;
  if (!fields.map("sites", sites))
    return root.getError();
  return sites;
}

} // namespace ie
