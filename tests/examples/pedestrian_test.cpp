#include "support/mannequin.hpp"
#include "support/pedestrian_figure.hpp"

#include <doctest/doctest.h>

namespace pedestrian_test {

using namespace ledgework;

/// Somebody off the origin who faces +X.
struct Player {
  static constexpr float dt = 1 / 60.0F;
  const support::LifePhysique& physique = shared();
  Actor actor = {.id = 5, .feet = {3, 1, -2}, .facing = {1, 0, 0}};
  support::Acting acting = {};
  support::PedestrianFigure figure = {};
  support::PedestrianPose pose = {};

  static const support::LifePhysique& shared() {
    static const support::LifePhysique made(support::make_mannequin(), 1.8F);
    return made;
  }

  void run(float seconds) {
    for (long frame = 0; frame < std::lround(seconds / dt); ++frame) {
      acting.advance(dt);
      figure.advance(physique, actor, acting, dt);
    }
    figure.pose(physique, pose);
  }

  [[nodiscard]] Affinef joint(Role role) const { return pose.placement * pose.model.joint(physique.body.roles[role]); }
  [[nodiscard]] Vec3f at(Role role) const { return joint(role).translation - actor.feet; }
};

TEST_CASE("every life clip comes and goes with no jump, and keeps a foot on the ground") {
  for (const support::LifeClip& clip : support::mannequin_life_clips()) {
    CAPTURE(clip.clip.name());
    Player player;
    if (clip.name == "peek") player.acting.take({.kind = IntentKind::play, .name = "crouch"});
    player.run(1);
    player.acting.take({.kind = IntentKind::play, .name = clip.name, .amount = clip.clip.duration() + 0.5F});
    float fastest = 0;
    float off_ground = 0;
    for (int frame = 0; frame < static_cast<int>((clip.clip.duration() + 1.5F) / Player::dt); ++frame) {
      const Player before = player;
      player.run(Player::dt);
      for (const Role role : {Role::head, Role::left_hand, Role::right_hand, Role::left_foot, Role::right_foot}) {
        fastest = std::max(fastest, (player.at(role) - before.at(role)).norm() / Player::dt);
      }
      const float toes = std::min(player.at(Role::left_toes).y(), player.at(Role::right_toes).y());
      off_ground = std::max(off_ground, std::abs(toes - 0.02F));
    }
    CHECK(fastest < (clip.name == "flinch" ? 14 : 8));
    CHECK(off_ground < 0.05F);
    CHECK(!player.acting.clip.name);
    CHECK(player.at(Role::hips).y() > 0.9F);
  }
}

TEST_CASE("a pedestrian looks at its target whether it stands, walks or sits") {
  for (const std::string clip : {"calm", "sombre", "sit", "crouch", ""}) {
    CAPTURE(clip);
    Player player;
    if (clip.empty()) player.actor.velocity = {1.4F, 0, 0};
    const Vec3f target = player.actor.feet + Vec3f(2, 1.6F, 2);
    player.acting.take({.kind = IntentKind::play, .name = clip});
    player.acting.take({.kind = IntentKind::look_at, .place = target});
    const auto miss = [&] {
      const Affinef eye = player.joint(Role::left_eye);
      return std::acos(eye.vector({0, 0, 1}).normalized().dot((target - eye.translation).normalized()));
    };
    player.run(2);
    CHECK(miss() < radians(6.0F));
    player.acting.take({.kind = IntentKind::look_away});
    player.run(2);
    CHECK(miss() > radians(20.0F));
  }
}

TEST_CASE("one who appears seated waves and turns without getting up, and gets up to go") {
  Player player;
  player.acting.take({.kind = IntentKind::play, .name = "sit"});
  player.run(Player::dt);
  const Vec3f seated(-support::seat_behind, support::seat_height + 0.1F, 0);
  CHECK((player.at(Role::hips) - seated).norm() < 0.06F);
  player.acting.take({.kind = IntentKind::gesture, .name = "wave"});
  player.run(0.9F);
  CHECK((player.at(Role::hips) - seated).norm() < 0.06F);
  CHECK(player.at(Role::right_hand).y() > player.at(Role::neck).y());
  player.actor.facing = {0, 0, 1};
  player.run(0.3F);
  CHECK(player.at(Role::hips).y() < seated.y() + 0.03F);
  player.acting.take({.kind = IntentKind::go_to});
  player.run(1);
  CHECK(player.at(Role::hips).y() > 0.9F);
}

}  // namespace pedestrian_test
