#include "examples/scratch_folder.hpp"
#include "io/checks.hpp"
#include "io/samples.hpp"

#include <ledgework/io/bvh.hpp>

namespace bvh_test {

using namespace io_checks;
using io_samples::bvh_arm;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  REQUIRE(text.find(from) != std::string::npos);
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST_CASE("a BVH reads the same however it was saved") {
  std::vector<std::string> texts = {bvh_arm, "\xef\xbb\xbf" + bvh_arm, bvh_arm.substr(0, bvh_arm.size() - 1),
                                    "\xff\xfe"};
  for (const char letter : bvh_arm) texts.back() += {letter, '\0'};
  for (const auto& [from, to] :
       std::vector<std::pair<const char*, const char*>>{{"\n", "\r\n"},
                                                        {"\n", "\r"},
                                                        {"\n", " \t\n\n"},
                                                        {"  ", "\t"},
                                                        {"rotation", "ROTATION"},
                                                        {"X", "x"},
                                                        {"End Site", "end site"},
                                                        {"JOINT", "Joint"},
                                                        {"Frames: 2", "FRAMES :9999999999"},
                                                        {"Frames: 2", "frames:1"},
                                                        {"Frames: 2", "Frames: 0"},
                                                        {"Arm\n", "Arm"},
                                                        {"1.5", "+.15E+1"},
                                                        {".", ","},
                                                        {"3 90", "3\n90"},
                                                        {"1.5", "150000000000000000000000e-23"}}) {
    texts.push_back(replaced(bvh_arm, from, to));
  }
  for (const std::string& text : texts) {
    CAPTURE(text);
    const Rig rig = built(parse_bvh(text, "take", {.scale = 2}));
    CHECK(outline(rig) == "Hips Bip01 L:Arm<0 Bip01 L:Arm_end<1 ");
    CHECK(rig.clips.at(0).duration() == 0.5F);
    check_near(model_at(rig).position(2) / 2, {5, 7.5F, 5.25F});
    check_near(model_at(rig, rig.find_clip("take"), 0.5F).position(2) / 2, {-0.5F, 2, 4.25F});
  }
}

TEST_CASE("in every order of BVH channels the last rotation is applied first") {
  const std::array<const char*, 6> names = {"Xrotation ", "Yrotation ", "Zrotation ",
                                            "Xposition ", "Yposition ", "Zposition "};
  const std::array<int, 6> values = {30, -75, 140, 4, 5, 6};
  std::array<std::size_t, 6> order = {0, 1, 2, 3, 4, 5};
  do {
    std::string channels;
    std::string row;
    Vec3f tip(1, 2, 3);
    for (int i = 5; i >= 0; --i) {
      const std::size_t channel = order[i];
      channels.insert(0, names[channel]);
      row.insert(0, std::to_string(values[channel]) + " ");
      if (channel < 3) tip = Eigen::AngleAxisf(float(values[channel]) * 0.01745329F, Vec3f::Unit(int(channel))) * tip;
    }
    const Rig rig = built(parse_bvh("HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 6 " + channels +
                                    "End Site { OFFSET 1 2 3 } } MOTION Frames: 1 Frame Time: 1\n" + row));
    check_near(model_at(rig, &rig.clips.at(0)).position(1), tip + Vec3f(4, 5, 6));
  } while (std::next_permutation(order.begin(), order.end()));
}

TEST_CASE("a BVH may have several roots, scale channels, or no motion") {
  const std::string joints = "HIERARCHY ROOT { } ROOT b { CHANNELS 1 Yscale End Site { OFFSET 1 1 1 } }";
  CHECK(built(parse_bvh(joints)).clips.empty());
  const Rig rig = built(parse_bvh(joints + "MOTION Frames: 1 Frame Time: 0\n3"));
  CHECK(outline(rig) == "joint_0 b b_end<1 ");
  check_near(model_at(rig, &rig.clips.at(0)).position(2), {1, 3, 1});
}

TEST_CASE("a broken BVH is refused with its line and cause") {
  const auto check_edit = [](const char* from, const char* to, const char* words) {
    check_refused(parse_bvh(replaced(replaced(bvh_arm, from, to), "\n", "\r\n")), words);
  };
  check_edit("HIERARCHY", "solid", "line 1: expected 'HIERARCHY', but found 'solid'");
  check_edit("2 Xrotation", "2 Wrotation", "line 9: expected a channel");
  check_edit("CHANNELS 2", "CHANNELS 2000000000", "line 9: a joint must have from 0 to 9 channels");
  check_edit("5 5 5", "5 5", "line 5: expected a finite number, but found 'CHANNELS'");
  check_edit("}\nMOTION", "MOTION", "line 15: expected OFFSET");
  check_edit("Time: 0.5", "Time: -1", "line 18: the frame time must be above zero");
  check_edit("0 0 1.5\n", "0 1.5\n", "line 19: the frame has 7 numbers, but there are 8 channels");
  check_edit("90 2", "90", "line 20: the frame has 7 numbers, but there are 8 channels: it is truncated");
  check_edit("90 2", "90 2 0", "line 20: the frame has 9 numbers");
  for (const char* bad : {"nan 2", "1e39 2", "1.2.3 2", "- 2", "1e 2"})
    check_edit("90 2", bad, "line 20: expected a finite");
}

TEST_CASE("a BVH past a limit is refused") {
  std::string deep = "HIERARCHY ROOT a {";
  std::string wide = deep;
  for (int i = 0; i < 10'000; ++i) {
    deep += "\nJOINT a {";
    wide += "\nJOINT a { }";
  }
  check_refused(parse_bvh(deep), "line 257: the depth of the joints is over the limit of 256");
  check_refused(parse_bvh(wide), "line 4097: the joints are over the limit of 4096");
  const testing::ScratchFolder folder;
  check_refused(load_bvh_source(folder.path()), "this is a folder");
  check_refused(load_bvh_source(folder.path() / "absent.bvh"), "absent.bvh: cannot be read");
  const auto path = folder.write("huge.bvh", "");
  check_refused(load_bvh_source(path), "huge.bvh: the file is empty");
  std::filesystem::resize_file(path, max_rig_bytes + 1);
  check_refused(load_bvh_source(path), "huge.bvh: the file is over the limit of 1024 MiB");
}

}  // namespace bvh_test
