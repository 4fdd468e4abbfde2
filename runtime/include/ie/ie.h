/* Everything that rewritten code needs. */
#ifndef IE_IE_H
#define IE_IE_H

#include <ie/flags.h>

#endif
