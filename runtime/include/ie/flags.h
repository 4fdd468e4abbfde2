/* Call-path flags. They are hints: no result depends on them.
 *
 * Like every header here, this one is valid C99 and C++11 and includes no
 * system header, so it can stand before a program's feature-test macros, and
 * before text that is already preprocessed. Every name in them is reserved,
 * starts with `ie_` or `IE_`, or is shielded in ie.h from the user's macros. */
#ifndef IE_FLAGS_H
#define IE_FLAGS_H

#ifdef __cplusplus
#define IE_API extern "C" __attribute__((__visibility__("default")))
#else
#define IE_API extern __attribute__((__visibility__("default")))
#endif

typedef __UINT64_TYPE__ ie_u64;

/* True if the function has an outer loop and no invalid structure. */
IE_API int ie_isCallPathValid(ie_u64 ie_funcID);

/* Flags are process-wide counters. Unsetting a clear flag does nothing. */
IE_API void ie_setHasOuterLoop(ie_u64 ie_funcID);
IE_API void ie_unsetHasOuterLoop(ie_u64 ie_funcID);
IE_API void ie_setHasInvalidEnclosingStructure(ie_u64 ie_funcID);
IE_API void ie_unsetHasInvalidEnclosingStructure(ie_u64 ie_funcID);
IE_API int ie_hasInvalidEnclosingStructure(ie_u64 ie_funcID);

/* A hint of how many functions have flags. */
IE_API void ie_setNumFuncsForDynamicCallPathFlags(ie_u64 ie_count);

/* Each sets a flag, and gives its counter. The last tells how many times the
 * outer loop will run, or unless `isExact`, at most. */
IE_API ie_u64 *ie_holdOuterLoop(ie_u64 ie_funcID);
IE_API ie_u64 *ie_holdInvalidStructure(ie_u64 ie_funcID);
IE_API ie_u64 *ie_holdCount(ie_u64 ie_funcID, long ie_trips, int ie_isExact);

/* Inline, since a call after a hot loop takes registers from it. Not static,
 * which a C inline function could not call, and never emitted. */
extern __inline__ __attribute__((__gnu_inline__, __always_inline__)) void
ie_releaseFlag(ie_u64 *const *ie_counter) {
  /* Guessing the usual count spares a load that would wait for the set. */
  ie_u64 ie_count = 1;
  while (ie_count &&
         !__atomic_compare_exchange_n(*ie_counter, &ie_count, ie_count - 1, 1,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

/* Scope guards: each declares `name`, and holds a flag until its block is left,
 * whether by its end, a jump or an exception. */
#define IE_GUARD(name)                                                         \
  __attribute__((__cleanup__(ie_releaseFlag), __unused__)) ie_u64 *const name
#define IE_HAS_OUTER_LOOP(name, funcID)                                        \
  IE_GUARD(name) = ie_holdOuterLoop(funcID)
#define IE_HAS_INVALID_STRUCTURE(name, funcID)                                 \
  IE_GUARD(name) = ie_holdInvalidStructure(funcID)
#define IE_HAS_COUNT(name, funcID, trips, isExact)                             \
  IE_GUARD(name) = ie_holdCount(funcID, trips, isExact)

#define IE_TRIPS(first, bound) ((long)((ie_u64)(bound) - (ie_u64)(first)))

#endif
