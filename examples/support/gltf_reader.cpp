#include "support/level_file.hpp"
#include "support/level_formats.hpp"
#include "support/tinygltf.hpp"

#include <ledgework/io/detail/gltf_accessor.hpp>

#include <algorithm>
#include <map>

namespace support::detail {
namespace {

using ledgework::Vec3d;
using ledgework::detail::Json;
using Placement = Eigen::Transform<double, 3, Eigen::AffineCompact, Eigen::DontAlign>;

constexpr std::uintmax_t max_buffer_bytes = std::uintmax_t{2} << 30;
constexpr std::size_t max_accessor_numbers = 3 * max_level_elements;

void throw_any(const std::optional<ledgework::Error>& error) {
  if (error) throw BadLevel(error->message());
}

template <std::movable Value>
Value value_or_throw(ledgework::Result<Value> result) {
  if (!result) throw BadLevel(result.error().message());
  return *std::move(result);
}

template <std::copyable Item>
const Item& gltf_item(const std::vector<Item>& items, int index, std::string_view kind) {
  throw_any(ledgework::detail::range_fault(kind, index, items.size()));
  return items[static_cast<std::size_t>(index)];
}

std::vector<double> read_accessor(const tinygltf::Model& model, int index, int type) {
  return value_or_throw(ledgework::detail::read_accessor(model, index, type, max_accessor_numbers));
}

/// The message without the "[json.exception...]" at its front.
std::string cause_of(const Json::exception& fault) {
  const std::string_view message = fault.what();
  return std::string(message.substr(message.find(' ') + 1, 200));
}

/// Where the vertices of each accessor of positions lie in a mesh. Primitives often share them.
using VertexRanges = std::map<int, std::pair<std::size_t, std::size_t>>;

void add_primitive(const tinygltf::Model& model, const Json& primitive, VertexRanges& ranges, Level& mesh) {
  if (!value_or_throw(ledgework::detail::has_triangles(primitive))) return;
  const int accessor = primitive["attributes"]["POSITION"].get<int>();
  if (!ranges.contains(accessor)) {
    const std::vector<double> numbers = read_accessor(model, accessor, TINYGLTF_TYPE_VEC3);
    ranges[accessor] = {mesh.vertices.size(), numbers.size() / 3};
    for (std::size_t i = 0; i < numbers.size(); i += 3) mesh.vertices.emplace_back(Vec3d(&numbers[i]).cast<float>());
  }
  const auto [first, count] = ranges[accessor];
  for (auto triangle :
       value_or_throw(ledgework::detail::read_triangles(model, primitive, count, max_accessor_numbers))) {
    for (std::uint32_t& corner : triangle) corner += static_cast<std::uint32_t>(first);
    mesh.triangles.push_back(triangle);
  }
  require_within_limit(static_cast<double>(std::max(mesh.triangles.size(), mesh.vertices.size())), "its elements");
}

Level read_mesh(const tinygltf::Model& model, const std::vector<Json>& meshes, int index) {
  const Json& primitives = gltf_item(meshes, index, "mesh").at("primitives");
  Level mesh;
  VertexRanges ranges;
  for (std::size_t i = 0; i < primitives.size(); ++i) {
    const std::string place = "mesh " + std::to_string(index) + ", primitive " + std::to_string(i) + ": ";
    try {
      add_primitive(model, primitives.at(i), ranges, mesh);
    } catch (const BadLevel& fault) {
      throw BadLevel(place + fault.what());
    } catch (const Json::exception& fault) {
      throw BadLevel(place + cause_of(fault));
    }
  }
  return mesh;
}

/// Element `index` of each list is used; an empty list changes nothing.
Placement compose(const std::vector<double>& translations, const std::vector<double>& rotations,
                  const std::vector<double>& scales, std::size_t index) {
  Placement placement = Placement::Identity();
  if (!translations.empty()) placement.translate(Vec3d(&translations[3 * index]));
  if (!rotations.empty()) placement.rotate(ledgework::Quatd(&rotations[4 * index]).normalized());
  if (!scales.empty()) placement.scale(Vec3d(&scales[3 * index]));
  return placement;
}

Placement local_placement(const tinygltf::Node& node, int index) {
  const auto fits = [](const std::vector<double>& list, std::size_t size) {
    return list.empty() || list.size() == size;
  };
  if (!fits(node.matrix, 16) || !fits(node.translation, 3) || !fits(node.rotation, 4) || !fits(node.scale, 3)) {
    throw BadLevel("node " + std::to_string(index) + ": its transform has the wrong count of numbers");
  }
  if (node.matrix.empty()) return compose(node.translation, node.rotation, node.scale, 0);
  Placement placement;
  placement.matrix() = Eigen::Map<const Eigen::Matrix4d>(node.matrix.data()).topRows<3>();
  return placement;
}

/// The copies of a node's mesh, in the node's space.
std::vector<Placement> instances_of(const tinygltf::Model& model, const tinygltf::Node& node) {
  const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
  if (extension == node.extensions.end() || !extension->second.Has("attributes")) return {Placement::Identity()};
  const tinygltf::Value& attributes = extension->second.Get("attributes");
  std::size_t count = 0;
  const auto read = [&](const char* name, int type, std::size_t width) {
    if (!attributes.Has(name)) return std::vector<double>();
    std::vector<double> numbers = read_accessor(model, attributes.Get(name).GetNumberAsInt(), type);
    if (count != 0 && numbers.size() != count * width) throw BadLevel("a node's instance lists differ in length");
    count = numbers.size() / width;
    return numbers;
  };
  const std::vector<double> translations = read("TRANSLATION", TINYGLTF_TYPE_VEC3, 3);
  const std::vector<double> rotations = read("ROTATION", TINYGLTF_TYPE_VEC4, 4);
  const std::vector<double> scales = read("SCALE", TINYGLTF_TYPE_VEC3, 3);
  std::vector<Placement> instances;
  for (std::size_t i = 0; i < std::max<std::size_t>(count, 1); ++i) {
    instances.push_back(compose(translations, rotations, scales, i));
  }
  return instances;
}

/// Those of the default scene, else of the first; with no scene, every node that has no parent.
std::vector<int> root_nodes(const tinygltf::Model& model) {
  if (!model.scenes.empty()) return gltf_item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
  std::vector<bool> is_child(model.nodes.size());
  for (const tinygltf::Node& node : model.nodes) {
    for (const int child : node.children) {
      is_child[static_cast<std::size_t>(&gltf_item(model.nodes, child, "node") - model.nodes.data())] = true;
    }
  }
  std::vector<int> roots;
  for (std::size_t i = 0; i < is_child.size(); ++i) {
    if (!is_child[i]) roots.push_back(static_cast<int>(i));
  }
  return roots;
}

struct PlacedNode {
  int index = 0;
  Placement to_world;
};

/// Every node of the scene, parents first.
std::vector<PlacedNode> place_nodes(const tinygltf::Model& model) {
  std::vector<PlacedNode> placed;
  std::vector<bool> seen(model.nodes.size());
  const auto place = [&](int index, const Placement& parent) {
    const Placement to_world = parent * local_placement(gltf_item(model.nodes, index, "node"), index);
    if (seen[static_cast<std::size_t>(index)]) {
      throw BadLevel("node " + std::to_string(index) + ": it has two parents, or is its own ancestor");
    }
    seen[static_cast<std::size_t>(index)] = true;
    placed.push_back({index, to_world});
  };
  for (const int root : root_nodes(model)) place(root, Placement::Identity());
  for (std::size_t i = 0; i < placed.size(); ++i) {
    for (const int child : gltf_item(model.nodes, placed[i].index, "node").children) place(child, placed[i].to_world);
  }
  return placed;
}

void add_placed_mesh(const Level& mesh, const PlacedNode& node, Level& level) {
  const auto first = static_cast<std::uint32_t>(level.vertices.size());
  for (const ledgework::Vec3f& vertex : mesh.vertices) {
    const Vec3d moved = node.to_world * vertex.cast<double>();
    if (!ledgework::detail::is_finite(level.vertices.emplace_back(moved.cast<float>()))) {
      throw BadLevel("node " + std::to_string(node.index) + ": its transform leaves a vertex not finite");
    }
  }
  const bool mirrored = node.to_world.linear().determinant() < 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    level.triangles.push_back({first + a, first + (mirrored ? c : b), first + (mirrored ? b : c)});
  }
}

Level flatten_scene(const tinygltf::Model& model, const std::vector<Json>& mesh_list) {
  std::map<int, Level> meshes;
  std::vector<std::pair<const Level*, PlacedNode>> copies;
  double vertices = 0;
  double triangles = 0;
  for (const PlacedNode& placed : place_nodes(model)) {
    const tinygltf::Node& node = gltf_item(model.nodes, placed.index, "node");
    if (node.mesh == -1) continue;
    if (!meshes.contains(node.mesh)) meshes[node.mesh] = read_mesh(model, mesh_list, node.mesh);
    const Level& mesh = meshes[node.mesh];
    if (mesh.triangles.empty()) continue;
    for (const Placement& instance : instances_of(model, node)) {
      require_within_limit(triangles += static_cast<double>(mesh.triangles.size()), "the triangles of all instances");
      require_within_limit(vertices += static_cast<double>(mesh.vertices.size()), "the vertices of all instances");
      copies.push_back({&mesh, {placed.index, placed.to_world * instance}});
    }
  }
  Level level;
  for (const auto& [mesh, node] : copies) add_placed_mesh(*mesh, node, level);
  if (model.nodes.empty()) {  // a bare library of meshes
    for (int i = 0; i < static_cast<int>(mesh_list.size()); ++i) {
      add_placed_mesh(read_mesh(model, mesh_list, i), {0, Placement::Identity()}, level);
      require_within_limit(static_cast<double>(std::max(level.triangles.size(), level.vertices.size())), "the meshes");
    }
  }
  return level;
}

}  // namespace

Level read_gltf(std::string_view bytes, const std::filesystem::path& folder) {
  try {
    ledgework::detail::GltfFile file;
    throw_any(ledgework::detail::open_gltf(bytes, folder, max_buffer_bytes, "level", file));
    Level level = flatten_scene(file.model, file.document.value("meshes", std::vector<Json>()));
    if (level.triangles.empty()) throw BadLevel("the scene holds no triangles");
    return level;
  } catch (const Json::exception& fault) {
    throw BadLevel("not valid glTF: " + cause_of(fault));
  }
}

}  // namespace support::detail
