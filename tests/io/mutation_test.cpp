#include "io/checks.hpp"
#include "io/samples.hpp"
#include "support/dice.hpp"

#include <ledgework/io/bvh.hpp>

namespace mutation_test {

using namespace io_checks;
using namespace io_samples;

/// Checks that a damaged file gives a cause or a rig that can be played and drawn, and counts each.
struct Damage {
  testing::Dice dice{3};
  int refused = 0;
  int loaded = 0;

  std::size_t below(std::size_t count) { return static_cast<std::size_t>(dice.between(0, double(count))); }

  std::string damaged(std::string bytes) {
    const std::string_view likely = "0123456789-e.{}[] \n";
    const std::size_t at = below(bytes.size());
    switch (below(5)) {
      case 0:
        return bytes.substr(0, at);
      case 1:
        return bytes.insert(at, bytes.substr(below(bytes.size()), below(40)));
      case 2:
        return bytes.replace(at, 1, 1, char(below(256)));
      default:
        return bytes.replace(at, 1, 1, likely[below(likely.size())]);
    }
  }

  void judge(const Result<RigSource>& source) {
    const Result<Rig> rig = source ? build_rig(*source) : Result<Rig>(source.error());
    ++(rig ? loaded : refused);
    if (!rig) {
      CHECK_FALSE(rig.error().cause.empty());
      return;
    }
    const ModelPose model = model_at(*rig, rig->clips.empty() ? nullptr : &rig->clips[0], 0.3F);
    for (const SkinnedMesh& mesh : rig->meshes) {
      for (const int joint : mesh.bone_joints) REQUIRE((joint >= 0 && joint < model.size()));
      for (const auto& triangle : mesh.triangles) {
        for (const std::uint32_t corner : triangle) CHECK(detail::is_finite(skinned_vertex(mesh, model, corner)));
      }
    }
  }
};

GltfArm waving_arm() {
  GltfArm arm;
  arm.animate(1, "rotation", arm.add("VEC4", {0, 0, 0, 1, 0, 0, 1, 0}));
  arm.animate(0, "scale", arm.add("VEC3", std::vector<float>(18, 1)), "CUBICSPLINE");
  const std::size_t indices = arm.add<std::uint16_t>("SCALAR", {0, 1, 2}, 5123);
  arm.document["meshes"][0]["primitives"][0]["indices"] = indices;
  arm.document["accessors"][0]["sparse"] = {
      {"count", 1}, {"indices", {{"bufferView", indices}, {"componentType", 5123}}}, {"values", {{"bufferView", 0}}}};
  return arm;
}

TEST_CASE_FIXTURE(Damage, "damaged bytes give an error or a sound rig") {
  SUBCASE("BVH") {
    for (int i = 0; i < 3000; ++i) judge(parse_bvh(damaged(bvh_arm)));
  }
  SUBCASE("GLB") {
    const std::string whole = waving_arm().glb();
    for (int i = 0; i < 1500; ++i) judge(parse_gltf(damaged(whole)));
  }
  CHECK(refused > 100);
  CHECK(loaded > 100);
}

TEST_CASE_FIXTURE(Damage, "a wrong value anywhere in a glTF gives an error or a sound rig") {
  const GltfArm whole = waving_arm();
  const json values =
      json::parse(R"([null, true, -1, 0, 1, 2, 5, 0.5, 2147483647, 1e19, 1e300, "", "x", [], [0], {}])");
  for (int i = 0; i < 1500; ++i) {
    GltfArm arm = whole;
    json* place = &arm.document;
    while (place->is_structured() && !place->empty() && below(12) != 0) {
      place = &*std::next(place->begin(), std::ptrdiff_t(below(place->size())));
    }
    *place = values[below(values.size())];
    judge(arm.parsed());
  }
  CHECK(refused > 100);
  CHECK(loaded > 100);
}

}  // namespace mutation_test
