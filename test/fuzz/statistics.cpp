// Statistics are read as valid text, or refused with a message.
// RUN: source %S/Inputs/fuzz.sh
// RUN: seed '{"version":1,"peakBytes":64,"sites":[{"file":"a\u00e9.c","line":9,' \
// RUN:   '"original":1,"inspector":1,"executor":6,"misses":0,"strategy":"owner",' \
// RUN:   '"reason":"fast","seconds":0.25,"savedSeconds":-1e-3,"peakBytes":64}]}'
// RUN: fuzz %s %root/lib/{base/JsonText,base/Paths,report/Statistics}.cpp | grep accepted
#include "report/Statistics.h"
#include "llvm/Support/JSON.h"
#include <cassert>
#include <cstdio>

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  auto sites = ie::parseStatistics({data, size});
  if (!sites) {
    assert(!toString(sites.takeError()).empty());
    return 0;
  }
  for (const ie::SiteStatistics &site : *sites) {
    // Shows that the seed is still in the format.
    [[maybe_unused]] static const int once = std::puts("accepted");
    assert(llvm::json::isUTF8(site.file + site.strategy + site.reason));
  }
  return 0;
}
