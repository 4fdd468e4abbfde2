/* Updates in an executor. The address is computed as the original computes it;
 * the target only says which memory takes the update in its stead. */
#ifndef IE_SCATTER_H
#define IE_SCATTER_H

#include <ie/loop.h>

typedef struct ie_queued {
  ie_address ie_at;
  ie_u64 ie_value;
} ie_queued;

/* An object with this virtual table is of one of these classes. */
typedef struct ie_acquaintance {
  const long *ie_table;
  const char *ie_classes;
} ie_acquaintance;
enum { IE_ACQUAINTANCES = 16 };

typedef struct ie_target {
  /* An update of `begin + i`, in the window, goes to `image + i`: the element
   * itself, or a private copy. */
  ie_view ie_head;
  /* Only in the local copy: the last leading update, and its slot if its
   * neighbours are in the window too. */
  ie_address ie_leader, ie_leaderSlot;
  /* Addresses in this range go to the queue of their segment, as partial
   * results that start from `identity`. */
  ie_address ie_binsBegin;
  ie_size ie_binsBytes;
  ie_cursor *ie_binCursors; /* Indexed by an address over a segment's size. */
  ie_u64 ie_identity;
  /* Free entries that hold the identity, for addresses in the range below. The
   * runtime takes them in batches, so their cache misses overlap. */
  ie_queued *ie_queue, *ie_queueEnd;
  ie_address ie_queueBegin;
  ie_size ie_queueBytes;
  /* Gives memory for one update outside the window, valid until the next call
   * on this lane. */
  void *(*ie_miss)(struct ie_target *, ie_address, int __kind)IE_NOEXCEPT;
  /* The operand of the update that missed, in the element's type. With it, the
   * runtime can make an update at once. */
  ie_u64 ie_operand;
  /* Only in the local copy: the distances that `leaderSlot` holds for. */
  long ie_lowest, ie_highest;
  const ie_acquaintance *ie_acquaintances; /* See <ie/virtual.h>. */
} ie_target;

/* Before a target is opened: the loop uses this array without watching it, so
 * an update that falls into it must not be deferred. */
enum { IE_MOST_EXTENTS = 8 };
IE_API void ie_declareExtent(ie_lane *, unsigned __target,
                             const volatile void *__array, ie_size __bytes);

/* The same for `array[first]` up to `array[first + count]`. */
#define IE_DECLARE_ELEMENTS(lane, target, array, first, count)                 \
  ie_declareExtent(                                                            \
      lane, target,                                                            \
      (const void *)((ie_address)array + (ie_size)first * sizeof *array),      \
      (ie_size)ie_patternOf(count, 0).ie_trips * sizeof *array)

/* `base` lets a plan follow an array that moved, and may be null. So may
 * `lane`. */
IE_API const ie_target *ie_openTarget(ie_lane *, unsigned __index,
                                      const volatile void *__base);
IE_INLINE void ie_startTarget(ie_target *__local, ie_lane *__lane,
                              unsigned __index, const volatile void *__base) {
  __local->ie_leader = __local->ie_leaderSlot = 0;
  __local->ie_lowest = __local->ie_highest = 0;
  ie_clearView(&__local->ie_head, (ie_address)__base);
  if (__lane)
    ie_copyView(&__local->ie_head,
                &ie_openTarget(__lane, __index, __base)->ie_head,
                (ie_address)__base);
}
#define IE_TARGET(name, lane, index, base)                                     \
  struct ie_target name[1];                                                    \
  ie_startTarget(name, lane, index, base)

/* The same, where compilers cannot tell that the loop subscripts `base`, and so
 * would only have more to subtract. */
IE_INLINE void ie_forgetBase(ie_target *__local) {
  __local->ie_head.ie_lead -= __local->ie_head.ie_base;
  __local->ie_head.ie_base = 0;
}
#define IE_HIDDEN_TARGET(name, lane, index, base)                              \
  IE_TARGET(name, lane, index, base);                                          \
  ie_forgetBase(name)

/* Sources that 0.1 rewrote spell it. */
#define IE_TARGET_PARAMETER IE_PARAMETER(ie_target)

/* Memory for a row of updates outside the window, or null. */
IE_API_IN_LOOP void *ie_holdRow(ie_target *, ie_address, ie_size __bytes,
                                int __kind);

/* A kind is an operator plus a type. The three ways to take a minimum differ
 * for NaN: keep the element unless the operand is less, replace it unless it is
 * less, or fmin. */
