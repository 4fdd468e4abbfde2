#pragma once

enum { bins = 64, items = 4096 };

static inline const char *sizesFile(void) { return __FILE__; }
