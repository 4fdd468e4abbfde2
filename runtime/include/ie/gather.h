/* Loads in an executor. The address is computed as the original computes it,
 * and a copy is read only if the plan expected that very address. */
#ifndef IE_GATHER_H
#define IE_GATHER_H

#include <ie/loop.h>

/* A stream keeps, for each segment of the source, the loads that fall into it,
 * in the loop's order: a 16-bit offset, then the value. */
enum {
  IE_SEGMENT_BITS = 15,
  IE_TAPE_LOOKAHEAD = 24,
  IE_STREAM_LOOKAHEAD = 128
};

typedef struct ie_cursor {
  const char *entry;
} ie_cursor;

typedef struct ie_source {
  /* Elements in the window have a fresh copy. `image` is the number of the
   * first one, times its size. */
  ie_view view;
  ie_cursor *cursors; /* One for each segment; null if there is no stream. */
  /* Otherwise: the next load is of element `*tape`, held at `copy[*slots]`,
   * where `slots` is `tape + slotsOffset`. */
  const unsigned *tape;
  ie_address slotsOffset, copy;
  /* Room for an inspector to record in. Only the master's is kept up to date.
   */
  unsigned *recordAt, *recordEnd;
  /* Hears of each load that the plan does not serve; null once it need not. */
  void (*miss)(struct ie_source *, ie_address, ie_size bytes);
} ie_source;

/* `mayCopy` says that every write that could reach the source is watched, and
 * that the loads stay in one array. `lane` may be null. */
IE_API const ie_source *ie_openSource(ie_lane *, unsigned index, int mayCopy);
#define IE_SOURCE(name, lane, index, mayCopy)                                  \
  __attribute__((__unused__)) struct ie_source name[1];                        \
  *name = *ie_openSource(lane, index, mayCopy)

IE_INLINE const void *ie_fetch(ie_source *source, const void *at,
                               ie_size bytes) {
  const ie_size place = (ie_address)at - source->view.begin;
  const ie_size element = (source->view.image + place) / bytes;
  if (place < source->view.bytes) {
    if (source->cursors) {
      ie_cursor *cursor = source->cursors + (element >> IE_SEGMENT_BITS);
      const char *entry = cursor->entry;
      unsigned short offset;
      __builtin_memcpy(&offset, entry, sizeof offset);
      if (__builtin_expect(offset == (element & ((1 << IE_SEGMENT_BITS) - 1)),
                           1)) {
        cursor->entry = entry + sizeof offset + bytes;
        __builtin_prefetch(entry + IE_STREAM_LOOKAHEAD, 0, 2);
        return entry + sizeof offset;
      }
    } else if (__builtin_expect(*source->tape == element, 1)) {
      const unsigned *slots =
          (const unsigned *)((ie_address)source->tape++ + source->slotsOffset);
      __builtin_prefetch(
          (const void *)(source->copy + slots[IE_TAPE_LOOKAHEAD] * bytes), 0,
          2);
      return (const void *)(source->copy + *slots * bytes);
    }
  }
  if (__builtin_expect(!!source->miss, 0)) {
    ie_source *const master = (ie_source *)source->view.master;
    if (master->recordAt != master->recordEnd && element < ~0u) {
      *master->recordAt++ = (unsigned)element;
      return at;
    }
    master->tape = source->tape;
    if (master->miss)
      master->miss(master, (ie_address)at, bytes);
    *source = *master;
  }
  return at;
}

/* The value of a scalar lvalue. */
#ifdef __cplusplus
extern "C++" {
template <class T> IE_INLINE T ie_load(ie_source *source, const T &element) {
  T value;
  __builtin_memcpy(&value, ie_fetch(source, &element, sizeof value),
                   sizeof value);
  return value;
}
}
#define IE_LOAD(source, ...) ie_load(source, (__VA_ARGS__))
#else
#define IE_LOAD(source, ...)                                                   \
  __extension__({                                                              \
    __auto_type __ie_element = &(__VA_ARGS__);                                 \
    __typeof__((void)0, *__ie_element) __ie_value;                             \
    __builtin_memcpy(&__ie_value,                                              \
                     ie_fetch(source, __ie_element, sizeof __ie_value),        \
                     sizeof __ie_value);                                       \
    __ie_value;                                                                \
  })
#endif

#endif