enum {
  IE_ADD = 0x00,
  IE_NEGATED = 0x100,
  IE_SUB = IE_ADD | IE_NEGATED,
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
template <class _Tp> struct ie_wrapping {
  typedef _Tp ie_type;
};
template <> struct ie_wrapping<int> {
  typedef unsigned ie_type;
};
template <> struct ie_wrapping<long> {
  typedef unsigned long ie_type;
};
template <> struct ie_wrapping<long long> {
  typedef unsigned long long ie_type;
};
template <class _Tp>
IE_INLINE auto ie_realPart(const _Tp &__z) -> decltype(__z.real()) {
  return __z.real();
}
template <class _Tp>
IE_INLINE auto ie_imaginaryPart(const _Tp &__z) -> decltype(__z.imag()) {
  return __z.imag();
}
/* What a Kokkos view with the Atomic trait gives for an element. */
template <class _Tp>
IE_INLINE auto ie_addressInView(const _Tp &__proxy) -> decltype(+__proxy.ptr) {
  return __proxy.ptr;
}
template <template <class> class _Box, class _Tp>
IE_INLINE _Tp *ie_numberAt(_Box<_Tp> *__atomic) {
  return (_Tp *)__atomic;
}
#ifdef __clang__
template <class _Tp> IE_INLINE _Tp *ie_numberAt(_Atomic(_Tp) *__atomic) {
  return (_Tp *)__atomic;
}
#endif
}
#define IE_NUMBER_AT(...) ie_numberAt(__VA_ARGS__)
#define IE_WRAPPING(T) typename ie_wrapping<T>::ie_type

#define IE_REAL_PART(z) ie_realPart(z)
#define IE_IMAGINARY_PART(z) ie_imaginaryPart(z)
#else
#define IE_WRAPPING(T)                                                         \
  __typeof__(__extension__ _Generic((T)0,                                      \
                 int: 0u,                                                      \
                 long: 0ul,                                                    \
                 long long: 0ull,                                              \
                 default: (T)0))

#define IE_NUMBER_AT(...)                                                      \
  ((__typeof__((void)0, *(__VA_ARGS__)) *)(ie_address)(__VA_ARGS__))

#define IE_REAL_PART(z) (__real__(z))
#define IE_IMAGINARY_PART(z) (__imag__(z))
#endif

/* The address of the number in an atomic object. IE_NUMBER_AT takes a pointer.
 */
#define IE_NUMBER_IN(...) IE_NUMBER_AT(&(__VA_ARGS__))

/* A slot in a bin is not aligned. */
#define IE_SLOT_TYPE(name, T)                                                  \
  typedef T __attribute__((__aligned__(1), __unused__)) name

#define IE_APPLY_ADD(T, p, v) *(__ie_wrapping *)p += v
#define IE_APPLY_SUB(T, p, v) *(__ie_wrapping *)p -= v
#define IE_APPLY_MUL(T, p, v) *(__ie_wrapping *)p *= v
#define IE_APPLY_AND(T, p, v) *p &= v
#define IE_APPLY_OR(T, p, v) *p |= v
#define IE_APPLY_XOR(T, p, v) *p ^= v
#define IE_APPLY_MIN(T, p, v) (void)((T)v < *p && (*p = (T)v, 1))
#define IE_APPLY_MAX(T, p, v) (void)((T)v > *p && (*p = (T)v, 1))
#define IE_APPLY_MIN_LATEST(T, p, v)                                           \
  IE_FIRST_OR(T, p, v, __ie_old < (T)v ? __ie_old : (T)v)
#define IE_APPLY_MAX_LATEST(T, p, v)                                           \
  IE_FIRST_OR(T, p, v, __ie_old > (T)v ? __ie_old : (T)v)
#define IE_APPLY_FMIN(T, p, v) IE_FIRST_OR(T, p, v, __builtin_fmin(__ie_old, v))
#define IE_APPLY_FMAX(T, p, v) IE_FIRST_OR(T, p, v, __builtin_fmax(__ie_old, v))

/* No number is an identity of those four, so an empty slot holds a NaN. The
 * program may trap on one, or be compiled on the promise of none, so it is told
 * apart as an integer, and the operand takes its place. */
#define IE_FIRST_OR(T, p, v, result)                                           \
  T __ie_old = (T)v;                                                           \
  ie_loadUnlessEmpty(&__ie_old, p, sizeof(T));                                 \
  *p = (T)(result)

IE_INLINE ie_u64 ie_bitsOf(const void *__value, ie_size __bytes,
                           ie_u64 __rest) {
  __builtin_memcpy(&__rest, __value, __bytes);
  return __rest;
}

