// An edited header is reached only through this one, and through `..`.
#include "../tally.h"
