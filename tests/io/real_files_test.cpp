#include "io/checks.hpp"
#include "io/samples.hpp"
#include "support/levels.hpp"
#include "support/rig_file.hpp"

#ifdef LEDGEWORK_HAS_ASSIMP
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#endif

#include <map>

namespace real_files_test {

using namespace io_checks;

constexpr double tenth_of_a_millimetre = 1e-4;

bool lacks_data() { return !exists(testing::data_dir() / "characters") || !exists(testing::data_dir() / "mocap"); }

std::vector<std::filesystem::path> real_files() {
  std::vector<std::filesystem::path> paths;
  for (const char* folder : {"characters", "mocap"}) {
    for (const auto& entry : std::filesystem::directory_iterator(testing::data_dir() / folder)) {
      const std::filesystem::path ending = entry.path().extension();
      if (ending == ".glb" || ending == ".gltf" || ending == ".bvh") paths.push_back(entry.path());
    }
  }
  return paths;
}

TEST_CASE("every real character and take loads" * doctest::skip(lacks_data())) {
  for (const std::filesystem::path& path : real_files()) {
    const Result<Rig> rig = support::load_rig(path);
    REQUIRE_MESSAGE(bool(rig), rig.error().message());
    CHECK_FALSE(rig->clips.empty());
    CHECK(rig->meshes.empty() == (path.extension() == ".bvh"));
  }
}

/// The formulas of the glTF spec, on tightly packed floats that tinygltf found by itself.
Eigen::Vector4f spec_value(const tinygltf::Model& model, const tinygltf::AnimationSampler& sampler, float time) {
  const auto element = [&](int index, std::size_t at) {
    const tinygltf::Accessor& accessor = model.accessors.at(index);
    const tinygltf::BufferView& view = model.bufferViews.at(accessor.bufferView);
    const std::size_t size = accessor.ByteStride(view);
    Eigen::Vector4f value = Eigen::Vector4f::Zero();
    std::memcpy(value.data(), &model.buffers.at(view.buffer).data.at(view.byteOffset + accessor.byteOffset + at * size),
                size);
    return value;
  };
  const auto value = [&](std::size_t at) { return element(sampler.output, at); };
  std::size_t key = 0;
  while (key + 2 < model.accessors.at(sampler.input).count && element(sampler.input, key + 1).x() <= time) ++key;
  const float span = element(sampler.input, key + 1).x() - element(sampler.input, key).x();
  const float t = std::clamp((time - element(sampler.input, key).x()) / span, 0.0F, 1.0F);
  if (sampler.interpolation == "STEP") return value(t < 1 ? key : key + 1);
  return (2 * t * t * t - 3 * t * t + 1) * value(3 * key + 1) +
         span * (t * t * t - 2 * t * t + t) * value(3 * key + 2) + (3 * t * t - 2 * t * t * t) * value(3 * key + 4) +
         span * (t * t * t - t * t) * value(3 * key + 3);
}

TEST_CASE("real step and cubic keys, which assimp reads as linear, follow the spec" * doctest::skip(lacks_data())) {
  const std::filesystem::path path = testing::data_dir() / "characters/interpolation_test.glb";
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader([](auto...) { return true; }, nullptr);
  tinygltf::Model model;
  std::string error;
  REQUIRE(loader.LoadBinaryFromFile(&model, &error, &error, path.string()));
  const Rig rig = built(load_gltf_source(path));
  int compared = 0;
  for (std::size_t i = 0; i < model.animations.size(); ++i) {
    const tinygltf::AnimationChannel& channel = model.animations[i].channels.at(0);
    const tinygltf::AnimationSampler& sampler = model.animations[i].samplers.at(channel.sampler);
    if (sampler.interpolation == "LINEAR") continue;
    ++compared;
    const int joint = rig.skeleton.find(model.nodes.at(channel.target_node).name);
    for (int step = 0; step < 40; ++step) {
      const float time = 0.0473F * float(step);
      const Eigen::Vector4f value = spec_value(model, sampler, time);
      Transformf expected = rig.skeleton.rest().local(joint);
      if (channel.target_path == "rotation") expected.rotation = Quatf(value.data()).normalized();
      if (channel.target_path == "translation") expected.translation = value.head<3>();
      if (channel.target_path == "scale") expected.scale = value.head<3>();
      const Vec3f point = Vec3f(1, 2, 3).normalized();
      check_near(model_at(rig, &rig.clips.at(i), time).joint(joint).point(point), expected.point(point));
    }
  }
  CHECK(compared == 7);  // the clip "Linear Scale" is cubic too
}

#ifdef LEDGEWORK_HAS_ASSIMP

using Placements = std::map<std::string, aiMatrix4x4>;

template <std::copyable Key>
auto value_at(const Key* keys, unsigned count, double tick) {
  unsigned next = 0;
  while (next < count && keys[next].mTime <= tick) ++next;
  auto value = keys[next == 0 ? 0 : next - 1].mValue;
  if (next == 0 || next == count) return value;
  const auto share = float((tick - keys[next - 1].mTime) / (keys[next].mTime - keys[next - 1].mTime));
  Assimp::Interpolator<decltype(value)>()(value, keys[next - 1].mValue, keys[next].mValue, share);
  return value;
}

struct AssimpPose {
  Placements joints;
  std::vector<std::pair<unsigned, aiMatrix4x4>> meshes;

