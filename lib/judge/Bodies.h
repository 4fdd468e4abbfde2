// Tells a template's instances apart by the lambdas and classes that they are
// given, so that each can have an executor of its own.
#pragma once

#include "model/Loop.h"

namespace ie {

/// One loop for each set of instances that a condition can pick out. Empty if
/// none is given a lambda or a class of the user's.
std::vector<Loop> splitByBody(const Unit &unit, const Loop &loop);

} // namespace ie
