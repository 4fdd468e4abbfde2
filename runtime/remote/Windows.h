// What the process knows of each MPI window, and of the sends that MPI may
// still be reading. Any thread may call these.
#pragma once

#include "remote/Table.h"
#include <ie/remote.h>

namespace ie::remote {

/// Never destroyed, but used again once its window is freed.
class Window {
public:
  /// Null if the library cannot describe it, or there is no memory.
  static Window *of(const ie_transport &library, uint64_t handle);
  /// Null if it is not known.
  static Window *find(uint64_t handle);
  void forget();

  /// Notes a send that has just started. Its memory is free once `hasSettled`
  /// says so of the result.
  uint64_t noteSend(int peer);
  bool hasSettled(uint64_t since) const { return settlings != since; }
  void complete(uint64_t ticket, int peer);

  ie_window facts = {};
  /// Every process has the unit of `facts`, so offsets in bytes are known.
  bool hasOneUnit() const;
  std::atomic<bool> isAdopted; ///< See ie_adoptWindow.
  uint64_t serial = 0; ///< Tells it from an earlier window with its handle.

private:
  void settle();

  struct Target {
    uint64_t key, waitsFor; ///< It has a send while that is `settlings + 1`.
  };
  Window *next = nullptr;
  uint64_t handle = 0, lastSend = 0;
  bool isAlive = false;
  Table<Target> targets;
  size_t waiting = 0;
  std::atomic<uint64_t> settlings;
};

} // namespace ie::remote
