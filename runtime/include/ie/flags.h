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
IE_API int ie_isCallPathValid(ie_u64 funcID);

/* Flags are process-wide counters. Unsetting a clear flag does nothing. */
IE_API void ie_setHasOuterLoop(ie_u64 funcID);
IE_API void ie_unsetHasOuterLoop(ie_u64 funcID);
IE_API void ie_setHasInvalidEnclosingStructure(ie_u64 funcID);
IE_API void ie_unsetHasInvalidEnclosingStructure(ie_u64 funcID);
IE_API int ie_hasInvalidEnclosingStructure(ie_u64 funcID);

/* A hint of how many functions have flags. */
IE_API void ie_setNumFuncsForDynamicCallPathFlags(ie_u64 count);

#endif
