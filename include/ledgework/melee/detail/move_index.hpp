#pragma once

#include <ledgework/character/detail/condition_index.hpp>
#include <ledgework/core/detail/fixed_list.hpp>
#include <ledgework/core/detail/hash.hpp>
#include <ledgework/melee/detail/move_checks.hpp>
#include <ledgework/melee/move_choice.hpp>

namespace ledgework::detail {

/// The facts that say where the chooser stands.
inline constexpr std::array<std::string_view, 6> standing_facts = {"range", "height",       "angle",
                                                                   "side",  "target_angle", "blocked"};

/// Lists and moves as the rows of one set of bits: first the lists, each before those that it contains, and from the
/// next whole word the moves, by falling priority. So one pass from the front opens the lists and meets the best move.
class MoveIndex {
 public:
  /// Is given the move's place in the source. An empty one allows all.
  using Allows = FunctionRef<bool(std::size_t)>;

  MoveIndex() = default;

  MoveIndex(const MoveSetSource& source, const MoveChecker& checker)
      : rows_by_name_(source.lists.size() + source.moves.size()),
        list_words_((source.lists.size() + word_bits - 1) / word_bits) {
    std::vector<std::span<const Condition>> conditions;
    const auto add = [&](const std::string& name, std::size_t item, std::span<const Condition> tests) {
      rows_by_name_.add(name, rows_.size());
      rows_.push_back({.name = name, .item = item});
      conditions.push_back(tests);
    };
    for (const std::size_t list : checker.list_order())
      add(source.lists[list].name, list, source.lists[list].conditions);
    while (rows_.size() < first_move()) add("", 0, {});
    std::vector<std::pair<std::int64_t, std::size_t>> order;
    for (const MoveSource& move : source.moves) order.emplace_back(-std::int64_t{move.priority}, order.size());
    std::sort(order.begin(), order.end());
    for (const auto& [rank, move] : order) add(source.moves[move].name, move, source.moves[move].conditions);
    for (std::size_t i = order.size(); i-- > 0;) {
      const bool is_last = i + 1 == order.size() || order[i + 1].first != order[i].first;
      rows_[first_move() + i].end = is_last ? first_move() + i + 1 : rows_[first_move() + i + 1].end;
    }
    for (std::size_t row = 0; row < source.lists.size(); ++row) add_members(rows_[row], source.lists[rows_[row].item]);
    const std::vector<Name> facts = checker.facts();
    for (const std::string_view fact : standing_facts) {
      standing_ |= 1U << static_cast<unsigned>(std::find(facts.begin(), facts.end(), Name(fact)) - facts.begin());
    }
    conditions_ = ConditionIndex(facts, conditions);
  }

  [[nodiscard]] bool has(Name name) const { return rows_by_name_.find(name).has_value(); }

  /// A move's place in the source.
  [[nodiscard]] std::optional<std::size_t> find_move(Name name) const {
    const std::size_t row = rows_by_name_.find(name).value_or(rows_.size());
    return row >= first_move() && row < rows_.size() ? std::optional(rows_[row].item) : std::nullopt;
  }