IE_INLINE void ie_loadUnlessEmpty(void *__value, const void *__slot,
                                  ie_size __bytes) {
  const ie_u64 __empty =
      __bytes == 4 ? 0x7fc0001e7fc0001eu : 0x7ff800000000001eu;
  ie_u64 __bits = ie_bitsOf(__slot, __bytes, __empty);
  if (__bits == __empty)
    __bits = ie_bitsOf(__value, __bytes, __empty);
  __asm__("" : "+r"(__bits));
  __builtin_memcpy(__value, &__bits, __bytes);
}

/* Takes the entry at `cursor`, which has room, and gives its value. */
IE_INLINE void *ie_appendToBin(ie_cursor *__cursor, ie_address __at,
                               ie_size __bytes, const ie_u64 *__identity) {
  char *const __entry = __cursor->ie_entry;
  const ie_offset __offset = (ie_offset)(__at / __bytes);
  __cursor->ie_entry = __entry + sizeof __offset + __bytes;
  __builtin_prefetch(__entry + IE_QUEUE_LOOKAHEAD, 1, 3);
  __builtin_memcpy(__entry, &__offset, sizeof __offset);
  return __builtin_memcpy(__entry + sizeof __offset, __identity, __bytes);
}

IE_INLINE void *ie_slotOutsideWindow(ie_target *__target, ie_address __at,
                                     int __kind, ie_u64 __operand) {
  ie_target *const __master = (ie_target *)__target->ie_head.ie_master;
  const ie_size __bytes = (ie_size)1 << (__kind & 3);
  void *__slot;
  if (__at - __master->ie_binsBegin < __master->ie_binsBytes) {
    ie_cursor *const __cursor =
        __master->ie_binCursors + (__at / __bytes >> IE_SEGMENT_BITS);
    if (IE_LIKELY(__cursor->ie_entry != __cursor->ie_end))
      return ie_appendToBin(__cursor, __at, __bytes, &__master->ie_identity);
  } else if (__at - __master->ie_queueBegin < __master->ie_queueBytes &&
             __master->ie_queue != __master->ie_queueEnd) {
    ie_queued *const __entry = __master->ie_queue++;
    __entry->ie_at = __at;
    return &__entry->ie_value;
  }
  __master->ie_operand = __operand;
  __slot = __master->ie_miss(__master, __at, __kind);
  ie_renewView(&__target->ie_head);
  return __slot;
}

/* The paths part and join on the place alone, and the empty `asm` keeps
 * compilers from undoing that. The usual path is then three instructions. */
IE_INLINE void *ie_slot(ie_target *__target, ie_address __at, int __kind,
                        ie_u64 __operand) {
  ie_view *const __view = &__target->ie_head;
  ie_size __place = ie_placeOf(__view, __at);
  if (IE_UNLIKELY(__place >= __view->ie_bytes)) {
    __asm__("" : "+r"(__place));
    __place = (ie_address)ie_slotOutsideWindow(
        __target, __place - __view->ie_lead + __view->ie_base, __kind,
        __operand);
    __place -= __view->ie_image;
    __asm__("" : "+r"(__place));
  }
  return (void *)(__view->ie_image + __place);
}

/* Updates at fixed distances, such as `p[0]`, `p[1]` and `p[width]`, share one
 * check. Distances are in elements, and only hints: compilers fold the
 * comparisons where they are true. A follower may meet any leader, since its
 * own may have been skipped. */
IE_INLINE void *ie_leadingSlot(ie_target *__target, ie_address __at, int __kind,
                               ie_u64 __operand, long __lowest,
                               long __highest) {
  const ie_size __place = ie_placeOf(&__target->ie_head, __at);
  const ie_size __reach = (ie_size)(__highest - __lowest) << (__kind & 3),
                __bytes = __target->ie_head.ie_bytes,
                __room = __bytes > __reach ? __bytes - __reach : 0;
  __target->ie_leader = __at;
  __target->ie_leaderSlot = 0;
  __target->ie_lowest = __lowest;
  __target->ie_highest = __highest;
  if (IE_UNLIKELY(__place + ((ie_size)__lowest << (__kind & 3)) >= __room))
    return ie_slot(__target, __at, __kind, __operand);
  __target->ie_leaderSlot = __target->ie_head.ie_image + __place;
  if (!__target->ie_leaderSlot)
    __builtin_unreachable();
  return (void *)__target->ie_leaderSlot;
}

