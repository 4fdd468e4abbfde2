/* Loads in an executor. The address is computed as the original computes it,
 * and a copy is read only if the plan expected that very address. */
#ifndef IE_GATHER_H
#define IE_GATHER_H

#include <ie/loop.h>

enum { IE_TAPE_LOOKAHEAD = 24 };

/* The loop's local copy has only `view` and `cursors`, which leaves registers
 * for its own work. */
typedef struct ie_source {
  /* A stream holds fresh copies of the elements in the window. `image` is the
   * number of the first one, times its size. */
  ie_view view;
  /* One queue for each segment, with its loads in the loop's order. */
  ie_cursor *cursors;

  ie_address origin; /* Of element 0. */
  /* Without a stream, the next load is of element `*tape`. If that is one of
   * those below, it is held at `copy[*slots]`, where `slots` is `tape +
   * slotsOffset`. */
  const unsigned *tape;
  ie_size firstTaped, tapedCount;
  ie_address slotsOffset, copy;
  unsigned *recordAt, *recordEnd; /* Room for an inspector to record in. */
  /* Hears of each load that the plan does not serve; null once it need not. */
  void (*miss)(struct ie_source *, ie_address, ie_size bytes);
} ie_source;

/* `mayCopy` says that every write that could reach the source is watched, and
 * that the loads stay in one array. `lane` may be null. */
IE_API const ie_source *ie_openSource(ie_lane *, unsigned index, int mayCopy);

IE_INLINE void ie_copySource(ie_source *local, const ie_source *master) {
  ie_copyView(&local->view, &master->view, 0);
  local->cursors = master->cursors;
}
#define IE_SOURCE(name, lane, index, mayCopy)                                  \
  struct ie_source name[1];                                                    \
  ie_copySource(name, ie_openSource(lane, index, mayCopy))

IE_INLINE const void *ie_fetchUnstreamed(ie_source *source, const void *at,
                                         ie_size bytes) {
  ie_source *const master = (ie_source *)source->view.master;
  const ie_size element = ((ie_address)at - master->origin) / bytes;
  if (!master->miss)
    return at;
  if (element - master->firstTaped < master->tapedCount &&
      IE_LIKELY(*master->tape == element)) {
    const unsigned *slots =
        (const unsigned *)((ie_address)master->tape++ + master->slotsOffset);
    __builtin_prefetch(
        (const void *)(master->copy + slots[IE_TAPE_LOOKAHEAD] * bytes), 0, 2);
    return (const void *)(master->copy + *slots * bytes);
  }
  if (IE_LIKELY(master->recordAt != master->recordEnd && element < ~0u)) {
    *master->recordAt++ = (unsigned)element;
    return at;
  }
  master->miss(master, (ie_address)at, bytes);
  ie_copySource(source, master);
  return at;
}

IE_INLINE void ie_fetch(ie_source *source, void *value, const void *at,
                        ie_size bytes) {
  const ie_size place = ie_placeOf(&source->view, (ie_address)at);
  if (IE_LIKELY(place < source->view.bytes)) {
    const ie_size element = (source->view.image + place) / bytes;
    ie_cursor *const cursor = source->cursors + (element >> IE_SEGMENT_BITS);
    char *const entry = cursor->entry;
    ie_offset offset;
    __builtin_memcpy(&offset, entry, sizeof offset);
    if (IE_LIKELY(offset == (ie_offset)element) &&
        IE_LIKELY(entry != cursor->end)) {
      __builtin_prefetch(entry + IE_QUEUE_LOOKAHEAD, 0, 2);
      __builtin_memcpy(value, entry + sizeof offset, bytes);
      cursor->entry = entry + sizeof offset + bytes;
      return;
    }
  }
  __builtin_memcpy(value, ie_fetchUnstreamed(source, at, bytes), bytes);
}

/* The value of a scalar lvalue. */
#ifdef __cplusplus
extern "C++" {
template <class T> IE_INLINE T ie_load(ie_source *source, const T &element) {
  T value;
  ie_fetch(source, &value, &element, sizeof value);
  return value;
}
}
#define IE_LOAD(source, ...) ie_load(source, (__VA_ARGS__))
#else
#define IE_LOAD(source, ...)                                                   \
  __extension__({                                                              \
    __auto_type __ie_element = &(__VA_ARGS__);                                 \
    __typeof__((void)0, *__ie_element) __ie_value;                             \
    ie_fetch(source, &__ie_value, __ie_element, sizeof __ie_value);            \
    __ie_value;                                                                \
  })
#endif

#endif
