#pragma once

#include <cstdint>

#include "rust/cxx.h"

namespace weir {

using Bytes = rust::Slice<const std::uint8_t>;
using MutableBytes = rust::Slice<std::uint8_t>;
// A non-negative number, least significant word first.
using Words = rust::Slice<const std::uint64_t>;

} // namespace weir
