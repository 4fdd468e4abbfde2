/* Everything that rewritten code needs. */
#ifndef IE_IE_H
#define IE_IE_H

#if __INCLUDE_LEVEL__ > 0 && !defined(IE_BUILDING_RUNTIME)
#pragma GCC system_header
#endif

#include <ie/flags.h>
#include <ie/gather.h>
#include <ie/loop.h>
#include <ie/scatter.h>

#endif
