#ifdef LEDGEWORK_HAS_LUA

#include "support/figures.hpp"

#include <ledgework/io/lua_moves.hpp>
#include <ledgework/melee/move_set.hpp>

namespace lua_bench {

using namespace ledgework;

/// 1,000 moves in 50 lists, each move written out, with three conditions and four events.
std::string large_script() {
  std::string text = R"(
    fact "weapon" { values = { "fists", "sword" } }
    template "blow" {
      when = { weapon = "sword", height = between(-1, 1) },
      events = { auto_aim { frame = { 0, 6 } }, blow = damage { name = "sword", hit_stop = 0.05 } },
    })";
  for (int list = 0; list < 50; ++list) {
    text += "\nlist 'list" + std::to_string(list) + "' {";
    for (int move = 0; move < 20; ++move) {
      text += "\nmove 'move" + std::to_string(20 * list + move) + R"(' {
        from = "blow", clip = "cut", when = { range = at_most(2) },
        events = { blow = { frame = { 6, 10 }, amount = 12 }, shake { frame = 8, amount = 0.3 },
                   transition { frame = { 12, 20 }, name = "list0" } },
      },)";
    }
    text += "}";
  }
  return text;
}

void load(benchmark::State& state) {
  const std::vector<LuaScript> scripts = {{"large.lua", large_script()}};
  for ([[maybe_unused]] auto pass : state) {
    Result<MoveSetSource> source = parse_move_source(scripts);
    const Result<MoveSet> set = source ? MoveSet::build(*std::move(source), {.clips = {{"cut", 1}}}) : source.error();
    if (!set) return state.SkipWithError(set.error().message().c_str());
  }
}
BENCHMARK(load)->Name("melee/load_1000_moves_from_lua")->Unit(benchmark::kMillisecond);

}  // namespace lua_bench

#endif