  void add(const aiNode& node, aiMatrix4x4 to_model, const aiAnimation& clip, double tick) {
    // Channels and bones find nodes by name, and a mesh under a joint can have the name of any joint.
    const bool is_joint = node.mNumMeshes == 0 || node.mParent == nullptr || node.mParent->mParent == nullptr;
    aiMatrix4x4 local = node.mTransformation;
    for (const aiNodeAnim* keys : std::span(clip.mChannels, is_joint ? clip.mNumChannels : 0)) {
      if (keys->mNodeName != node.mName) continue;
      local = aiMatrix4x4(value_at(keys->mScalingKeys, keys->mNumScalingKeys, tick),
                          value_at(keys->mRotationKeys, keys->mNumRotationKeys, tick).Normalize(),
                          value_at(keys->mPositionKeys, keys->mNumPositionKeys, tick));
    }
    to_model *= local;
    const std::string name = node.mName.C_Str();
    if (is_joint) joints[name.starts_with("EndSite_") ? name.substr(8) + "_end" : name] = to_model;
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) meshes.emplace_back(mesh, to_model);
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) add(*child, to_model, clip, tick);
  }

  /// Of all the vertices.
  [[nodiscard]] Vec3d mean(const aiScene& scene) const {
    Vec3d sum = Vec3d::Zero();
    double count = 0;
    for (const auto& [index, to_model] : meshes) {
      const aiMesh& mesh = *scene.mMeshes[index];
      // Some files' weights do not sum to 1, and assimp leaves them so.
      std::vector<double> totals(mesh.mNumVertices);
      const auto add_vertex = [&](const aiMatrix4x4& matrix, unsigned vertex, double weight) {
        const aiVector3D point = matrix * mesh.mVertices[vertex];
        sum += weight * Vec3d(point.x, point.y, point.z);
      };
      for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        for (const auto& part : std::span(bone->mWeights, bone->mNumWeights)) totals[part.mVertexId] += part.mWeight;
      }
      for (unsigned i = 0; !mesh.HasBones() && i < mesh.mNumVertices; ++i) add_vertex(to_model, i, 1);
      for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        const aiMatrix4x4 matrix = joints.at(bone->mName.C_Str()) * bone->mOffsetMatrix;
        for (const auto& part : std::span(bone->mWeights, bone->mNumWeights)) {
          add_vertex(matrix, part.mVertexId, part.mWeight / totals[part.mVertexId]);
        }
      }
      count += mesh.mNumVertices;
    }
    return sum / count;
  }
};

Vec3d mean_vertex(const Rig& rig, const ModelPose& model) {
  Vec3d sum = Vec3d::Zero();
  double count = 0;
  for (const SkinnedMesh& mesh : rig.meshes) {
    for (std::size_t i = 0; i < mesh.positions.size(); ++i, ++count)
      sum += skinned_vertex(mesh, model, i).cast<double>();
  }
  return sum / count;
}

/// Whether reading it as linear changes it between keys.
bool is_not_linear(const Track& track) {
  const std::size_t width = track.values.size() / track.times.size();
  return track.interpolation == Interpolation::cubic ||
         (track.interpolation == Interpolation::step &&
          !std::equal(track.values.begin() + std::ptrdiff_t(width), track.values.end(), track.values.begin(),
                      [](float a, float b) { return std::abs(a - b) < 1e-5F; }));
}

/// The farthest that a named joint, or the mean vertex, is from where assimp's data puts it, in metres.
double distance_from_assimp(const std::filesystem::path& path, float metres_per_unit) {
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFile(path.string(), 0);
  REQUIRE_MESSAGE(scene != nullptr, importer.GetErrorString());
  const Result<RigSource> source = support::load_rig_source(path, {metres_per_unit});
  const Rig rig = built(source);
  REQUIRE(rig.clips.size() == scene->mNumAnimations);
  double worst = 0;
  for (std::size_t i = 0; i < rig.clips.size(); ++i) {
    const aiAnimation& clip = *scene->mAnimations[i];
    const std::vector<Track>& tracks = source->clips[i].tracks;
    const bool only_ends = std::any_of(tracks.begin(), tracks.end(), is_not_linear);
    for (const double share : {0.0, 0.137, 0.371, 0.613, 0.859, 1.0}) {
      if (only_ends && share > 0 && share < 1) continue;
      AssimpPose theirs;
      theirs.add(*scene->mRootNode, {}, clip, share * clip.mDuration);
      const ModelPose ours = model_at(rig, &rig.clips[i], float(share * clip.mDuration / clip.mTicksPerSecond));
      for (int joint = 0; joint < ours.size(); ++joint) {
        const std::string name(rig.skeleton.name(joint));
        if (name.starts_with("node_")) continue;
        REQUIRE_MESSAGE(theirs.joints.contains(name), name);
        const aiMatrix4x4& matrix = theirs.joints[name];
        worst = std::max<double>(
            worst, (ours.position(joint) - metres_per_unit * Vec3f(matrix.a4, matrix.b4, matrix.c4)).norm());
      }
      if (i > 0 || rig.meshes.empty()) continue;
      worst = std::max(worst, (mean_vertex(rig, ours) - metres_per_unit * theirs.mean(*scene)).norm());
    }
  }
  return worst;
}

#endif

TEST_CASE("real joints and skins are within 0.1 mm of assimp's" * doctest::skip(lacks_data())) {
#ifdef LEDGEWORK_HAS_ASSIMP
  for (const std::filesystem::path& path : real_files()) {
    const double distance = distance_from_assimp(path, path.stem() == "fox" ? 0.01F : 1.0F);
    CHECK_MESSAGE(distance < tenth_of_a_millimetre, path.string());
  }
#else
  MESSAGE("skipped: assimp is not installed");
#endif
}

}  // namespace real_files_test
