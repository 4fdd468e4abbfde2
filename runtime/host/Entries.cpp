// The C interface: each function calls the host's.

#include "Company.h"
#include "Environment.h"
#include "Site.h"
#include "host/Host.h"
#include <cmath>
#include <dlfcn.h>
#include <tuple>

// Neither a static program nor an older C library need have it.
#pragma weak dlopen

// Here, so that whatever links a function also defines these.
__thread void *const *ie_handed;
__thread ie_port *ie_openPort;
ie_u64 ie_sendTicket;

namespace ie {
namespace {

std::atomic<bool> hasOtherVariables;
std::atomic<const Copy *> elected;
bool isInLibrary;

} // namespace

extern const Copy thisCopy __asm__("ie_thisCopy");
const Copy thisCopy = {
    sizeof(Copy),
    &ie_sendTicket,
    [] { hasOtherVariables = true; },
#define IE_ENTRY(name, parameters) own::name,
#include "host/Entries.def"
};

__asm__(R"(.pushsection .note.ie, "a", %note
           .balign 4
           .long 3, 4, 1
           .asciz "ie"
           .balign 4
           .long ie_thisCopy - .
           .popsection)");

namespace {

[[gnu::noinline]] const Copy &elect() {
  const auto [first, file] = findCopy(sizeof(Copy));
  const Copy &host = first ? *first : thisCopy;
  // Its guests and its statistics outlive a library that the program closes.
  if (*file && dlopen && (&host != &thisCopy || valueOf("IE_STATS")))
    dlopen(file, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  if (host.variables != thisCopy.variables)
    host.noteOtherVariables();
  isInLibrary = *file;
  elected.store(&host, std::memory_order_release);
  return host;
}

const Copy &host() {
  const Copy *const known = elected.load(std::memory_order_acquire);
  return known ? *known : elect();
}

/// A thread of a team could wait for the loader's lock for ever.
[[gnu::constructor(101)]] void electEarly() { host(); }

/// A library that is opened and closed again and again must leave nothing.
[[gnu::destructor(102)]] void releaseAll() {
  company::stopWatching();
  if (isHost() && isInLibrary) {
    evictIdlePlans(INFINITY);
    Crew::releaseIdle();
  }
}

template <class Function> struct Signature;
template <class R, class... Parameters> struct Signature<R(Parameters...)> {
  using Result = R;
  template <size_t position>
  using Parameter = std::tuple_element_t<position, std::tuple<Parameters...>>;
};

} // namespace

bool isHost() { return &host() == &thisCopy; }
bool sharesVariables() { return !hasOtherVariables; }

} // namespace ie

#define EACH1(make, name) make(name, 0)
#define EACH2(make, name) EACH1(make, name), make(name, 1)
#define EACH3(make, name) EACH2(make, name), make(name, 2)
#define EACH4(make, name) EACH3(make, name), make(name, 3)
#define EACH5(make, name) EACH4(make, name), make(name, 4)
#define PARAMETER(name, position)                                              \
  ie::Signature<decltype(name)>::Parameter<position> argument##position
#define ARGUMENT(name, position) argument##position
// A library keeps its functions to itself, and so its interface as it was.
#ifdef IE_HIDES_ENTRIES
#define HIDE(name) __asm__(".hidden " #name);
#else
#define HIDE(name)
#endif

#define IE_ENTRY(name, parameters)                                             \
  HIDE(name)                                                                   \
  ie::Signature<decltype(name)>::Result name(                                  \
      EACH##parameters(PARAMETER, name)) {                                     \
    return ie::host().name(EACH##parameters(ARGUMENT, name));                  \
  }
#include "host/Entries.def"
