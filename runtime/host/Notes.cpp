// Finding the copies of the runtime in a process.

#include "Memory.h"
#include "host/Host.h"
#include <cstring>
#include <link.h>

namespace ie {
namespace {

/// The note is named "ie", and holds the distance from itself to the Copy.
const Copy *copyIn(const char *notes, size_t bytes, size_t alignment) {
  const auto padded = [&](size_t size) {
    return (size + alignment - 1) & -alignment;
  };
  for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= bytes;) {
    const auto &note = *reinterpret_cast<const ElfW(Nhdr) *>(notes + at);
    const char *const name = notes + at + sizeof note;
    const size_t value = padded(at + sizeof note + note.n_namesz);
    if (note.n_namesz == sizeof "ie" && !std::strcmp(name, "ie"))
      return reinterpret_cast<const Copy *>(
          notes + value + *reinterpret_cast<const int32_t *>(notes + value));
    at = padded(value + note.n_descsz);
  }
  return nullptr;
}

} // namespace

LoadedCopy findCopy(size_t bytes) {
  struct Search {
    size_t bytes;
    LoadedCopy found;
  } search = {bytes, {}};
  dl_iterate_phdr(
      [](dl_phdr_info *object, size_t, void *state) {
        auto &[least, found] = *static_cast<Search *>(state);
        for (int i = 0; i < object->dlpi_phnum && !found.copy; ++i) {
          const ElfW(Phdr) &segment = object->dlpi_phdr[i];
          const Copy *const copy =
              segment.p_type == PT_NOTE
                  ? copyIn(memoryAt(object->dlpi_addr + segment.p_vaddr),
                           segment.p_memsz, segment.p_align == 8 ? 8 : 4)
                  : nullptr;
          if (copy && copy->bytes >= least)
            found = {copy, object->dlpi_name};
        }
        return int(found.copy != nullptr);
      },
      &search);
  return search.found;
}

} // namespace ie
