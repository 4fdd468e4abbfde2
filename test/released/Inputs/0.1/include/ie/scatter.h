/* Updates in an executor. The address is computed as the original computes it;
 * the target only says which memory takes the update in its stead. */
#ifndef IE_SCATTER_H
#define IE_SCATTER_H

#include <ie/loop.h>

typedef struct ie_queued {
  ie_address at;
  ie_u64 value;
} ie_queued;

typedef struct ie_target {
  /* An update of `begin + i`, in the window, goes to `image + i`: the element
   * itself, or a private copy. */
  ie_view view;
  /* Only in the local copy: the last leading update, and its slot if its
   * neighbours are in the window too. */
  ie_address leader, leaderSlot;
  /* Addresses in this range go to the queue of their segment, as partial
   * results that start from `identity`. */
  ie_address binsBegin;
  ie_size binsBytes;
  ie_cursor *binCursors; /* Indexed by an address over a segment's size. */
  ie_u64 identity;
  /* Free entries that hold the identity, for addresses in the range below. The
   * runtime takes them in batches, so their cache misses overlap. */
  ie_queued *queue, *queueEnd;
  ie_address queueBegin;
  ie_size queueBytes;
  /* Gives memory for one update outside the window, valid until the next call
   * on this lane. */
  void *(*miss)(struct ie_target *, ie_address, int kind);
} ie_target;

/* Before a target is opened: the loop uses this array without watching it, so
 * an update that falls into it must not be deferred. */
enum { IE_MOST_EXTENTS = 8 };
IE_API void ie_declareExtent(ie_lane *, unsigned target,
                             const volatile void *array, ie_size bytes);

/* The same for `array[first]` up to `array[first + count]`. */
#define IE_DECLARE_ELEMENTS(lane, target, array, first, count)                 \
  ie_declareExtent(                                                            \
      lane, target,                                                            \
      (const void *)((ie_address)array + (ie_size)first * sizeof *array),      \
      (ie_size)ie_patternOf(count, 0).trips * sizeof *array)

/* `base` lets a plan follow an array that moved, and may be null. So may
 * `lane`. */
IE_API const ie_target *ie_openTarget(ie_lane *, unsigned index,
                                      const volatile void *base);
#define IE_TARGET(name, lane, index, base)                                     \
  struct ie_target name[1];                                                    \
  name->leader = name->leaderSlot = 0;                                         \
  ie_copyView(&name->view, &ie_openTarget(lane, index, base)->view,            \
              (ie_address)(base))

/* For the copy of a function that the loop calls. */
#define IE_TARGET_PARAMETER __attribute__((__unused__)) struct ie_target *const
#define IE_HELPER __attribute__((__unused__)) static

/* Memory for a row of updates outside the window, or null. */
IE_API void *ie_holdRow(ie_target *, ie_address, ie_size bytes, int kind);

/* A kind is an operator plus a type. The three ways to take a minimum differ
 * for NaN: keep the element unless the operand is less, replace it unless it is
 * less, or fmin. */
enum {
  IE_ADD = 0x00,
  IE_SUB = IE_ADD,
  IE_MUL = 0x10,
  IE_AND = 0x20,
  IE_OR = 0x30,
  IE_XOR = 0x40,
  IE_MIN = 0x50,
  IE_MAX = 0x60,
  IE_MIN_LATEST = 0x70,
  IE_MAX_LATEST = 0x80,
  IE_FMIN = 0x90,
  IE_FMAX = 0xa0
};
/* The low two bits are the logarithm of the size. */
enum { IE_UNSIGNED = 0, IE_SIGNED = 4, IE_REAL = 8 };
#define IE_TYPE(T)                                                             \
  (((T)0.5 > 0       ? IE_REAL                                                 \
    : (T) - 1 < (T)1 ? IE_SIGNED                                               \
                     : IE_UNSIGNED) |                                          \
   (sizeof(T) == 8 ? 3 : sizeof(T) / 2))

/* Partial sums wrap around where the whole need not, so they are unsigned. */
#ifdef __cplusplus
extern "C++" {
template <class T> struct ie_wrapping {
  typedef T type;
};
template <> struct ie_wrapping<int> {
  typedef unsigned type;
};
template <> struct ie_wrapping<long> {
  typedef unsigned long type;
};
template <> struct ie_wrapping<long long> {
  typedef unsigned long long type;
};
}
#define IE_WRAPPING(T) typename ie_wrapping<T>::type

#define IE_REAL_PART(z) (z).real()
#define IE_IMAGINARY_PART(z) (z).imag()
#else
#define IE_WRAPPING(T)                                                         \
  __typeof__(__extension__ _Generic((T)0,                                      \
                 int: 0u,                                                      \
                 long: 0ul,                                                    \
                 long long: 0ull,                                              \
                 default: (T)0))

