/* Call-path flags. They are hints: no result depends on them.
 *
 * Like every header here, this one is valid C99 and C++11 and includes no
 * system header, so it can stand before a program's feature-test macros, and
 * before text that is already preprocessed. */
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

/* Scope guards: each declares `name`, and holds a flag until its block is left,
 * whether by its end, a jump or an exception. */
#define IE_HAS_OUTER_LOOP(name, funcID)                                        \
  __attribute__((__cleanup__(ie_leaveOuterLoop), __unused__))                  \
  const ie_u64 name = ie_enterOuterLoop(funcID)
#define IE_HAS_INVALID_STRUCTURE(name, funcID)                                 \
  __attribute__((__cleanup__(ie_leaveInvalidStructure), __unused__))           \
  const ie_u64 name = ie_enterInvalidStructure(funcID)

/* Not static, which a C inline function could not call, and never emitted. */
#define IE_GUARD_HALF                                                          \
  extern __inline__ __attribute__((__gnu_inline__, __always_inline__))

IE_GUARD_HALF ie_u64 ie_enterOuterLoop(ie_u64 ie_id) {
  ie_setHasOuterLoop(ie_id);
  return ie_id;
}
IE_GUARD_HALF void ie_leaveOuterLoop(const ie_u64 *ie_id) {
  ie_unsetHasOuterLoop(*ie_id);
}
IE_GUARD_HALF ie_u64 ie_enterInvalidStructure(ie_u64 ie_id) {
  ie_setHasInvalidEnclosingStructure(ie_id);
  return ie_id;
}
IE_GUARD_HALF void ie_leaveInvalidStructure(const ie_u64 *ie_id) {
  ie_unsetHasInvalidEnclosingStructure(*ie_id);
}

#undef IE_GUARD_HALF

#endif
