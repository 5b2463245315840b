#if defined(LEDGEWORK_HAS_LUA) && defined(LEDGEWORK_HAS_RECAST)

#include "arena_moves.hpp"

#include "arena_cast.hpp"

#include <ledgework/io/lua_moves.hpp>

#include <stdexcept>

namespace play {
namespace {

/// What the sandbox needs and the set lacks, if anything.
std::string lack_of(const ledgework::MoveSet& set) {
  for (const char* list : {attack_list, grapple_list, death_list}) {
    if (!set.has(list)) return "a list named " + in_quotes(list);
  }
  for (const FighterClass* kind : {&player_class, &ally_class, &thug_class, &brute_class}) {
    if (set.value_of("class", kind->name) == 0) return in_quotes(kind->name) + " among the values of the fact 'class'";
  }
  for (const char* weapon : weapon_names) {
    if (set.value_of("weapon", weapon) == 0) return in_quotes(weapon) + " among the values of the fact 'weapon'";
  }
  return {};
}

}  // namespace

ArenaMoves::ArenaMoves(Script first, ledgework::MoveCatalogue catalogue)
    : script(std::move(first), "arena.lua"), catalogue_(std::move(catalogue)) {
  catalogue_.functions.assign(script_functions.begin(), script_functions.end());
  if (const std::string fault = take(script.last()); !fault.empty()) throw std::runtime_error(fault);
}

std::string ArenaMoves::take(const Script& fresh) {
  using ledgework::MoveSet;
  auto source = ledgework::parse_move_source({{fresh.path, fresh.text.value_or("")}});
  ledgework::Result<MoveSet> set = source ? MoveSet::build(*std::move(source), catalogue_) : source.error();
  if (!set) return set.error().message();
  if (const std::string lack = lack_of(*set); !lack.empty()) return fresh.path + ": the arena needs " + lack;
  set_ = *std::move(set);
  return {};
}

}  // namespace play

#endif
