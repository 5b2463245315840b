#include "support/runner.hpp"

namespace support {
namespace {

ControllerSettings controller_settings(const ledgework::ParkourSetup& setup) {
  return {.radius = setup.settings.ledge.radius, .gravity = setup.settings.gravity};
}

}  // namespace

void Runner::place(const World& world, const ledgework::Vec3f& feet, const ledgework::ParkourSetup& setup,
                   RunnerScratch& scratch) {
  *this = {};
  status.height = setup.settings.ledge.height;
  body.set_height(status.height);
  body.set_feet(feet);
  body.step(world, controller_settings(setup), scratch.batch, 0);
}

void Runner::update(const World& world, const ledgework::ParkourInput& input, const ledgework::ParkourSetup& setup,
                    RunnerScratch& scratch, float dt) {
  const float turn = follow(world, setup, scratch, dt);
  decide(world, input, setup, scratch, dt);
  move(world, setup, scratch, dt);
  status.look_turn += turn;
}

float Runner::follow(const World& world, const ledgework::ParkourSetup& setup, RunnerScratch& scratch, float dt) {
  return body.follow(world, controller_settings(setup), scratch.batch, dt);
}

void Runner::decide(const World& world, const ledgework::ParkourInput& input, const ledgework::ParkourSetup& setup,
                    RunnerScratch& scratch, float dt) {
  status = parkour.update(world, body, input, setup, scratch.workspace, dt);
}

void Runner::move(const World& world, const ledgework::ParkourSetup& setup, RunnerScratch& scratch, float dt) {
  if (!status.carried) body.walk(status.walk_velocity);
  body.step(world, controller_settings(setup), scratch.batch, status.carried ? 0 : dt);
}

}  // namespace support
