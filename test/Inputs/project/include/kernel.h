#pragma once
#include "sizes.h"

#ifdef __cplusplus
extern "C" {
#endif
void scatter(long *sums, const int *index);
void printKernelPosition(void);
#ifdef __cplusplus
}
#endif
