// A summary that is accepted can be walked, and is stored again unchanged.
// RUN: source %S/Inputs/fuzz.sh
// RUN: seed '{"version":1,"summary":["a.c",[["a.c",7,false]],' \
// RUN:   '[[1,2,"f",["a.c",1,2],"s",[[2,1,3,4]],' \
// RUN:   '[[[true,1,0,"g","int","x"]],false,false,""]],' \
// RUN:   '[2,0,"g",["a.c",5,1],"t",[],null]],' \
// RUN:   '[[0,"for",["a.c",2,3],"u",-1,true],[2,"task",["a.c",3,3],"v",0,false]],' \
// RUN:   '[[2,9,"w",1,true]],[1],[2]]}'
// RUN: fuzz %s %root/lib/{base/JsonText,summary/Json}.cpp | grep accepted
#include "summary/Json.h"
#include <cassert>
#include <cstdio>

using namespace ie;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  const std::optional<Summary> summary = readSummary({data, size});
  if (!summary)
    return 0;
  // Shows that the seed is still in the format.
  [[maybe_unused]] static const int once = std::puts("accepted");

  const size_t structures = summary->structures.size();
  for (const Kernel &kernel : summary->kernels)
    assert(summary->nest(kernel.structure).size() <= structures);
  for (const Function &function : summary->functions)
    for (const Call &call : function.calls)
      assert(summary->nest(call.structure).size() <= structures);

  const std::string stored = writeSummary(*summary);
  const std::optional<Summary> again = readSummary(stored);
  assert(again && writeSummary(*again) == stored);
  return 0;
}
