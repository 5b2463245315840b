#include "examples/scratch_folder.hpp"
#include "io/checks.hpp"
#include "io/samples.hpp"

namespace gltf_test {

using namespace io_checks;
using namespace io_samples;

constexpr float root_half = 0.70710678F;

TEST_CASE_FIXTURE(GltfArm, "a skin follows its joints, at any scale, and not its own node") {
  animate(1, "rotation", add("VEC4", {0, 0, 0, 1, 0, 0, root_half, root_half}));
  animate(0, "translation", add("VEC3", {0, 0, 0, 0, 0, 3}));
  for (const float scale : {1.0F, 0.01F}) {
    const Rig rig = built(parsed(scale));
    CHECK(outline(rig) == "upper lower<0 ");
    const ModelPose model = model_at(rig, rig.find_clip("wave"), 2);
    check_near(skinned_vertex(rig.meshes.at(0), model, 1) / scale, {-1, 1, 3});
    check_near(skinned_vertex(rig.meshes.at(0), model, 2) / scale, {0.5F, 1.5F, 3});
    check_near(rig.meshes[0].colour, {1, 0.5F, 0});
    CHECK(rig.find_clip("Wave") == nullptr);
  }
}

TEST_CASE_FIXTURE(GltfArm, "each interpolation and each way to store keys gives the spec's value") {
  Vec3f expected(1, 1, 0);
  SUBCASE("linear") { animate(0, "translation", add("VEC3", {0, 0, 0, 4, 0, 0})); }
  SUBCASE("step") { animate(0, "translation", add("VEC3", {1, 0, 0, 4, 0, 0}), "STEP"); }
  SUBCASE("cubic") {  // x = t^3, y = t
    animate(0, "translation", add("VEC3", {7, 7, 7, 0, 0, 0, 0, 1, 0, 12, 1, 0, 8, 2, 0, 7, 7, 7}), "CUBICSPLINE");
    expected = {0.125F, 1.5F, 0};
  }
  SUBCASE("scale") {
    animate(0, "scale", add("VEC3", {1, 1, 1, 1, 5, 1}));
    expected = {0, 2, 0};
  }
  SUBCASE("normalised") {
    const std::size_t keys = add<std::int16_t>("VEC4", {0, 0, 0, 32767, 0, 0, -23170, 23170}, 5122);
    document["accessors"][keys]["normalized"] = true;
    animate(0, "rotation", keys, "LINEAR", 0.5F);
    CHECK(parsed()->clips.at(0).tracks.at(0).values.at(3) == 1);
    expected = {1, 0, 0};
  }
  SUBCASE("sparse") {
    const std::size_t place = add<std::uint8_t>("SCALAR", {1}, 5121);
    const std::size_t keys = add("VEC3", {4, 0, 0});
    document["accessors"][keys].erase("bufferView");
    document["accessors"][keys]["count"] = 2;
    document["accessors"][keys]["sparse"] = {{"count", 1},
                                             {"indices", {{"bufferView", place}, {"componentType", 5121}}},
                                             {"values", {{"bufferView", keys}}}};
    animate(0, "translation", keys);
  }
  SUBCASE("the last of two channels") {
    animate(0, "translation", add("VEC3", {7, 7, 7, 7, 7, 7}));
    animate(0, "translation", add("VEC3", {0, 0, 0, 4, 0, 0}));
  }
  const Rig rig = built(parsed());
  check_near(model_at(rig, &rig.clips.at(0), 0.5F).position(1), expected);
}

TEST_CASE_FIXTURE(GltfArm, "a morph channel gives a clip nothing but its length") {
  animate(2, "weights", add("SCALAR", {0, 1}), "LINEAR", 3);
  CHECK(parsed()->clips.at(0).tracks.empty());
  CHECK(built(parsed()).clips.at(0).duration() == 3);
}

TEST_CASE_FIXTURE(GltfArm, "a matrix node keeps its matrix, even if it mirrors or flattens") {
  for (const Vec3f& scale : {Vec3f(1, 2, 3), Vec3f(-1, 2, 3), Vec3f(1, -2, 3), Vec3f(-1, -1, -1), Vec3f(0, 2, -3),
                             Vec3f(0, 0, 3), Vec3f(0, 2, 0), Vec3f(0, 0, 0)}) {
    const Affinef given = to_affine(Transformf{{4, 5, 6}, Quatf(1, 2, 3, 4).normalized(), scale});
    json& matrix = document["nodes"][0]["matrix"] = json::array();
    for (int i = 0; i < 12; ++i) matrix.push_back(i % 4 == 3 ? 0 : given.linear(i % 4, i / 4));
    for (const int number : {4, 5, 6, 1}) matrix.push_back(number);
    const Affinef found = model_at(built(parsed())).joint(0);
    for (int i = 0; i < 3; ++i) check_near(found.point(Vec3f::Unit(i)), given.point(Vec3f::Unit(i)));
  }
}

TEST_CASE_FIXTURE(GltfArm, "nodes above and between joints are joints, and a skin's joint keeps its name") {
  document["scenes"][0]["nodes"] = {2, 4};
  document["nodes"] = json::parse(R"([
    {"name": "arm", "children": [3]}, {"name": "arm", "translation": [0, 1, 0], "children": [5]}, {"mesh": 0, "skin": 0},
    {"translation": [1, 0, 0], "children": [1]}, {"name": "arm", "mesh": 0, "scale": [2, 2, 2], "children": [0]},
    {"name": "sword", "mesh": 0, "translation": [0, 0, 1]}, {"name": "outside the scene", "mesh": 0}])");
  const Rig rig = built(parsed());
  CHECK(outline(rig) == "arm_node_4 arm<0 node_3<1 arm<2 ");
  REQUIRE(rig.meshes.size() == 3);
  CHECK(rig.meshes[2].name == "sword");
  CHECK(rig.meshes[2].bone_joints == std::vector{3});
  check_near(skinned_vertex(rig.meshes[2], model_at(rig), 2), {4, 4, 2});
}

