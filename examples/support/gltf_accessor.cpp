#include "support/gltf_accessor.hpp"

#include <ledgework/core/detail/numbers.hpp>

#include <algorithm>
#include <cstring>

namespace support::detail {
namespace {

/// Where a run of elements lies in a buffer view, and how each number is stored.
struct StoredElements {
  int view = -1;
  std::size_t offset = 0;
  std::size_t count = 0;
  std::size_t width = 1;
  int component_type = 0;
  bool normalized = false;
};

template <std::regular Component>
std::vector<double> read_elements_as(const tinygltf::Model& model, const StoredElements& stored) {
  const tinygltf::BufferView& view = gltf_item(model.bufferViews, stored.view, "buffer view");
  const std::vector<unsigned char>& bytes = gltf_item(model.buffers, view.buffer, "buffer").data;
  const std::string view_name = "buffer view " + std::to_string(stored.view);
  if (view.byteOffset > bytes.size() || view.byteLength > bytes.size() - view.byteOffset) {
    throw BadLevel(view_name + " runs past the end of its buffer");
  }
  const std::size_t size = stored.width * sizeof(Component);
  const std::size_t stride = view.byteStride == 0 ? size : view.byteStride;
  if (stride < size) throw BadLevel(view_name + " has a stride shorter than one element");
  if (stored.count == 0) return {};
  if (stored.offset > view.byteLength || (stored.count - 1) * stride + size > view.byteLength - stored.offset) {
    throw BadLevel("its " + std::to_string(stored.count) + " elements run past the end of " + view_name);
  }
  const unsigned char* first = bytes.data() + view.byteOffset + stored.offset;
  std::vector<double> numbers(stored.count * stored.width);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    Component value = 0;
    std::memcpy(&value, first + i / stored.width * stride + i % stored.width * sizeof value, sizeof value);
    numbers[i] = value;
    if (std::integral<Component> && stored.normalized) {
      numbers[i] = std::max(numbers[i] / std::numeric_limits<Component>::max(), -1.0);
    }
  }
  return numbers;
}

std::vector<double> read_elements(const tinygltf::Model& model, const StoredElements& stored) {
  switch (stored.component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return read_elements_as<std::int8_t>(model, stored);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return read_elements_as<std::uint8_t>(model, stored);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return read_elements_as<std::int16_t>(model, stored);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return read_elements_as<std::uint16_t>(model, stored);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return read_elements_as<std::uint32_t>(model, stored);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return read_elements_as<float>(model, stored);
    default:
      throw BadLevel("glTF has no component type " + std::to_string(stored.component_type));
  }
}

void replace_sparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor, std::size_t width,
                    std::vector<double>& numbers) {
  const auto& sparse = accessor.sparse;
  const auto count = static_cast<std::size_t>(sparse.count);
  if (count > accessor.count) throw BadLevel("it has more sparse elements than elements");
  const std::vector<double> places =
      read_elements(model, {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), count, 1,
                            sparse.indices.componentType});
  const std::vector<double> values =
      read_elements(model, {sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset), count, width,
                            accessor.componentType, accessor.normalized});
  for (std::size_t i = 0; i < count; ++i) {
    if (!(places[i] >= 0 && places[i] < static_cast<double>(accessor.count))) {
      throw BadLevel("sparse index " + std::to_string(i) + " is out of range");
    }
    std::copy_n(&values[i * width], width, &numbers[static_cast<std::size_t>(places[i]) * width]);
  }
}

}  // namespace

std::vector<double> read_accessor(const tinygltf::Model& model, int index, int type) {
  const tinygltf::Accessor& accessor = gltf_item(model.accessors, index, "accessor");
  try {
    const auto width = static_cast<std::size_t>(tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(type)));
    if (accessor.type != type) throw BadLevel("its elements must have " + std::to_string(width) + " numbers each");
    require_within_limit(static_cast<double>(accessor.count) / (width == 1 ? 3 : 1), "its elements");
    std::vector<double> numbers = accessor.bufferView < 0
                                      ? std::vector<double>(accessor.count * width)
                                      : read_elements(model, {accessor.bufferView, accessor.byteOffset, accessor.count,
                                                              width, accessor.componentType, accessor.normalized});
    if (accessor.sparse.isSparse) replace_sparse(model, accessor, width, numbers);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (!ledgework::detail::is_finite(numbers[i])) {
        throw BadLevel("element " + std::to_string(i / width) + " is not a finite number");
      }
    }
    return numbers;
  } catch (const BadLevel& fault) {
    throw BadLevel("accessor " + std::to_string(index) + ": " + fault.what());
  }
}

}  // namespace support::detail