#define IE_REAL_PART(z) (__real__(z))
#define IE_IMAGINARY_PART(z) (__imag__(z))
#endif

/* A slot in a bin is not aligned. */
#define IE_SLOT_TYPE(name, T)                                                  \
  typedef T __attribute__((__aligned__(1), __unused__)) name

#define IE_APPLY_ADD(T, p, v) *(__ie_wrapping *)p += v
#define IE_APPLY_SUB(T, p, v) *(__ie_wrapping *)p -= v
#define IE_APPLY_MUL(T, p, v) *(__ie_wrapping *)p *= v
#define IE_APPLY_AND(T, p, v) *p &= v
#define IE_APPLY_OR(T, p, v) *p |= v
#define IE_APPLY_XOR(T, p, v) *p ^= v
#define IE_APPLY_MIN(T, p, v) *p = (T)v < *p ? (T)v : *p
#define IE_APPLY_MAX(T, p, v) *p = (T)v > *p ? (T)v : *p
#define IE_APPLY_MIN_LATEST(T, p, v) *p = *p < (T)v ? *p : (T)v
#define IE_APPLY_MAX_LATEST(T, p, v) *p = *p > (T)v ? *p : (T)v
#define IE_APPLY_FMIN(T, p, v) *p = (T)__builtin_fmin(*p, v)
#define IE_APPLY_FMAX(T, p, v) *p = (T)__builtin_fmax(*p, v)

/* Takes the entry at `cursor`, which has room, and gives its value. */
IE_INLINE void *ie_appendToBin(ie_cursor *cursor, ie_address at, ie_size bytes,
                               const ie_u64 *identity) {
  char *const entry = cursor->entry;
  const ie_offset offset = (ie_offset)(at / bytes);
  cursor->entry = entry + sizeof offset + bytes;
  __builtin_prefetch(entry + IE_QUEUE_LOOKAHEAD, 1, 3);
  __builtin_memcpy(entry, &offset, sizeof offset);
  return __builtin_memcpy(entry + sizeof offset, identity, bytes);
}

IE_INLINE void *ie_slotOutsideWindow(ie_target *target, ie_address at,
                                     int kind) {
  ie_target *const master = (ie_target *)target->view.master;
  const ie_size bytes = (ie_size)1 << (kind & 3);
  void *slot;
  if (at - master->binsBegin < master->binsBytes) {
    ie_cursor *const cursor =
        master->binCursors + (at / bytes >> IE_SEGMENT_BITS);
    if (IE_LIKELY(cursor->entry != cursor->end))
      return ie_appendToBin(cursor, at, bytes, &master->identity);
  } else if (at - master->queueBegin < master->queueBytes &&
             master->queue != master->queueEnd) {
    ie_queued *const entry = master->queue++;
    entry->at = at;
    return &entry->value;
  }
  slot = master->miss(master, at, kind);
  ie_renewView(&target->view);
  return slot;
}

/* The paths part and join on the place alone, and the empty `asm` keeps
 * compilers from undoing that. The usual path is then three instructions. */
IE_INLINE void *ie_slot(ie_target *target, ie_address at, int kind) {
  ie_view *const view = &target->view;
  ie_size place = ie_placeOf(view, at);
  if (IE_UNLIKELY(place >= view->bytes)) {
    __asm__("" : "+r"(place));
    place = (ie_address)ie_slotOutsideWindow(
        target, place - view->lead + view->base, kind);
    place -= view->image;
    __asm__("" : "+r"(place));
  }
  return (void *)(view->image + place);
}

/* Updates at fixed distances, such as `p[0]`, `p[1]` and `p[width]`, share one
 * check. Distances are in elements, and only hints: compilers fold the
 * comparison where they are true. */
IE_INLINE void *ie_leadingSlot(ie_target *target, ie_address at, int kind,
                               long lowest, long highest) {
  const ie_size place = ie_placeOf(&target->view, at);
  target->leader = at;
  target->leaderSlot = 0;
  if (IE_UNLIKELY(
          place + ((ie_size)lowest << (kind & 3)) >= target->view.bytes ||
          place + ((ie_size)highest << (kind & 3)) >= target->view.bytes))
    return ie_slot(target, at, kind);
  target->leaderSlot = target->view.image + place;
  if (!target->leaderSlot)
    __builtin_unreachable();
  return (void *)target->leaderSlot;
}

IE_INLINE void *ie_followingSlot(ie_target *target, ie_address at, int kind,
                                 long distance) {
  const ie_size bytes = (ie_size)distance << (kind & 3);
  return IE_LIKELY(target->leaderSlot) &&
                 IE_LIKELY(at - target->leader == bytes)
             ? (void *)(target->leaderSlot + bytes)
             : ie_slot(target, at, kind);
}

