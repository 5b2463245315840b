#include "support/acting.hpp"

#include "support/life_clips.hpp"

#include <limits>

namespace support {

void Acting::take(const ledgework::Intent& intent) {
  using Kind = ledgework::IntentKind;
  constexpr float line_length = 2.5F;
  const auto start = [](ledgework::Name name, float length, float loop_length) {
    const LifeClip* found = find_life_clip(name);
    if (found == nullptr) return Playing{};
    if (!found->loops) return Playing{name, 0, found->clip.duration()};
    return Playing{name, 0, length > 0 ? length : std::max(loop_length, found->clip.duration())};
  };
  switch (intent.kind) {
    case Kind::play:
      clip = start(intent.name, intent.amount, std::numeric_limits<float>::max());
      break;
    case Kind::gesture:
      gesture = start(intent.name, intent.amount, 0);
      break;
    case Kind::toss:
      gesture = start("toss", 0, 0);
      break;
    case Kind::look_at:
      look = intent.place;
      break;
    case Kind::look_away:
      look.reset();
      break;
    case Kind::say:
      line = {intent.name, 0, intent.amount > 0 ? intent.amount : line_length};
      break;
    case Kind::go_to:
    case Kind::teleport:
    case Kind::release:
      clip = {};
      break;
    default:
      break;
  }
}

void Acting::advance(float dt) {
  for (Playing* playing : {&clip, &gesture, &line}) {
    playing->time += dt;
    if (playing->time >= playing->length) *playing = {};
  }
}

}  // namespace support
