#include "wrap/Reports.h"
#include "base/Paths.h"
#include "report/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <unistd.h>

using namespace llvm;

namespace ie {
namespace {

StringRef setting() { return std::getenv("IE_REPORTS"); }

/// Such a file has no size until it is read.
std::string processFile(StringRef process, StringRef name) {
  const auto text =
      MemoryBuffer::getFileAsStream("/proc/" + process + "/" + name);
  return text ? (*text)->getBuffer().str() : "";
}

/// Empty if the process was not given the variable.
std::string directoryWithSetting(const std::string &process) {
  const std::string environment = processFile(process, "environ");
  const auto valueOf = [&](StringRef prefix) {
    for (StringRef entry : split(environment, '\0'))
      if (entry.consume_front(prefix))
        return entry;
    return StringRef();
  };
  if (valueOf("IE_REPORTS=") != setting())
    return "";
  // `make -C` and `cmake --build` leave the directory that they started in. If
  // `_` names the program, a shell started it, and has put that in PWD.
  SmallString<256> directory = valueOf("PWD=");
  if (directory.empty() ||
      !sys::fs::equivalent(valueOf("_="), "/proc/" + process + "/exe"))
    (void)sys::fs::real_path("/proc/" + process + "/cwd", directory);
  return directory.str().str();
}

/// Builds change directory. A relative name starts in that of the outermost
/// process which was given the variable.
std::string reportsDirectory() {
  std::string base = currentDirectory();
  for (std::string process = itostr(getppid());
       sys::path::is_relative(setting());) {
    const std::string outer = directoryWithSetting(process),
                      status = processFile(process, "status");
    if (outer.empty())
      break;
    base = outer;
    process =
        StringRef(status).split("\nPPid:").second.split('\n').first.trim();
  }
  return absolutePath(base, setting());
}

} // namespace

bool keepsReports() { return !setting().empty(); }

std::string reportOn(const Invocation &invocation, const Argument &source,
                     std::vector<LoopReport> loops,
                     const std::string &whyAsWritten) {
  Report report = {std::move(loops), {}};
  if (!whyAsWritten.empty())
    report.unitsAsWritten.push_back({source.value, whyAsWritten});
  const std::string path = invocation.absolute(source.value);
  const ReportOrigin origin = {
      invocation.directory, source.value,
      utohexstr(
          xxh3_64bits(sys::fs::is_regular_file(path) ? textOf(path) : ""))};
  std::string text;
  raw_string_ostream out(text);
  writeJson(out, report, &origin);
  return text;
}

void keepReport(const Invocation &invocation, const Argument &source,
                StringRef report) {
  constexpr size_t longestName = 100;
  const std::string directory = reportsDirectory(),
                    unit = realPath(invocation.directory, source.value) + "\n" +
                           invocation.absolute(invocation.output());
  const std::string file =
      (directory + "/" +
       sys::path::filename(source.value).take_front(longestName) + "-" +
       utohexstr(xxh3_64bits(unit), /*LowerCase=*/true) + ".json")
          .str();
  const std::error_code failure = sys::fs::create_directories(directory);
  if (Error error = failure ? createFileError(directory, failure)
                            : writeToOutput(file, [&](raw_ostream &out) {
                                out << report;
                                return Error::success();
                              }))
    errs() << "ie-wrap: warning: cannot write to IE_REPORTS: "
           << toString(std::move(error)) << "\n";
}

} // namespace ie
