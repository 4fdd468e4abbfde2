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
  ie_view ie_head;
  /* One queue for each segment, with its loads in the loop's order. */
  ie_cursor *ie_cursors;

  ie_address ie_origin; /* Of element 0. */
  /* Without a stream, the next load is of element `*tape`. If that is one of
   * those below, it is held at `copy[*slots]`, where `slots` is `tape +
   * slotsOffset`. */
  const unsigned *ie_tape;
  ie_size ie_firstTaped, ie_tapedCount;
  ie_address ie_slotsOffset, ie_copy;
  unsigned *ie_recordAt,
      *ie_recordEnd; /* Room for an inspector to record in. */
  /* Hears of each load that the plan does not serve; null once it need not. */
  void (*ie_miss)(struct ie_source *, ie_address, ie_size __bytes) IE_NOEXCEPT;
} ie_source;

/* `mayCopy` says that every write that could reach the source is watched, and
 * that the loads stay in one array. `lane` may be null. */
IE_API const ie_source *ie_openSource(ie_lane *, unsigned __index,
                                      int __mayCopy);

IE_INLINE void ie_copySource(ie_source *__local, const ie_source *__master) {
  ie_copyView(&__local->ie_head, &__master->ie_head, 0);
  __local->ie_cursors = __master->ie_cursors;
}
IE_INLINE void ie_startSource(ie_source *__local, ie_lane *__lane,
                              unsigned __index, int __mayCopy) {
  ie_clearView(&__local->ie_head, 0);
  __local->ie_cursors = 0;
  if (__lane)
    ie_copySource(__local, ie_openSource(__lane, __index, __mayCopy));
}
#define IE_SOURCE(name, lane, index, mayCopy)                                  \
  struct ie_source name[1];                                                    \
  ie_startSource(name, lane, index, mayCopy)

IE_INLINE const void *ie_fetchUnstreamed(ie_source *__source, const void *__at,
                                         ie_size __bytes) {
  ie_source *const __master = (ie_source *)__source->ie_head.ie_master;
  const ie_size __element = ((ie_address)__at - __master->ie_origin) / __bytes;
  if (!__master->ie_miss)
    return __at;
  if (__element - __master->ie_firstTaped < __master->ie_tapedCount &&
      IE_LIKELY(*__master->ie_tape == __element)) {
    const unsigned *__slots =
        (const unsigned *)((ie_address)__master->ie_tape++ +
                           __master->ie_slotsOffset);
    __builtin_prefetch((const void *)(__master->ie_copy +
                                      __slots[IE_TAPE_LOOKAHEAD] * __bytes),
                       0, 2);
    return (const void *)(__master->ie_copy + *__slots * __bytes);
  }
  if (IE_LIKELY(__master->ie_recordAt != __master->ie_recordEnd &&
                __element < ~0u)) {
    *__master->ie_recordAt++ = (unsigned)__element;
    return __at;
  }
  __master->ie_miss(__master, (ie_address)__at, __bytes);
  ie_copySource(__source, __master);
  return __at;
}

IE_INLINE void ie_fetch(ie_source *__source, void *__value, const void *__at,
                        ie_size __bytes) {
  const ie_size __place = ie_placeOf(&__source->ie_head, (ie_address)__at);
  if (IE_LIKELY(__place < __source->ie_head.ie_bytes)) {
    const ie_size __element = (__source->ie_head.ie_image + __place) / __bytes;
    ie_cursor *const __cursor =
        __source->ie_cursors + (__element >> IE_SEGMENT_BITS);
    char *const __entry = __cursor->ie_entry;
    ie_offset __offset;
    __builtin_memcpy(&__offset, __entry, sizeof __offset);
    if (IE_LIKELY(__offset == (ie_offset)__element) &&
        IE_LIKELY(__entry != __cursor->ie_end)) {
      __builtin_prefetch(__entry + IE_QUEUE_LOOKAHEAD, 0, 2);
      __builtin_memcpy(__value, __entry + sizeof __offset, __bytes);
      __cursor->ie_entry = __entry + sizeof __offset + __bytes;
      return;
    }
  }
  __builtin_memcpy(__value, ie_fetchUnstreamed(__source, __at, __bytes),
                   __bytes);
}

/* A record is read in place, and the source hears of its first bytes. */
IE_INLINE void ie_note(ie_source *__source, const void *__at,
                       ie_size __alignment) {
  (void)ie_fetchUnstreamed(__source, __at, __alignment < 8 ? __alignment : 8);
}

/* IE_LOAD is the value of a scalar lvalue, and IE_NOTED a record itself. */
#ifdef __cplusplus
extern "C++" {
template <class _Tp>
IE_INLINE _Tp ie_load(ie_source *__source, const _Tp &__element) {
  _Tp __value;
  ie_fetch(__source, &__value, &__element, sizeof __value);
  return __value;
}
template <class _Tp>
IE_INLINE _Tp &ie_noted(ie_source *__source, _Tp &__record) {
  ie_note(__source, __builtin_addressof(__record), __alignof__(_Tp));
  return __record;
}
}
#define IE_LOAD(source, ...) ie_load(source, (__VA_ARGS__))
#define IE_NOTED(source, ...) ie_noted(source, (__VA_ARGS__))
#else
#define IE_NOTED(source, ...)                                                  \
  (*__extension__({                                                            \
    __auto_type __ie_record = &(__VA_ARGS__);                                  \
    ie_note(source, __ie_record, __alignof__(*__ie_record));                   \
    __ie_record;                                                               \
  }))
#define IE_LOAD(source, ...)                                                   \
  __extension__({                                                              \
    __auto_type __ie_element = &(__VA_ARGS__);                                 \
    __typeof__((void)0, *__ie_element) __ie_value;                             \
    ie_fetch(source, &__ie_value, __ie_element, sizeof __ie_value);            \
    __ie_value;                                                                \
  })
#endif

#endif
