#include "support/allocations.hpp"

#include <cstdlib>
#include <new>

namespace {

thread_local std::size_t allocations_made = 0;

}  // namespace

std::size_t bench::allocation_count() { return allocations_made; }

// The array and nothrow forms call these.
void* operator new(std::size_t size) {
  ++allocations_made;
  void* memory = std::malloc(size > 0 ? size : 1);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
