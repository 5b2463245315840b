#pragma once

#include <ledgework/life/detail/outbox.hpp>
#include <ledgework/life/detail/point_grid.hpp>
#include <ledgework/life/reaction_types.hpp>

namespace ledgework::detail {

/// A message, with where it came from.
struct Tidings {
  Message message = {};
  /// Whom and where it is about. That stays the same as it spreads.
  ActorId subject = 0;
  Vec3f scene = Vec3f(0, 0, 0);
  /// Numbers the host's sending that began it all, and says who sent what then.
  std::uint32_t cause = 0;
  ActorId first_sender = 0;
  Name first_message = {};
  int hops = 0;

  friend bool operator==(const Tidings&, const Tidings&) = default;
};

/// A reaction that is under way. It carries what its end needs, so that it outlives a reload.
struct ReactionRun {
  Name reaction = {};
  int priority = 0;
  std::uint32_t cause = 0;
  ActorId sender = 0;
  double until = 0;
  bool takes_body = false;
  bool gestures = false;
  bool looks = false;

  friend bool operator==(const ReactionRun&, const ReactionRun&) = default;
};

struct ReactionMemory {
  Name reaction = {};
  Name message = {};
  std::uint32_t cause = 0;
  double cools_at = 0;
  double fades_at = 0;

  friend bool operator==(const ReactionMemory&, const ReactionMemory&) = default;
};

/// Only a character that has reacted of late has one.
struct Reactor {
  ActorId actor = 0;
  ReactionRun run = {};
  /// The reaction that starts at `next_at`, if any.
  Name next = {};
  int next_priority = 0;
  double next_at = 0;
  Tidings heard = {};
  Name last_line = {};
  double forget_at = 0;
  std::array<ReactionMemory, 8> memories = {};

  friend bool operator==(const Reactor&, const Reactor&) = default;
};

/// It means nothing between updates, so any two are equal.
struct ReactionScratch {
  static constexpr std::uint32_t absent = 0xffffffffU;

  /// Ordered by `key` and then by id, so that the order of the host's list changes nothing.
  struct Turn {
    double key = 0;
    ActorId actor = 0;
    std::uint32_t index = 0;

    [[nodiscard]] bool comes_after(const Turn& other) const {
      return key != other.key ? key > other.key : actor > other.actor;
    }
  };

  [[nodiscard]] static std::size_t table_size(std::size_t people) {
    std::size_t size = 2;
    while (size < 3 * people) size *= 2;
    return size;
  }

  PointGrid grid = {};
  /// Places in the scene's people, by the hash of their ids.
  std::vector<std::uint32_t> table = {};
  /// Between places in the scene's people and in the state's reactors.
  std::vector<std::uint32_t> reactor_of = {};
  std::vector<std::uint32_t> person_of = {};
  /// Heaps: of reactors by time, and of people by distance.
  std::vector<Turn> due = {};
  std::vector<Turn> hearers = {};
  std::vector<Reactor> spare = {};

  friend bool operator==(const ReactionScratch&, const ReactionScratch&) { return true; }
};

struct ReactionState {
  std::uint64_t seed = 0;
  double clock = 0;
  std::uint32_t causes = 0;
  std::vector<Message> sent = {};
  /// In order of id, between updates.
  std::vector<Reactor> reactors = {};
  Outbox<Intent> intents = {};
  Outbox<ReactionEvent> events = {};
  ReactionScratch scratch = {};

  friend bool operator==(const ReactionState&, const ReactionState&) = default;
};

/// Lists a `ReactionState` to a visitor, as numbers, enums, names and vectors. A list comes after its length.
template <class Visitor>
requires std::is_object_v<Visitor>
struct ReactionFields {
  Visitor& visit;

  template <class... Fields>
  requires(sizeof...(Fields) > 0) void all(const char* name, Fields&... fields) { (one(name, fields), ...); }

  template <class Field>
  requires std::is_object_v<Field>
  void one(const char* name, Field& f) {
    using Type = std::remove_const_t<Field>;
    if constexpr (std::same_as<Type, ReactionState>) {
      all("reactions", f.seed, f.clock, f.causes, f.sent);
      all("reactors", f.reactors);
      all("intents", f.intents.count, f.intents.told);
      all("events", f.events.count, f.events.told);
    } else if constexpr (std::same_as<Type, Message>) {
      all(name, f.name, f.from, f.place, f.to);
    } else if constexpr (std::same_as<Type, Tidings>) {
      all(name, f.message, f.subject, f.scene, f.cause, f.first_sender, f.first_message, f.hops);
    } else if constexpr (std::same_as<Type, ReactionRun>) {
      all(name, f.reaction, f.priority, f.cause, f.sender, f.until, f.takes_body, f.gestures, f.looks);
    } else if constexpr (std::same_as<Type, Reactor>) {
      all(name, f.actor, f.run, f.next, f.next_priority, f.next_at, f.heard, f.last_line, f.forget_at);
      for (auto& m : f.memories) all(name, m.reaction, m.message, m.cause, m.cools_at, m.fades_at);
    } else if constexpr (std::same_as<Type, Intent>) {
      all(name, f.kind, f.actor, f.name, f.place, f.facing, f.amount, f.other, f.id);
    } else if constexpr (std::same_as<Type, ReactionEvent>) {
      all(name, f.actor, f.reaction, f.emotion, f.began, f.takes_body, f.sender, f.id);
    } else if constexpr (requires { f.capacity(); }) {
      // A damaged length must not exhaust the memory.
      constexpr std::uint32_t longest = 1U << 20U;
      std::conditional_t<std::is_const_v<Field>, const std::uint32_t, std::uint32_t> length =
          static_cast<std::uint32_t>(f.size());
      visit(name, length);
      if constexpr (!std::is_const_v<Field>) {
        if (length != f.size()) f.resize(lesser(length, longest));
      }
      for (auto& item : f) one(name, item);
    } else {
      visit(name, f);
    }
  }
};

}  // namespace ledgework::detail