IE_INLINE void *ie_followingSlot(ie_target *__target, ie_address __at,
                                 int __kind, ie_u64 __operand,
                                 long __distance) {
  const ie_size __bytes = (ie_size)__distance << (__kind & 3);
  return IE_LIKELY(__target->ie_leaderSlot) &&
                 IE_LIKELY(__at - __target->ie_leader == __bytes) &&
                 IE_LIKELY(__target->ie_lowest <= __distance &&
                           __distance <= __target->ie_highest)
             ? (void *)(__target->ie_leaderSlot + __bytes)
             : ie_slot(__target, __at, __kind, __operand);
}

/* A row of adjacent elements, which an inner loop updates in turn. */
typedef struct ie_row {
  ie_address ie_shift;
  int isHeld;
} ie_row;

IE_INLINE int ie_isHeld(ie_row __row) { return __row.isHeld; }

IE_INLINE void ie_holdOnlyIf(ie_row *__row, int __holds) {
  __row->isHeld &= __holds;
}

IE_INLINE ie_row ie_rowAt(ie_target *__target, ie_address __at, ie_size __bytes,
                          int __kind) {
  const ie_size __place = ie_placeOf(&__target->ie_head, __at);
  ie_row __row = {__target->ie_head.ie_image + __place - __at, 1};
  if (IE_UNLIKELY(__place >= __target->ie_head.ie_bytes ||
                  __bytes > __target->ie_head.ie_bytes - __place)) {
    ie_target *const __master = (ie_target *)__target->ie_head.ie_master;
    const ie_address __held =
        (ie_address)ie_holdRow(__master, __at, __bytes, __kind);
    ie_renewView(&__target->ie_head);
    __row.ie_shift = __held - __at;
    __row.isHeld = __held != 0;
  }
  return __row;
}

/* The operand comes first, since evaluating it may end a slot's life. */
#define IE_UPDATE_AT(slot, kind, apply, element, operand)                      \
  do {                                                                         \
    IE_AUTO __ie_operand = +operand;                                           \
    IE_AUTO __ie_at = &element;                                                \
    typedef __typeof__(*__ie_at) __ie_type;                                    \
    const int __ie_kind = kind | IE_TYPE(__ie_type);                           \
    const __ie_type __ie_given = (__ie_type)__ie_operand;                      \
    IE_SLOT_TYPE(__ie_element, __ie_type);                                     \
    IE_SLOT_TYPE(__ie_wrapping, IE_WRAPPING(__ie_type));                       \
    __ie_element *__ie_slot = (__ie_element *)(slot);                          \
    apply(__ie_type, __ie_slot, __ie_operand);                                 \
  } while (0)

/* The arguments of a slot, inside IE_UPDATE_AT. */
#define IE_THIS_UPDATE                                                         \
  (ie_address) __ie_at, __ie_kind, ie_bitsOf(&__ie_given, sizeof __ie_given, 0)

/* `element op= operand`, both in parentheses; `op` is ADD, MIN and so on. */
#define IE_UPDATE(target, op, element, operand)                                \
  IE_UPDATE_AT(ie_slot(target, IE_THIS_UPDATE), IE_##op, IE_APPLY_##op,        \
               element, operand)

/* The same for a loop with very many, whose branches compile too slowly. */
__attribute__((__noinline__, __unused__)) static void *
ie_slotByCall(ie_target *__target, ie_address __at, int __kind,
              ie_u64 __operand) {
  return ie_slot(__target, __at, __kind, __operand);
}
#define IE_UPDATE_BY_CALL(target, op, element, operand)                        \
  IE_UPDATE_AT(ie_slotByCall(target, IE_THIS_UPDATE), IE_##op, IE_APPLY_##op,  \
               element, operand)

/* A sum whose type is known is all in the call, which compiles faster still.
 * `sign` is + or -. */
#define IE_SUM_BY_CALL(target, type, sign, element, operand)                   \
  ie_add_##type(target, (void *)&element, sign(ie_##type) operand)
#define IE_DEFINE_SUM(type, T)                                                 \
  typedef T ie_##type;                                                         \
  __attribute__((__noinline__, __unused__)) static void ie_add_##type(         \
      ie_target *__target, void *__element, T __term) {                        \
    typedef T __attribute__((__aligned__(1))) __ie_element;                    \
    *(__ie_element *)ie_slot(__target, (ie_address)__element,                  \
                             IE_ADD | IE_TYPE(T),                              \
                             ie_bitsOf(&__term, sizeof __term, 0)) += __term;  \
  }
IE_DEFINE_SUM(float, float)
IE_DEFINE_SUM(double, double)
IE_DEFINE_SUM(int, unsigned)
IE_DEFINE_SUM(long, unsigned long)

