#include "support/gltf_accessor.hpp"

#include <ledgework/core/detail/numbers.hpp>

#include <algorithm>
#include <cstring>
#include <map>

namespace support::detail {
namespace {

using Json = nlohmann::json;
using ledgework::Vec3d;
using Placement = Eigen::Transform<double, 3, Eigen::AffineCompact, Eigen::DontAlign>;

/// A .glb starts with five words: magic, version, length, and the length and type of its JSON chunk.
constexpr std::size_t glb_header_bytes = 20;

struct GltfChunks {
  std::string_view json;
  /// All that follows the JSON in a .glb.
  std::string_view rest;
};

std::uint32_t glb_word(std::string_view bytes, std::size_t index) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data() + index * sizeof word, sizeof word);
  return word;
}

GltfChunks split_chunks(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return {bytes, {}};
  if (bytes.size() < glb_header_bytes) throw BadLevel("the file is truncated inside its header");
  if (glb_word(bytes, 1) != 2) throw BadLevel("header: only version 2 of glTF can be read");
  const std::size_t length = glb_word(bytes, 2);
  if (length > bytes.size()) {
    throw BadLevel("the file is truncated: it has " + std::to_string(bytes.size()) + " of the " +
                   std::to_string(length) + " bytes that its header promises");
  }
  const std::size_t json_end = glb_header_bytes + glb_word(bytes, 3);
  if (json_end > length) throw BadLevel("header: the JSON chunk runs past the end of the file");
  const std::string_view rest = bytes.substr(json_end, length - json_end);
  if (!rest.empty() && (rest.size() < 8 || glb_word(rest, 0) > rest.size() - 8)) {
    throw BadLevel("the binary chunk is truncated");
  }
  const std::string_view json = bytes.substr(glb_header_bytes, json_end - glb_header_bytes);
  return {json.substr(0, json.find('\0')), rest};
}

std::string join_chunks(std::string json, std::string_view rest) {
  json.append((4 - json.size() % 4) % 4, ' ');
  const std::array<std::uint32_t, 3> words = {2,
                                              static_cast<std::uint32_t>(glb_header_bytes + json.size() + rest.size()),
                                              static_cast<std::uint32_t>(json.size())};
  std::string bytes = "glTF";
  bytes.append(reinterpret_cast<const char*>(words.data()), sizeof words);
  return bytes.append("JSON").append(json).append(rest);
}

/// The message without the "[json.exception...]" at its front.
std::string cause_of(const Json::exception& fault) {
  const std::string_view message = fault.what();
  return std::string(message.substr(message.find(' ') + 1, 200));
}

Json parse_document(std::string_view text) {
  constexpr int deepest = 64;  // copying and printing JSON recurse
  Json document;
  try {
    document = Json::parse(text, [](int depth, Json::parse_event_t, Json& value) {
      // glTF lets a whole number be written as 1.0 or 1e2, and tinygltf does not.
      const double number = value.is_number_float() ? value.get<double>() : -1;
      if (number >= 0 && number < 1e15 && number == std::floor(number)) value = static_cast<std::uint64_t>(number);
      if (depth > deepest) throw BadLevel("the JSON is nested more than " + std::to_string(deepest) + " deep");
      return true;
    });
  } catch (const Json::exception& fault) {
    throw BadLevel("truncated, or not glTF: " + cause_of(fault));
  }
  if (!document.is_object() || !document.contains("asset")) throw BadLevel("not glTF: the JSON has no 'asset'");
  if (document["asset"].value("version", "2.0").starts_with("1")) throw BadLevel("only version 2 of glTF can be read");
  for (const Json& required : document.value("extensionsRequired", Json::array())) {
    const auto name = required.get<std::string>();
    if (name == "KHR_draco_mesh_compression" || name.ends_with("_meshopt_compression")) {
      throw BadLevel("the meshes are compressed with " + excerpt(name) + "; export the level without compression");
    }
  }
  return document;
}

/// tinygltf passes over an optional field of the wrong type, which would drop or misplace geometry without a word.
void require_numbers(const Json& document, const std::string& list, std::initializer_list<const char*> keys,
                     bool (*is_valid)(const Json&)) {
  for (std::size_t i = 0; document.contains(list) && i < document[list].size(); ++i) {
    const Json& item = document[list].at(i);
    for (const char* key : keys) {
      // A lone value iterates as itself, and null as nothing.
      if (!item.contains(key) || (!item[key].is_null() && std::all_of(item[key].begin(), item[key].end(), is_valid)))
        continue;
      throw BadLevel(list + "[" + std::to_string(i) + "]: '" + key + "' cannot be " + excerpt(item[key].dump()));
    }
  }
}

