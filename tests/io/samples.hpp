#pragma once

#include "support/tinygltf.hpp"

#include <ledgework/io/gltf.hpp>

#include <concepts>
#include <string>
#include <vector>

namespace io_samples {

using nlohmann::json;

/// An arm of two joints along +Y, with a triangle skinned to them and an animation with no channels.
struct GltfArm {
  json document = json::parse(R"({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 2]}],
    "nodes": [{"name": "upper", "children": [1]}, {"name": "lower", "translation": [0, 1, 0]},
              {"name": "skin", "mesh": 0, "skin": 0, "translation": [9, 9, 9]}],
    "skins": [{"joints": [1, 0]}], "animations": [{"name": "wave"}],
    "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1]}}],
    "meshes": [{"primitives": [{"material": 0}]}]})");
  std::string data;

  GltfArm() {
    attributes() = {{"POSITION", add("VEC3", {0, 0, 0, 0, 2, 0, 1, 1, 0})},
                    {"JOINTS_0", add<std::uint8_t>("VEC4", {1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 99, 0}, 5121)},
                    {"WEIGHTS_0", add("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 2, 2, 0, 0})}};
    document["skins"][0]["inverseBindMatrices"] = add("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1,  //
                                                               1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1});
  }

  json& attributes() { return document["meshes"][0]["primitives"][0]["attributes"]; }

  /// Adds an accessor, and a buffer view with the same index.
  template <std::regular Number = float>
  std::size_t add(const std::string& type, const std::type_identity_t<std::vector<Number>>& numbers,
                  int component = 5126) {
    const std::size_t width = type == "SCALAR" ? 1 : type == "VEC3" ? 3 : type == "VEC4" ? 4 : 16;
    const std::size_t index = document["accessors"].size();
    const std::size_t length = numbers.size() * sizeof(Number);
    document["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", data.size()}, {"byteLength", length}});
    document["accessors"].push_back(
        {{"bufferView", index}, {"type", type}, {"componentType", component}, {"count", numbers.size() / width}});
    data.append(reinterpret_cast<const char*>(numbers.data()), length).append((4 - length % 4) % 4, '\0');
    document["buffers"][0]["byteLength"] = data.size();
    return index;
  }

  /// With two keys, at 0 and `end`.
  void animate(int node, const char* path, std::size_t values, const char* interpolation = "LINEAR", float end = 2) {
    const std::size_t times = add("SCALAR", {0, end});
    json& clip = document["animations"][0];
    clip["channels"].push_back({{"sampler", clip["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
    clip["samplers"].push_back({{"input", times}, {"output", values}, {"interpolation", interpolation}});
  }

  [[nodiscard]] std::string glb() const {
    const auto word = [](std::size_t value) {
      return std::string{char(value), char(value >> 8), char(value >> 16), char(value >> 24)};
    };
    std::string text = document.dump();
    text.append((4 - text.size() % 4) % 4, ' ');
    const std::string chunks = word(text.size()) + "JSON" + text + word(data.size()) + "BIN" + '\0' + data;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }

  [[nodiscard]] ledgework::Result<ledgework::RigSource> parsed(float scale = 1) const {
    return ledgework::parse_gltf(glb(), {}, {scale});
  }
};

inline const std::string bvh_arm = R"(HIERARCHY
ROOT Hips
{
  OFFSET 5 5 5
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Bip01 L:Arm
  {
    OFFSET 0 1.5 0.25
    CHANNELS 2 Xrotation Yposition
    End Site
    {
      OFFSET 0 1 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0 0 1.5
1.5 2 3 90 0 0 90 2
)";

}  // namespace io_samples
