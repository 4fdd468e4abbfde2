/* Everything that rewritten code needs. */
#ifndef IE_IE_H
#define IE_IE_H

#if __INCLUDE_LEVEL__ > 0 && !defined(IE_BUILDING_RUNTIME)
#pragma GCC system_header
#endif

/* The words of OpenMP and of the C++ library that the headers must spell. */
#pragma push_macro("parallel")
#undef parallel
#pragma push_macro("num_threads")
#undef num_threads
#pragma push_macro("barrier")
#undef barrier
#pragma push_macro("single")
#undef single
#pragma push_macro("copyprivate")
#undef copyprivate
#pragma push_macro("data")
#undef data
#pragma push_macro("size")
#undef size
#pragma push_macro("real")
#undef real
#pragma push_macro("imag")
#undef imag
#pragma push_macro("ptr")
#undef ptr
/* Fields that sources which 0.1 rewrote spell. */
#pragma push_macro("copy")
#undef copy
#pragma push_macro("isHeld")
#undef isHeld

/* A unit that needs nothing of the C++ library may be linked without it. What
 * compilers add for exceptions that pass a guard or an executor then stays
 * undefined, and unused. ie-wrap defines this. */
#if defined(IE_NEEDS_NO_CXX_LIBRARY) && defined(__cplusplus)
__asm__(".weak __gxx_personality_v0, __cxa_begin_catch, _ZSt9terminatev");
#endif

#include <ie/bodies.h>
#include <ie/flags.h>
#include <ie/frame.h>
#include <ie/gather.h>
#include <ie/loop.h>
#include <ie/order.h>
#include <ie/remote.h>
#include <ie/scatter.h>
#include <ie/virtual.h>

#pragma pop_macro("parallel")
#pragma pop_macro("num_threads")
#pragma pop_macro("barrier")
#pragma pop_macro("single")
#pragma pop_macro("copyprivate")
#pragma pop_macro("data")
#pragma pop_macro("size")
#pragma pop_macro("real")
#pragma pop_macro("imag")
#pragma pop_macro("ptr")
#pragma pop_macro("copy")
#pragma pop_macro("isHeld")

#endif
