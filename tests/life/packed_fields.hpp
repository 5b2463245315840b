#pragma once

#include <cstring>
#include <vector>

namespace testing {

/// A new state that has been given the bytes of each field of `state`, as over a network.
template <class State>
State sent_by_fields(const State& state) {
  std::vector<char> packet;
  state.visit_fields([&](const char*, const auto& field) {
    packet.resize(packet.size() + sizeof field);
    std::memcpy(&packet[packet.size() - sizeof field], static_cast<const void*>(&field), sizeof field);
  });
  State received;
  std::size_t next = 0;
  received.visit_fields([&](const char*, auto& field) {
    std::memcpy(static_cast<void*>(&field), &packet.at(next), sizeof field);
    next += sizeof field;
  });
  return received;
}

}  // namespace testing
