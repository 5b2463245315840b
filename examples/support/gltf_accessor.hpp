#pragma once

#include "support/level_formats.hpp"
#include "support/tinygltf.hpp"

#include <concepts>
#include <vector>

namespace support::detail {

/// `items[index]`, or a `BadLevel` that says which `kind` of thing is out of range.
template <std::copyable Item>
const Item& gltf_item(const std::vector<Item>& items, int index, const std::string& kind) {
  if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
    throw BadLevel(kind + " " + std::to_string(index) + " is out of range: the file has " +
                   std::to_string(items.size()));
  }
  return items[static_cast<std::size_t>(index)];
}

/// The numbers of an accessor of a `TINYGLTF_TYPE_`, element after element, with strides, sparse replacements and
/// normalisation applied. Throws a `BadLevel` if any lies outside its buffer or is not finite.
[[nodiscard]] std::vector<double> read_accessor(const tinygltf::Model& model, int index, int type);

}  // namespace support::detail