  [[nodiscard]] std::optional<ChosenMove> choose(const MoveSetSource& source, const MoveQuery& query,
                                                 MoveVariety& variety, Allows allows) const {
    const std::optional<std::size_t> root = rows_by_name_.find(query.list);
    if (!root) return std::nullopt;
    const Probe probe = conditions_.probe(query.facts, query.any_range ? standing_ : 0);
    Bits bits;
    open_lists(probe, *root, bits);
    // In the words before `tested`, only the bits of valid moves are left.
    std::size_t tested = list_words_;
    const auto test_through = [&](std::size_t word) {
      for (; tested <= word; ++tested) {
        if (bits[tested] != 0) bits[tested] = conditions_.passing(probe, tested, bits[tested]);
      }
    };
    for (std::size_t word = list_words_; word < bits.size(); ++word) {
      test_through(word);
      while (bits[word] != 0) {
        const std::size_t best = word * word_bits + lowest(bits[word]);
        test_through((rows_[best].end - 1) / word_bits);
        const std::size_t row = draw(bits, best, variety);
        if (!allows || allows(rows_[row].item)) {
          remember(rows_[row].name, variety);
          return ChosenMove{rows_[row].name, &source.moves[rows_[row].item]};
        }
        bits[row / word_bits] &= ~bit_of(row);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<MoveVerdict> explain(const MoveSetSource& source, const MoveQuery& query,
                                                 MoveVariety variety, Allows allows) const {
    std::vector<bool> vetoed(source.moves.size());
    const auto noting = [&](std::size_t move) -> bool {
      vetoed[move] = allows && !allows(move);
      return !vetoed[move];
    };
    const std::optional<ChosenMove> chosen = choose(source, query, variety, Allows(noting));
    const Probe probe = conditions_.probe(query.facts, query.any_range ? standing_ : 0);
    const std::vector<std::size_t> ways = ways_from(probe, query.list);
    std::vector<MoveVerdict> found;
    std::vector<std::pair<std::int64_t, std::size_t>> order;
    for (std::size_t row = first_move(); row < rows_.size(); ++row) {
      if (ways[row] == no_way) continue;
      const MoveSource& move = source.moves[rows_[row].item];
      MoveVerdict verdict = {.move = &move, .unmet = unmet(probe, row, move.conditions)};
      if (ways[row] != open_way) {
        verdict.standing = MoveStanding::shut_out;
        verdict.shut_list = &source.lists[rows_[ways[row]].item];
        verdict.list_unmet = unmet(probe, ways[row], verdict.shut_list->conditions);
      } else if (vetoed[rows_[row].item]) {
        verdict.standing = MoveStanding::vetoed;
      } else if (verdict.unmet.empty() && chosen) {
        const bool is_equal = move.priority == chosen->move->priority;
        verdict.standing = is_equal ? MoveStanding::passed_over : MoveStanding::outranked;
        if (&move == chosen->move) verdict.standing = MoveStanding::won;
      }
      const auto misses = static_cast<std::int64_t>(verdict.unmet.size() + verdict.list_unmet.size());
      order.emplace_back(static_cast<std::int64_t>(verdict.standing) * (std::int64_t{1} << 32U) + misses, found.size());
      found.push_back(std::move(verdict));
    }
    std::sort(order.begin(), order.end());
    std::vector<MoveVerdict> verdicts(found.size());
    for (std::size_t i = 0; i < order.size(); ++i) verdicts[i] = std::move(found[order[i].second]);
    return verdicts;
  }

 private:
  using Word = ConditionIndex::Word;
  using Probe = ConditionIndex::Probe;
  static constexpr std::size_t word_bits = ConditionIndex::word_bits;
  using Bits = FixedList<Word, (most_moves + most_attack_lists) / word_bits>;
  static constexpr std::size_t no_way = ~std::size_t{0};
  static constexpr std::size_t open_way = no_way - 1;

  struct Row {
    Name name = {};
    /// Its place in the source.
    std::size_t item = 0;
    /// A list's range of `members_`. For a move, `end` is the first row of a lower priority.
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  struct Members {
    std::size_t word = 0;
    Word bits = 0;
  };

  [[nodiscard]] static Word bit_of(std::size_t row) { return Word{1} << (row % word_bits); }
  [[nodiscard]] static std::size_t lowest(Word bits) { return static_cast<std::size_t>(std::countr_zero(bits)); }
  [[nodiscard]] static std::size_t count_of(Word bits) { return static_cast<std::size_t>(std::popcount(bits)); }
  [[nodiscard]] std::size_t first_move() const { return list_words_ * word_bits; }

  void add_members(Row& row, const AttackListSource& list) {
    std::vector<Word> words((rows_.size() + word_bits - 1) / word_bits);
    for (const std::string& entry : list.entries) {
      const std::size_t member = rows_by_name_.find(entry).value_or(0);
      words[member / word_bits] |= bit_of(member);
    }
    row.begin = members_.size();
    for (std::size_t word = 0; word < words.size(); ++word) {
      if (words[word] != 0) members_.push_back({word, words[word]});
    }
    row.end = members_.size();
  }

  /// Sets the bit of every row that lists whose conditions hold lead to. No list is entered twice.
  void open_lists(const Probe& probe, std::size_t root, Bits& bits) const {
    for (std::size_t word = 0; word < conditions_.words(); ++word) bits.push_back(0);
    bits[root / word_bits] = bit_of(root);
    for (std::size_t word = root / word_bits; word < list_words_; ++word) {
      if (bits[word] == 0) continue;
      for (Word open = conditions_.passing(probe, word, ~Word{0}); (bits[word] & open) != 0;) {
        const std::size_t row = word * word_bits + lowest(bits[word] & open);
        open &= ~bit_of(row);
        for (const Members& members : members_of(row)) bits[members.word] |= members.bits;
      }
    }
  }

  [[nodiscard]] std::span<const Members> members_of(std::size_t row) const {
    return std::span(members_).subspan(rows_[row].begin, rows_[row].end - rows_[row].begin);
  }

  /// One of the valid moves whose priority is that of `best`, the first of them. Up to half of them sit out, the last
  /// used first: none comes twice running, and yet their order is no fixed round.
  [[nodiscard]] std::size_t draw(Bits& bits, std::size_t best, const MoveVariety& variety) const {
    const std::size_t end = rows_[best].end;
    const std::size_t last_word = (end - 1) / word_bits;
    std::size_t count = 0;
    for (std::size_t word = best / word_bits; word < last_word; ++word) count += count_of(bits[word]);
    count += count_of(bits[last_word] & (bit_of(end - 1) * 2 - 1));
    if (count == 1) return best;
    FixedList<std::size_t, std::tuple_size_v<decltype(variety.recent_)>> resting;
    for (const Name name : variety.recent_) {
      if (!name || resting.size() == count / 2) break;
      const std::size_t row = rows_by_name_.find(name).value_or(end);
      if (row < best || row >= end || (bits[row / word_bits] & bit_of(row)) == 0) continue;
      bits[row / word_bits] &= ~bit_of(row);
      resting.push_back(row);
    }
    auto skip = static_cast<std::size_t>((hashed(variety.dice_, count) >> 32U) * (count - resting.size()) >> 32U);
    std::size_t word = best / word_bits;
    for (; skip >= count_of(bits[word]); ++word) skip -= count_of(bits[word]);
    Word left = bits[word];
    for (; skip > 0; --skip) left &= left - 1;
    for (const std::size_t row : resting) bits[row / word_bits] |= bit_of(row);
    return word * word_bits + lowest(left);
  }

  static void remember(Name name, MoveVariety& variety) {
    variety.dice_ = hashed(variety.dice_, 0);
    Name carried = name;
    for (Name& recent : variety.recent_) {
      std::swap(recent, carried);
      if (carried == name) break;
    }
  }

  /// For each row: `no_way`, `open_way`, or the row of a list that shuts the way to it.
  [[nodiscard]] std::vector<std::size_t> ways_from(const Probe& probe, Name root) const {
    std::vector<std::size_t> ways(rows_.size(), no_way);
    if (const std::optional<std::size_t> row = rows_by_name_.find(root)) ways[*row] = open_way;
    for (std::size_t row = 0; row < first_move(); ++row) {
      if (ways[row] == no_way) continue;
      const bool shuts = ways[row] == open_way && conditions_.passing(probe, row / word_bits, bit_of(row)) == 0;
      const std::size_t way = shuts ? row : ways[row];
      for (const Members& members : members_of(row)) {
        for (Word left = members.bits; left != 0; left &= left - 1) {
          std::size_t& known = ways[members.word * word_bits + lowest(left)];
          if (known == no_way || way == open_way) known = way;
        }
      }
    }
    return ways;
  }

  [[nodiscard]] std::vector<const Condition*> unmet(const Probe& probe, std::size_t row,
                                                    const std::vector<Condition>& conditions) const {
    std::vector<const Condition*> found;
    for (std::size_t i = 0; i < conditions.size(); ++i) {
      if (!conditions_.holds(probe, row, i)) found.push_back(&conditions[i]);
    }
    return found;
  }

  NameIndex rows_by_name_;
  std::size_t list_words_ = 0;
  std::vector<Row> rows_;
  std::vector<Members> members_;
  ConditionIndex conditions_;
  /// A bit for each of `standing_facts`.
  std::uint32_t standing_ = 0;
};

}  // namespace ledgework::detail
