#include "remote/Windows.h"
#include "Environment.h"
#include "host/Own.h"
#include <optional>
#include <pthread.h>

namespace ie::remote {
namespace {

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
/// Never held during a call of the library.
struct Lock {
  Lock() { pthread_mutex_lock(&mutex); }
  ~Lock() { pthread_mutex_unlock(&mutex); }
};

Window *newest;
uint64_t serials, sends, windowsWaiting;

/// By the translation units that create windows, any of which another process
/// may run.
std::optional<long> commonUnit;
std::atomic<bool> mayMixUnits;

void publishTicket() {
  __atomic_store_n(&ie_sendTicket, windowsWaiting ? sends : 0,
                   __ATOMIC_RELEASE);
}

} // namespace

Window *Window::find(uint64_t handle) {
  const Lock lock;
  Window *window = newest;
  while (window && !(window->isAlive && window->handle == handle))
    window = window->next;
  return window;
}

Window *Window::of(const ie_transport &library, uint64_t handle) {
  if (Window *known = find(handle))
    return known;
  Window *window = nullptr;
  {
    const Lock lock;
    for (window = newest; window && window->serial;)
      window = window->next;
    if (!window && (window = create<Window>()))
      window->next = std::exchange(newest, window);
    if (!window)
      return nullptr;
    window->serial = ++serials;
  }
  if (!library.ie_describe(handle, &window->facts, window)) {
    window->forget();
    return nullptr;
  }
  const Lock lock;
  // Of two threads that describe one window, the first is heard.
  for (Window *other = newest; other; other = other->next)
    if (other->isAlive && other->handle == handle)
      return other;
  window->handle = handle;
  window->isAlive = true;
  return window;
}

bool Window::hasOneUnit() const {
  // Open MPI tells whether the job has several executables.
  const char *const programs = valueOf("OMPI_NUM_APP_CTX");
  return isAdopted && !mayMixUnits && !(programs && std::strcmp(programs, "1"));
}

void Window::forget() {
  const Lock lock;
  settle();
  targets.clear();
  isAlive = isAdopted = false;
  serial = 0;
}

uint64_t Window::noteSend(int peer) {
  const Lock lock;
  windowsWaiting += !waiting;
  lastSend = ++sends;
  publishTicket();
  // Without a record, only a call that completes all targets settles it.
  Target *const target = targets.findOrAdd(unsigned(peer));
  waiting +=
      !target || std::exchange(target->waitsFor, settlings + 1) <= settlings;
  return settlings;
}

void Window::complete(uint64_t ticket, int peer) {
  const Lock lock;
  if (lastSend > ticket)
    return;
  Target *const target = targets.find(unsigned(peer));
  const bool endsWait =
      target && std::exchange(target->waitsFor, 0) > settlings;
  if (peer == IE_ALL_PEERS || (endsWait && waiting == 1))
    settle();
  else
    waiting -= endsWait;
}

void Window::settle() {
  windowsWaiting -= std::exchange(waiting, 0) != 0;
  ++settlings;
  publishTicket();
}

} // namespace ie::remote

using namespace ie::remote;

void ie::own::ie_noteUnits(long common) {
  const Lock lock;
  if (commonUnit && (!common || *commonUnit != common))
    mayMixUnits = true;
  commonUnit = common;
}

void ie::own::ie_adoptWindow(const ie_transport *library, ie_u64 handle) {
  if (Window *window = Window::of(*library, handle))
    window->isAdopted = true;
}

int ie::own::ie_forgetWindow(ie_address, int, void *record, void *) {
  static_cast<Window *>(record)->forget();
  return 0; // MPI_SUCCESS
}

void ie::own::ie_completed(ie_u64 ticket, ie_u64 handle, int peer) {
  if (Window *window = Window::find(handle))
    window->complete(ticket, peer);
}
