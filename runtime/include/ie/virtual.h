/* Virtual calls in a scatter's executor. The rewriter has read the overriders
 * of some classes, and lists their names as the Itanium C++ ABI mangles them,
 * each between spaces. An object of any other class is a stranger, whose method
 * may do anything: before it runs, all that is deferred is applied, and the
 * loop goes on with atomic updates. */
#ifndef IE_VIRTUAL_H
#define IE_VIRTUAL_H

#include <ie/scatter.h>

/* Makes the table an acquaintance, or else leaves the executor. */
IE_API_IN_LOOP void ie_identify(ie_target *, const long *__table,
                                const char *__classes);

IE_INLINE ie_size ie_seatOf(const long *__table, const char *__classes) {
  return ((ie_address)__table * 0x9e3779b1u +
          (ie_address)__classes * 0x85ebu) >>
             12 &
         (IE_ACQUAINTANCES - 1);
}

/* The known overriders read up to `bytes` of the complete object. */
IE_INLINE void ie_recogniseAt(ie_target *__target, const char *__classes,
                              ie_size __bytes, ie_address __object) {
  ie_target *const __master = (ie_target *)__target->ie_head.ie_master;
  const ie_acquaintance *__seat;
  const long *__table;
  __builtin_memcpy(&__table, (const void *)__object, sizeof __table);
  __seat = __master->ie_acquaintances + ie_seatOf(__table, __classes);
  if (IE_UNLIKELY(__seat->ie_table != __table ||
                  __seat->ie_classes != __classes)) {
    ie_identify(__master, __table, __classes);
    ie_renewView(&__target->ie_head);
    __target->ie_leaderSlot = 0;
  }
  /* The table starts after the offset to the complete object, and its type. */
  if (__bytes)
    ie_check(&__target->ie_head, __object + (ie_address)__table[-2], __bytes, 0,
             IE_ANY_PART);
}

#ifdef __cplusplus
extern "C++" {
template <class _Tp>
IE_INLINE _Tp &&ie_recognised(ie_target *__target, const char *__classes,
                              ie_size __bytes, _Tp &&__object) {
  ie_recogniseAt(__target, __classes, __bytes,
                 (ie_address)__builtin_addressof(__object));
  return static_cast<_Tp &&>(__object);
}
template <class _Tp>
IE_INLINE _Tp *ie_recognisedPointee(ie_target *__target, const char *__classes,
                                    ie_size __bytes, _Tp *__pointer) {
  ie_recogniseAt(__target, __classes, __bytes, (ie_address)__pointer);
  return __pointer;
}
/* For the `p` of `p->f()`, where that is a class. */
template <class _Tp>
IE_INLINE auto ie_recognisedPointee(ie_target *__target, const char *__classes,
                                    ie_size __bytes, _Tp &&__handle)
    -> decltype(+static_cast<_Tp &&>(__handle).operator->()) {
  return ie_recognisedPointee(__target, __classes, __bytes,
                              static_cast<_Tp &&>(__handle).operator->());
}
}
#endif

#endif
