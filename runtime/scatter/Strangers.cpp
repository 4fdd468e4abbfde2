// Scatterer: the objects of virtual calls.

#include "Gate.h"
#include "scatter/Scatterer.h"
#include <cstring>

namespace ie {
namespace {

/// Null for a class that was compiled with -fno-rtti. A `type_info` holds its
/// own table, and then the name.
const char *classOf(const long *table) {
  const auto *type = memoryAt<const char *const>(uintptr_t(table[-1]));
  return type ? type[1] : nullptr;
}

bool isListed(const char *name, const char *classes) {
  const size_t length = std::strlen(name);
  for (const char *at = classes; (at = std::strstr(at + 1, name));)
    if (at[-1] == ' ' && at[length] == ' ')
      return true;
  return false;
}

} // namespace

void Scatterer::identify(const long *table, const char *classes) {
  if (hasLeft)
    return;
  if (const char *name = classOf(table); name && isListed(name, classes))
    acquaintances[ie_seatOf(table, classes)] = {table, classes};
  else if (isOrdered())
    takeTurnForStranger();
  else
    leaveForStranger();
}

/// The other threads finish, or meet strangers too.
void Scatterer::leaveForStranger() {
  team->pace.retreat();
  leave();
  mode = Mode::Atomic;
  for (Target &target : targets)
    target.close();
  openGate();
}

void Scatterer::takeTurnForStranger() {
  if (mode == Mode::Logging)
    takeOrderedTurn();
  openGate();
  deferNothing();
}

/// A stranger may wait for a thread that runs another rewritten loop. The team
/// then has company.
void Scatterer::openGate() {
  if (execution->isExclusive && !team->hasOpenedGate.exchange(true)) {
    gate::allowBypass();
    gate::unexclude();
  }
}

} // namespace ie
