#include <ledgework/anim/humanoid.hpp>
#include <ledgework/ik/aim.hpp>
#include <ledgework/ik/spline.hpp>
#include <ledgework/ik/spline_bend.hpp>

#include "support/levels.hpp"
#include "support/rig_file.hpp"

#include <doctest/doctest.h>

namespace real_chain_test {

using namespace ledgework;

TEST_CASE("on real characters, in every clip, a spine follows a curve and bends, and a head looks at its target") {
  for (const char* name : {"quaternius_universal.glb", "cesium_man.glb", "robot_expressive.glb"}) {
    CAPTURE(name);
    const std::filesystem::path path = testing::data_dir() / "characters" / name;
    if (!std::filesystem::exists(path)) {
      MESSAGE("skipped: no characters in the data folder");
      return;
    }
    const Result<Rig> rig = support::load_rig(path);
    REQUIRE(rig);
    const Result<Humanoid> roles = map_humanoid(rig->skeleton);
    REQUIRE(roles);
    const int head = (*roles)[Role::head];
    const std::array chain = {(*roles)[Role::spine], (*roles)[Role::chest], (*roles)[Role::upper_chest],
                              (*roles)[Role::neck], head};
    Pose pose = rig->skeleton.rest();
    const PosedSkeleton posed = {rig->skeleton, pose};
    const auto place = [&](int joint) { return model_transform(posed, joint).translation; };
    const AimSettingsf look = {.axis = local_vector(posed, head, {0, 0, 1}),
                               .offset = local_vector(posed, head, {0, 0.1F, 0})};

    for (const Clip& clip : rig->clips) {
      CAPTURE(clip.name());
      sample(clip, clip.duration() / 3, pose);
      const Vec3f root = place(chain[0]);
      const Vec3f span = place(head) - root;
      const Quatf turn(Eigen::AngleAxisf(0.4F, span.unitOrthogonal()));
      bend_chain(posed, chain, {.move = turn * span * 0.99F - span, .turn = turn * turn});
      CHECK((place(head) - root - turn * span * 0.99F).norm() < 1e-3F * span.norm());

      const std::array<Vec3f, 2> line = {root, root + Vec3f(0, 0.5F, 0.1F)};
      REQUIRE(solve_spline(posed, chain, {.curve = {line}}));
      CHECK((place(head) - root).normalized().cross((line[1] - root).normalized()).norm() < 1e-3F);

      const Vec3f target = root + Vec3f(3, 2, 6);
      CHECK(solve_aim(posed, chain, target, look).reached);
      const Affinef eyes = model_transform(posed, head);
      CHECK((eyes.vector(look.axis).normalized() - (target - eyes.point(look.offset)).normalized()).norm() < 1e-3F);
    }
  }
}

}  // namespace real_chain_test
