#include "Company.h"
#include "Mappings.h"
#include "ProcessFile.h"
#include <cerrno>

#include <pthread.h>

namespace ie::company {
namespace {

/// The introduced threads that live are the difference.
std::atomic<unsigned> arrivals, departures;
pthread_key_t departureKey;
std::atomic<bool> hasKey;
thread_local bool isIntroduced;
ProcessFile tasks("/proc/self/task");

/// Only the thread that forked lives on in the child.
void forgetOtherThreads() {
  departures = arrivals.load();
  isIntroduced = false;
  pthread_setspecific(departureKey, nullptr);
}

[[gnu::constructor]] void watchThreads() {
  hasKey = !pthread_key_create(&departureKey, [](void *) { ++departures; }) &&
           !pthread_atfork(nullptr, nullptr, forgetOtherThreads);
}

bool hasOtherThreads() {
  const unsigned introduced = arrivals;
  // The folder has a link for each thread, beside its own two.
  struct stat folder;
  const int programsErrno = errno;
  const bool isCounted = tasks.find(folder) >= 0;
  errno = programsErrno;
  return !isCounted || folder.st_nlink != 2 + 1 + introduced - departures;
}

} // namespace

void stopWatching() {
  if (hasKey.exchange(false))
    pthread_key_delete(departureKey);
  departures = arrivals.load();
}

void introduce(int member) {
  if (member > 0 && !std::exchange(isIntroduced, true) && hasKey &&
      !pthread_setspecific(departureKey, &arrivals))
    ++arrivals;
}

bool wantsRollCall(int threads) {
  static std::atomic<uint64_t> lastCall;
  const unsigned departed = departures;
  const uint64_t call = uint64_t(departed) << 32 | unsigned(threads);
  return arrivals - departed + 1 < unsigned(threads) &&
         lastCall.exchange(call) != call;
}

bool exists(bool afresh) { return hasOtherThreads() || maySharePages(afresh); }

} // namespace ie::company
