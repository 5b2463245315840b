#include "devices.hpp"

#include <algorithm>
#include <cmath>

namespace play {
namespace {

constexpr SDL_GameControllerButton no_pad = SDL_CONTROLLER_BUTTON_INVALID;
constexpr SDL_GameControllerAxis no_trigger = SDL_CONTROLLER_AXIS_INVALID;

/// In the order of `Button`.
constexpr std::array<Binding, button_names.size()> bindings = {{
    {Button::jump, SDL_SCANCODE_SPACE, 0, SDL_CONTROLLER_BUTTON_A, no_trigger, "Space", "A"},
    {Button::grab, SDL_SCANCODE_LSHIFT, SDL_BUTTON_RIGHT, no_pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, "Shift", "RT"},
    {Button::drop, SDL_SCANCODE_C, 0, SDL_CONTROLLER_BUTTON_B, no_trigger, "C", "B"},
    {Button::walk, SDL_SCANCODE_Q, 0, no_pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, "Q", "LT"},
    {Button::attack, SDL_SCANCODE_F, SDL_BUTTON_LEFT, SDL_CONTROLLER_BUTTON_X, no_trigger, "F", "X"},
    {Button::use, SDL_SCANCODE_E, 0, SDL_CONTROLLER_BUTTON_Y, no_trigger, "E", "Y"},
    {Button::view, SDL_SCANCODE_V, 0, SDL_CONTROLLER_BUTTON_DPAD_UP, no_trigger, "V", "Up"},
    {Button::traces, SDL_SCANCODE_T, 0, SDL_CONTROLLER_BUTTON_DPAD_DOWN, no_trigger, "T", "Down"},
    {Button::restart, SDL_SCANCODE_R, 0, SDL_CONTROLLER_BUTTON_BACK, no_trigger, "R", "Back"},
    {Button::next, SDL_SCANCODE_N, 0, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, no_trigger, "N", "Right"},
    {Button::previous, SDL_SCANCODE_B, 0, SDL_CONTROLLER_BUTTON_DPAD_LEFT, no_trigger, "B", "Left"},
}};

/// Degrees a second, for the arrow keys and a stick at its rim.
constexpr float turn_rate = 160;

/// Right and up. A worn stick rests off centre, so the middle of its travel counts as none.
std::array<float, 2> stick(SDL_GameController* pad, SDL_GameControllerAxis across, SDL_GameControllerAxis along) {
  constexpr float dead_zone = 0.2F;
  const float x = static_cast<float>(SDL_GameControllerGetAxis(pad, across)) / SDL_JOYSTICK_AXIS_MAX;
  const float y = static_cast<float>(-SDL_GameControllerGetAxis(pad, along)) / SDL_JOYSTICK_AXIS_MAX;
  const float length = std::hypot(x, y);
  if (length <= dead_zone) return {0, 0};
  const float factor = (std::min(length, 1.0F) - dead_zone) / (1 - dead_zone) / length;
  return {x * factor, y * factor};
}

void read_keys(Controls& controls) {
  const Uint8* keys = SDL_GetKeyboardState(nullptr);
  const auto axis = [&](SDL_Scancode more, SDL_Scancode less) { return static_cast<float>(keys[more] - keys[less]); };
  controls.right += axis(SDL_SCANCODE_D, SDL_SCANCODE_A);
  controls.ahead += axis(SDL_SCANCODE_W, SDL_SCANCODE_S);
  controls.yaw += axis(SDL_SCANCODE_RIGHT, SDL_SCANCODE_LEFT) * turn_rate * controls.dt;
  controls.pitch += axis(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN) * turn_rate * controls.dt / 2;
  for (const Binding& binding : bindings) {
    if (keys[binding.key] != 0) controls.down.add(binding.button);
  }
}

}  // namespace

const Binding& binding_of(Button button) { return bindings[static_cast<std::size_t>(button)]; }

void Devices::handle(const SDL_Event& event) {
  const bool captured = SDL_GetRelativeMouseMode() == SDL_TRUE;
  if (event.type == SDL_MOUSEMOTION && captured) {
    pending_.yaw += static_cast<float>(event.motion.xrel) * mouse_speed;
    pending_.pitch -= static_cast<float>(event.motion.yrel) * mouse_speed;
  } else if (event.type == SDL_CONTROLLERDEVICEADDED) {
    if (SDL_GameController* pad = SDL_GameControllerOpen(event.cdevice.which)) pads_.push_back(pad);
  } else if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
    SDL_GameController* pad = SDL_GameControllerFromInstanceID(event.cdevice.which);
    if (std::erase(pads_, pad) > 0) SDL_GameControllerClose(pad);
  }
  for (const Binding& binding : bindings) {
    if ((event.type == SDL_KEYDOWN && use_keyboard && event.key.keysym.scancode == binding.key) ||
        (event.type == SDL_MOUSEBUTTONDOWN && captured && event.button.button == binding.mouse) ||
        (event.type == SDL_CONTROLLERBUTTONDOWN && event.cbutton.button == binding.pad)) {
      pending_.down.add(binding.button);
    }
  }
}

Controls Devices::read(float dt) {
  Controls controls = pending_;
  pending_ = {};
  controls.dt = dt;
  if (use_keyboard) read_keys(controls);
  const Uint32 mouse = SDL_GetRelativeMouseMode() == SDL_TRUE ? SDL_GetMouseState(nullptr, nullptr) : 0;
  for (const Binding& binding : bindings) {
    if (binding.mouse != 0 && (mouse >> (binding.mouse - 1) & 1U) != 0) controls.down.add(binding.button);
  }
  for (SDL_GameController* pad : pads_) read_pad(pad, controls);
  controls.right = std::clamp(controls.right, -1.0F, 1.0F);
  controls.ahead = std::clamp(controls.ahead, -1.0F, 1.0F);
  controls.yaw = std::clamp(controls.yaw, -max_frame_turn, max_frame_turn);
  controls.pitch = std::clamp(invert_pitch ? -controls.pitch : controls.pitch, -max_frame_turn, max_frame_turn);
  return controls;
}

void Devices::read_pad(SDL_GameController* pad, Controls& controls) const {
  const std::array<float, 2> move = stick(pad, SDL_CONTROLLER_AXIS_LEFTX, SDL_CONTROLLER_AXIS_LEFTY);
  const std::array<float, 2> look = stick(pad, SDL_CONTROLLER_AXIS_RIGHTX, SDL_CONTROLLER_AXIS_RIGHTY);
  controls.right += move[0];
  controls.ahead += move[1];
  controls.yaw += look[0] * turn_rate * controls.dt;
  controls.pitch += look[1] * turn_rate * controls.dt / 2;
  for (const Binding& binding : bindings) {
    if (binding.pad != no_pad ? SDL_GameControllerGetButton(pad, binding.pad) != 0
                              : SDL_GameControllerGetAxis(pad, binding.trigger) > SDL_JOYSTICK_AXIS_MAX / 3) {
      controls.down.add(binding.button);
    }
  }
}

}  // namespace play
