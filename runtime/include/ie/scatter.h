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
  __attribute__((__unused__)) struct ie_target name[1];                        \
  *name = *ie_openTarget(lane, index, base)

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

#define IE_APPLY_ADD(T, p, v) *(IE_WRAPPING(T) *)p += v
#define IE_APPLY_SUB(T, p, v) *(IE_WRAPPING(T) *)p -= v
#define IE_APPLY_MUL(T, p, v) *(IE_WRAPPING(T) *)p *= v
#define IE_APPLY_AND(T, p, v) *p &= v
#define IE_APPLY_OR(T, p, v) *p |= v
#define IE_APPLY_XOR(T, p, v) *p ^= v
#define IE_APPLY_MIN(T, p, v) *p = (T)v < *p ? (T)v : *p
#define IE_APPLY_MAX(T, p, v) *p = (T)v > *p ? (T)v : *p
#define IE_APPLY_MIN_LATEST(T, p, v) *p = *p < (T)v ? *p : (T)v
#define IE_APPLY_MAX_LATEST(T, p, v) *p = *p > (T)v ? *p : (T)v
#define IE_APPLY_FMIN(T, p, v) *p = (T)__builtin_fmin(*p, v)
#define IE_APPLY_FMAX(T, p, v) *p = (T)__builtin_fmax(*p, v)

IE_INLINE void *ie_slot(ie_target *target, ie_address at, int kind) {
  ie_target *const master = (ie_target *)target->view.master;
  const ie_size offset = at - target->view.begin;
  void *slot;
  if (__builtin_expect(offset < target->view.bytes, 1))
    return (void *)(target->view.image + offset);
  if (at - master->queueBegin < master->queueBytes &&
      master->queue != master->queueEnd) {
    ie_queued *const entry = master->queue++;
    entry->at = at;
    return &entry->value;
  }
  slot = master->miss(master, at, kind);
  target->view = master->view;
  return slot;
}

/* A row of adjacent elements, which an inner loop updates in turn. */
typedef struct ie_row {
  ie_address shift;
  int isHeld;
} ie_row;

IE_INLINE ie_row ie_rowAt(ie_target *target, ie_address at, ie_size bytes,
                          int kind) {
  const ie_size offset = at - target->view.begin;
  ie_row row = {target->view.image - target->view.begin, 1};
  if (__builtin_expect(offset >= target->view.bytes ||
                           bytes > target->view.bytes - offset,
                       0)) {
    ie_target *const master = (ie_target *)target->view.master;
    const ie_address held = (ie_address)ie_holdRow(master, at, bytes, kind);
    target->view = master->view;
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
    __ie_type *__ie_slot = (__ie_type *)(slot);                                \
    apply(__ie_type, __ie_slot, __ie_operand);                                 \
  } while (0)

/* `element op= operand`, both in parentheses; `op` is ADD, MIN and so on. */
#define IE_UPDATE(target, op, element, operand)                                \
  IE_UPDATE_AT(ie_slot(target, (ie_address)__ie_at, __ie_kind), IE_##op,       \
               IE_APPLY_##op, element, operand)

/* The row of `count` elements from `first`, and an update inside it. */
#define IE_ROW(target, op, first, count)                                       \
  ie_rowAt(target, (ie_address) & first, (ie_size)(count) * sizeof first,      \
           IE_##op | IE_TYPE(__typeof__(first)))
#define IE_UPDATE_ROW(target, row, op, element, operand)                       \
  IE_UPDATE_AT(__builtin_expect(row.isHeld, 1)                                 \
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