/* A row of adjacent elements, which an inner loop updates in turn. */
typedef struct ie_row {
  ie_address shift;
  int isHeld;
} ie_row;

IE_INLINE ie_row ie_rowAt(ie_target *target, ie_address at, ie_size bytes,
                          int kind) {
  const ie_size place = ie_placeOf(&target->view, at);
  ie_row row = {target->view.image + place - at, 1};
  if (IE_UNLIKELY(place >= target->view.bytes ||
                  bytes > target->view.bytes - place)) {
    ie_target *const master = (ie_target *)target->view.master;
    const ie_address held = (ie_address)ie_holdRow(master, at, bytes, kind);
    ie_renewView(&target->view);
    row.shift = held - at;
    row.isHeld = held != 0;
  }
  return row;
}

/* The operand comes first, since evaluating it may end a slot's life. */
#define IE_UPDATE_AT(slot, kind, apply, element, operand)                      \
  do {                                                                         \
    IE_AUTO __ie_operand = +operand;                                           \
    IE_AUTO __ie_at = &element;                                                \
    typedef __typeof__(*__ie_at) __ie_type;                                    \
    const int __ie_kind = kind | IE_TYPE(__ie_type);                           \
    IE_SLOT_TYPE(__ie_element, __ie_type);                                     \
    IE_SLOT_TYPE(__ie_wrapping, IE_WRAPPING(__ie_type));                       \
    __ie_element *__ie_slot = (__ie_element *)(slot);                          \
    apply(__ie_type, __ie_slot, __ie_operand);                                 \
  } while (0)

/* `element op= operand`, both in parentheses; `op` is ADD, MIN and so on. */
#define IE_UPDATE(target, op, element, operand)                                \
  IE_UPDATE_AT(ie_slot(target, (ie_address)__ie_at, __ie_kind), IE_##op,       \
               IE_APPLY_##op, element, operand)

/* The same with the distances of its followers, or with that from its leader.
 */
#define IE_UPDATE_LEADING(target, lowest, highest, op, element, operand)       \
  IE_UPDATE_AT(                                                                \
      ie_leadingSlot(target, (ie_address)__ie_at, __ie_kind, lowest, highest), \
      IE_##op, IE_APPLY_##op, element, operand)
#define IE_UPDATE_FOLLOWING(target, distance, op, element, operand)            \
  IE_UPDATE_AT(                                                                \
      ie_followingSlot(target, (ie_address)__ie_at, __ie_kind, distance),      \
      IE_##op, IE_APPLY_##op, element, operand)

/* The row of `count` elements from `first`, and an update inside it. */
#define IE_ROW(target, op, first, count)                                       \
  ie_rowAt(target, (ie_address) & first, (ie_size)(count) * sizeof first,      \
           IE_##op | IE_TYPE(__typeof__(first)))
#define IE_UPDATE_ROW(target, row, op, element, operand)                       \
  IE_UPDATE_AT(IE_LIKELY(row.isHeld)                                           \
                   ? (void *)((ie_address)__ie_at + row.shift)                 \
                   : ie_slot(target, (ie_address)__ie_at, __ie_kind),          \
               IE_##op, IE_APPLY_##op, element, operand)

/* Announces an update, which then will not have to wait for another thread. */
#define IE_EXPECT(target, op, element)                                         \
  (void)ie_slot(target, (ie_address) & element,                                \
                IE_##op | IE_TYPE(__typeof__(element)))
#define IE_EXPECT_COMPLEX(target, op, element)                                 \
  do {                                                                         \
    typedef __typeof__(+IE_REAL_PART(element)) __ie_part;                      \
    __ie_part *__ie_parts = (__ie_part *)&element;                             \
    (void)ie_slot(target, (ie_address)__ie_parts,                              \
                  IE_##op | IE_TYPE(__ie_part));                               \
    (void)ie_slot(target, (ie_address)(__ie_parts + 1),                        \
                  IE_##op | IE_TYPE(__ie_part));                               \
  } while (0)

/* A complex sum is two real ones. */
#define IE_UPDATE_COMPLEX(target, op, element, operand)                        \
  do {                                                                         \
    IE_AUTO __ie_complex = operand;                                            \
    typedef __typeof__(+IE_REAL_PART(__ie_complex)) __ie_part;                 \
    __ie_part *__ie_parts = (__ie_part *)&element;                             \
    IE_UPDATE_AT(ie_slot(target, (ie_address)__ie_at, __ie_kind), IE_##op,     \
                 IE_APPLY_##op, __ie_parts[0], IE_REAL_PART(__ie_complex));    \
    IE_UPDATE_AT(ie_slot(target, (ie_address)__ie_at, __ie_kind), IE_##op,     \
                 IE_APPLY_##op, __ie_parts[1],                                 \
                 IE_IMAGINARY_PART(__ie_complex));                             \
  } while (0)

#endif