/// tinygltf sees only the scene graph and the data. It would refuse a level for a broken texture or animation, and it
/// follows the indices in a mesh without checking them.
tinygltf::Model load_graph_and_data(Json& document, std::string_view rest, const std::filesystem::path& folder) {
  const auto is_number = [](const Json& value) { return value.is_number(); };
  const auto is_index = [](const Json& value) { return value.is_number_unsigned() && value <= INT32_MAX; };
  require_numbers(document, "scenes", {"nodes"}, is_index);
  require_numbers(document, "nodes", {"mesh", "children"}, is_index);
  require_numbers(document, "nodes", {"matrix", "translation", "rotation", "scale"}, is_number);
  require_numbers(document, "accessors", {"bufferView", "byteOffset"}, is_index);
  require_numbers(document, "bufferViews", {"byteOffset", "byteStride"}, is_index);
  Json kept = {{"asset", {{"version", "2.0"}}}};
  for (const char* key : {"scene", "scenes", "nodes", "accessors", "bufferViews", "buffers"}) {
    if (document.contains(key)) kept[key] = std::move(document[key]);
  }
  const std::string bytes = rest.empty() ? kept.dump() : join_chunks(kept.dump(), rest);
  const auto size = static_cast<unsigned>(bytes.size());
  tinygltf::TinyGLTF loader;
  tinygltf::Model model;
  std::string error;
  std::string warning;
  const bool loaded =
      rest.empty()
          ? loader.LoadASCIIFromString(&model, &error, &warning, bytes.data(), size, folder.string())
          : loader.LoadBinaryFromMemory(&model, &error, &warning, reinterpret_cast<const unsigned char*>(bytes.data()),
                                        size, folder.string());
  if (!loaded) throw BadLevel(error.substr(0, std::min<std::size_t>(error.find('\n'), 300)));
  return model;
}

std::vector<std::uint32_t> read_corners(const tinygltf::Model& model, const Json& primitive, std::size_t vertex_count) {
  std::vector<std::uint32_t> corners;
  if (!primitive.contains("indices")) {
    while (corners.size() < vertex_count) corners.push_back(static_cast<std::uint32_t>(corners.size()));
    return corners;
  }
  for (const double index : read_accessor(model, primitive["indices"].get<int>(), TINYGLTF_TYPE_SCALAR)) {
    if (index < 0 || index >= static_cast<double>(vertex_count)) {
      throw BadLevel("the vertex index " + std::to_string(std::llround(index)) + " is out of range: there are " +
                     std::to_string(vertex_count) + " vertices");
    }
    corners.push_back(static_cast<std::uint32_t>(index));
  }
  return corners;
}

/// Where the vertices of each accessor of positions lie in a mesh. Primitives often share them.
using VertexRanges = std::map<int, std::pair<std::size_t, std::size_t>>;

void add_primitive(const tinygltf::Model& model, const Json& primitive, VertexRanges& ranges, Level& mesh) {
  const int mode = primitive.value("mode", TINYGLTF_MODE_TRIANGLES);
  if (mode < 0 || mode > TINYGLTF_MODE_TRIANGLE_FAN) throw BadLevel("glTF has no mode " + std::to_string(mode));
  if (mode < TINYGLTF_MODE_TRIANGLES || !primitive.at("attributes").contains("POSITION")) return;
  const int accessor = primitive["attributes"]["POSITION"].get<int>();
  if (!ranges.contains(accessor)) {
    const std::vector<double> numbers = read_accessor(model, accessor, TINYGLTF_TYPE_VEC3);
    ranges[accessor] = {mesh.vertices.size(), numbers.size() / 3};
    for (std::size_t i = 0; i < numbers.size(); i += 3) mesh.vertices.emplace_back(Vec3d(&numbers[i]).cast<float>());
  }
  const auto [first, count] = ranges[accessor];
  std::vector<std::uint32_t> corners = read_corners(model, primitive, count);
  for (std::uint32_t& corner : corners) corner += static_cast<std::uint32_t>(first);
  const bool separate = mode == TINYGLTF_MODE_TRIANGLES;
  if (separate && corners.size() % 3 != 0) throw BadLevel("its corners do not make whole triangles");
  for (std::size_t i = 2; i < corners.size(); i += separate ? 3 : 1) {
    std::array triangle = {corners[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i - 2], corners[i - 1], corners[i]};
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1) std::swap(triangle[1], triangle[2]);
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
    const GltfChunks chunks = split_chunks(bytes);
    Json document = parse_document(chunks.json);
    const tinygltf::Model model = load_graph_and_data(document, chunks.rest, folder);
    Level level = flatten_scene(model, document.value("meshes", std::vector<Json>()));
    if (level.triangles.empty()) throw BadLevel("the scene holds no triangles");
    return level;
  } catch (const Json::exception& fault) {
    throw BadLevel("not valid glTF: " + cause_of(fault));
  }
}

}  // namespace support::detail