TEST_CASE_FIXTURE(GltfArm, "each mesh follows its own skin, or its node if there is none") {
  Vec3f expected(0, 3, 0);
  SUBCASE("a second skin, with no bind matrices") {
    document["skins"].push_back({{"joints", {1, 1}}});
    document["nodes"][2]["skin"] = 1;
  }
  SUBCASE("no skin and no scene") {
    document.erase("skins");
    document.erase("scenes");
    document["nodes"][2].erase("skin");
    expected = {9, 11, 9};
  }
  const Rig rig = built(parsed());
  check_near(skinned_vertex(rig.meshes.at(0), model_at(rig), 1), expected);
}

TEST_CASE_FIXTURE(GltfArm, "of eight bones a vertex keeps the four heaviest") {
  attributes()["JOINTS_1"] = add<std::uint8_t>("VEC4", std::vector<std::uint8_t>(12, 1), 5121);
  attributes()["WEIGHTS_1"] = add("VEC4", {0, 0, 0, 0, 0, 0, 0, 0, 1, 3, 0.5F, 3});
  std::array<float, 4> weights = parsed()->meshes.at(0).weights.at(2);
  std::sort(weights.begin(), weights.end());
  check_near(Vec3f(weights[0], weights[1], weights[2]), {0.2F, 0.2F, 0.3F});
}

