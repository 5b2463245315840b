#pragma once

#include <cstddef>

namespace bench {

/// How many times this thread has called `operator new`.
[[nodiscard]] std::size_t allocation_count();

}  // namespace bench