/* IE_UPDATE with the distances of its followers, or with that from its leader.
 */
#define IE_UPDATE_LEADING(target, lowest, highest, op, element, operand)       \
  IE_UPDATE_AT(ie_leadingSlot(target, IE_THIS_UPDATE, lowest, highest),        \
               IE_##op, IE_APPLY_##op, element, operand)
#define IE_UPDATE_FOLLOWING(target, distance, op, element, operand)            \
  IE_UPDATE_AT(ie_followingSlot(target, IE_THIS_UPDATE, distance), IE_##op,    \
               IE_APPLY_##op, element, operand)

/* The row of `count` elements from `first`, and an update inside it. */
#define IE_ROW(target, op, first, count)                                       \
  ie_rowAt(target, (ie_address) & first, (ie_size)(count) * sizeof first,      \
           IE_##op | IE_TYPE(__typeof__(first)))
#define IE_UPDATE_ROW(target, row, op, element, operand)                       \
  IE_UPDATE_AT(IE_LIKELY(ie_isHeld(row))                                       \
                   ? (void *)((ie_address)__ie_at + row.ie_shift)              \
                   : ie_slot(target, IE_THIS_UPDATE),                          \
               IE_##op, IE_APPLY_##op, element, operand)

/* A row is held only if the operands that walk along with it need no watch. The
 * last one's address shows whether their index wraps. */
IE_INLINE int ie_isUnwatched(const ie_view *__view, ie_address __first,
                             ie_address __last, ie_size __count,
                             ie_size __bytes) {
  return __last - __first == (__count - 1) * __bytes &&
         (__last + __bytes <= __view->ie_watchBegin ||
          __first >= __view->ie_watchBegin + __view->ie_watchBytes);
}
#define IE_CHECK_ROW(target, row, element, counter, bound)                     \
  do {                                                                         \
    const __typeof__(counter + 0) __ie_start = counter;                        \
    const ie_address __ie_first = (ie_address) & element;                      \
    counter = bound - 1;                                                       \
    ie_holdOnlyIf(&row, ie_isUnwatched(&(target)->ie_head, __ie_first,         \
                                       (ie_address) & element,                 \
                                       (ie_size)(counter - __ie_start) + 1,    \
                                       sizeof element));                       \
    counter = __ie_start;                                                      \
  } while (0)
#define IE_WATCHED_IN_ROW(target, row, ...)                                    \
  (*(ie_isHeld(row) ? &(__VA_ARGS__) : &IE_WATCHED(target, __VA_ARGS__)))

/* Before a loop with a constant count of up to so many. Clang warns where it
 * cannot comply. */
enum { IE_MOST_UNROLLED = 8 };
#if __GNUC__ >= 8 && !defined(__clang__) && defined(__OPTIMIZE__) &&           \
    !defined(__OPTIMIZE_SIZE__)
#define IE_UNROLLED _Pragma("GCC unroll 8")
#else
#define IE_UNROLLED
#endif

/* Announces an update, which then will not have to wait for another thread. */
#define IE_EXPECT(target, op, element)                                         \
  (void)ie_slot(target, (ie_address) & element,                                \
                IE_##op | IE_TYPE(__typeof__(element)), 0)
#define IE_EXPECT_COMPLEX(target, op, element)                                 \
  do {                                                                         \
    typedef __typeof__(+IE_REAL_PART(element)) __ie_part;                      \
    __ie_part *__ie_parts = (__ie_part *)&element;                             \
    (void)ie_slot(target, (ie_address)__ie_parts,                              \
                  IE_##op | IE_TYPE(__ie_part), 0);                            \
    (void)ie_slot(target, (ie_address)(__ie_parts + 1),                        \
                  IE_##op | IE_TYPE(__ie_part), 0);                            \
  } while (0)

/* A complex sum is two real ones. */
#define IE_UPDATE_COMPLEX(target, op, element, operand)                        \
  do {                                                                         \
    IE_AUTO __ie_complex = operand;                                            \
    typedef __typeof__(+IE_REAL_PART(__ie_complex)) __ie_part;                 \
    __ie_part *__ie_parts = (__ie_part *)&element;                             \
    IE_UPDATE_AT(ie_slot(target, IE_THIS_UPDATE), IE_##op, IE_APPLY_##op,      \
                 __ie_parts[0], IE_REAL_PART(__ie_complex));                   \
    IE_UPDATE_AT(ie_slot(target, IE_THIS_UPDATE), IE_##op, IE_APPLY_##op,      \
                 __ie_parts[1], IE_IMAGINARY_PART(__ie_complex));              \
  } while (0)

#endif