TEST_CASE_FIXTURE(GltfArm, "a text glTF finds its buffer beside it or in a data URI") {
  const testing::ScratchFolder folder;
  document["buffers"][0]["uri"] = "a+b%20c.bin";
  document["buffers"][1] = {{"byteLength", 12}, {"uri", "data:;base64,AAAAAAAAAAAAAIA/"}};  // 0, 0, 1
  const std::size_t keys = add("VEC3", {7, 7, 7});
  document["bufferViews"][keys] = {{"buffer", 1}, {"byteLength", 12}};
  animate(0, "translation", keys);
  document["accessors"].back()["count"] = 1;
  const auto path = folder.write("arm.gltf", "\xef\xbb\xbf" + document.dump(1, '\t') + "\r\n");
  check_refused(load_gltf_source(path), "arm.gltf: buffer 0, 'a+b c.bin': cannot be read");
  folder.write("a+b c.bin", data.substr(4));
  check_refused(load_gltf_source(path), "truncated");
  folder.write("a+b c.bin", data + "padding");
  const Result<Rig> rig = load_gltf(path);
  REQUIRE_MESSAGE(bool(rig), rig.error().message());
  check_near(model_at(*rig, &rig->clips.at(0)).position(1), {0, 1, 1});
}

TEST_CASE_FIXTURE(GltfArm, "a broken glTF rig is refused with its place and cause") {
  animate(1, "translation", add("VEC3", {0, 0, 0, 4, 0, 0}));
  const std::size_t backward = add("SCALAR", {1, 0});
  const auto check_edit = [&](const char* place, const json& value, const std::string& words) {
    GltfArm file = *this;
    file.document[json::json_pointer(place)] = value;
    check_refused(file.parsed(), words);
  };
  check_edit("/nodes/1/children/0", 0, "node 0: it is its own ancestor");
  check_edit("/nodes/2/children/0", 1, "node 1: it has two parents");
  check_edit("/nodes/1/rotation", {0, 0, 0, 0}, "node 1: its rotation has no length");
  check_edit("/nodes/1/scale", {1, 1e300, 1}, "node 1: its transform has a number that is too large");
  check_edit("/nodes/0/matrix", {1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, "node 0: its matrix has shear");
  check_edit("/nodes/2/skin", 1, "node 2, mesh 0, primitive 0: skin 1 is out of range");
  check_edit("/skins/0/joints/1", 3, "skin 0: node 3 is out of range");
  check_edit("/skins/0/joints/1", "0", "skins[0]: 'joints' cannot be");
  check_edit("/skins/0/joints", json::array({1}), "vertex 0 follows joint 1, but its skin has 1");
  check_edit("/accessors/3/count", 1, "skin 0: it has fewer inverse bind matrices");
  check_edit("/accessors/2/count", 2, "differ in count");
  check_edit("/accessors/4/count", 1, "animation 0, channel 0: it has 1 values, but its times need 2");
  check_edit("/accessors/4/count", 1'000'000'000'000, "accessor 4: its elements are over the limit");
  check_edit("/accessors/4", {{"type", "VEC3"}, {"componentType", 5126}, {"count", 20'000'000}}, "no buffer view");
  check_edit("/animations/0/samplers/0/input", backward, "key 1 is earlier");
  check_edit("/animations/0/samplers/0/interpolation", "EASE", "no interpolation 'EASE'");
  check_edit("/animations/0/channels/0/target/node", 7, "animation 0, channel 0: node 7 is out of range");
  check_refused(parsed(0), "the scale must be");
  check_refused(parse_gltf("{\n\"asset\": ?"), "line 2");
  check_refused(parse_gltf(std::string(100'000, '[')), "nested more than 64 deep");
}

TEST_CASE_FIXTURE(GltfArm, "a glTF rig loads at the limits on depth and joints, and not past them") {
  bool chained = false;
  SUBCASE("joints") {}
  SUBCASE("depth") { chained = true; }
  const int limit = chained ? Skeleton::max_depth : Skeleton::max_joints;
  auto grow = [&, last = std::size_t{1}]() mutable {
    json& nodes = document["nodes"];
    nodes[chained ? last : 0]["children"].push_back(nodes.size());
    last = nodes.size();
    nodes.push_back(json::object());
  };
  for (int count = 2; count < limit; ++count) grow();
  CHECK(built(parsed()).skeleton.size() == limit);
  grow();
  check_refused(parsed(), "over the limit of " + std::to_string(limit));
}

}  // namespace gltf_test
