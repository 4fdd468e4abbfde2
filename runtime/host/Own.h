// This copy's own implementation of the C interface.
#pragma once

#include <ie/bodies.h>
#include <ie/flags.h>
#include <ie/frame.h>
#include <ie/gather.h>
#include <ie/order.h>
#include <ie/remote.h>
#include <ie/virtual.h>

namespace ie::own {

#define IE_ENTRY(name, parameters) decltype(::name) name;
#include "host/Entries.def"

} // namespace ie::own
