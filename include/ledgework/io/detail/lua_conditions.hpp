#pragma once

// Turns `when = { range = at_most(2), weapon = "pipe" }` into conditions.

#include <ledgework/character/condition.hpp>
#include <ledgework/character/fact_source.hpp>
#include <ledgework/io/detail/lua_fields.hpp>

namespace ledgework::detail {

/// The facts that are enums, with their values. A value's number is its place from 1.
using LuaEnums = std::map<std::string, std::vector<std::string_view>, std::less<>>;

[[nodiscard]] inline FactSource read_lua_fact(LuaFields& fields, const std::string& name) {
  FactSource fact = {.name = name};
  fields.read("values", fact.values);
  fact.place = fields.place();
  return fact;
}

/// It points into `facts`.
[[nodiscard]] inline LuaEnums lua_enums(std::span<const FactSource> facts) {
  LuaEnums enums;
  for (const FactSource& fact : facts) enums[fact.name].assign(fact.values.begin(), fact.values.end());
  return enums;
}

/// How the host will use a list of conditions.
enum class LuaJoin : std::uint8_t { all_hold, any_holds };

/// The values of one fact that pass a test.
class LuaTest {
 public:
  LuaTest(LuaFields& fields, std::string field, const LuaValue& value, std::span<const std::string_view> names)
      : fields_(&fields), field_(std::move(field)), names_(names), whole_(&value) {
    const LuaValue* test = &value;
    for (; test->is_made_by("is_not") && has_arguments(*test, 1); test = test->children.data())
      is_negated_ = !is_negated_;
    if (test->type == LuaValue::Type::flag) {
      is_negated_ = is_negated_ != (test->number != 0);
      ranges_.emplace_back(0.0F, 0.0F);
    } else {
      add(*test);
    }
    std::sort(ranges_.begin(), ranges_.end());
  }

  void append_to(std::vector<Condition>& out, const std::string& fact, LuaJoin join) const {
    // Any of a list holds when not all of its opposites do.
    const bool flips = join == LuaJoin::any_holds;
    const auto put = [&](float low, float high, bool is_outside) {
      if (!fields_->take_bytes(*whole_, sizeof(Condition) + fact.size())) return;
      const Condition inside = Condition::between(fact, low, high);
      out.push_back(is_outside != flips ? !inside : inside);
    };
    if (fields_->has_failed()) return;
    if (is_negated_ != flips || ranges_.size() == 1) {
      for (const auto& [low, high] : ranges_) put(low, high, is_negated_ != flips);
    } else if (name_count_ == ranges_.size()) {
      // Ruling out the others one by one lets a refusal name the value.
      for (std::size_t i = 0; i <= names_.size(); ++i) {
        const auto value = static_cast<float>(i);
        if (!std::binary_search(ranges_.begin(), ranges_.end(), std::pair(value, value))) put(value, value, true);
      }
    } else {
      float reached = ranges_[0].second;
      for (const auto& [low, high] : ranges_) {
        const float gap = std::nextafter(reached, largest<float>);
        if (low > gap) put(gap, std::nextafter(low, -largest<float>), true);
        reached = (std::max)(reached, high);
      }
      put(ranges_[0].first, reached, false);
    }
  }

 private:
  bool has_arguments(const LuaValue& call, std::size_t count) {
    if (call.children.size() == count) return true;
    fields_->fail(*whole_, field_, call.text + (count == 1 ? " takes one value" : " takes two values"));
    return false;
  }

  float number(const LuaValue& value) {
    if (value.type == LuaValue::Type::text) {
      if (names_.empty()) {
        fields_->fail(value, field_, "no fact of this name has values, so it cannot be " + excerpt(value.text));
      }
      // For the search, which is what a long enum in a template multiplies.
      if (!fields_->take_bytes(value, names_.size())) return 0;
      return static_cast<float>(fields_->choice(value, field_, names_) + 1);
    }
    // math.huge leaves an end open.
    if (value.type == LuaValue::Type::number && std::abs(value.number) > double(largest<float>)) {
      return value.number < 0 ? -largest<float> : largest<float>;
    }
    float result = 0;
    fields_->convert(value, field_, result);
    return result;
  }

  void add(const LuaValue& test) {
    if (!fields_->take_bytes(test, sizeof(ranges_[0]))) return;
    if (test.type == LuaValue::Type::number || test.type == LuaValue::Type::text) {
      const float value = number(test);
      ranges_.emplace_back(value, value);
      if (test.type == LuaValue::Type::text) ++name_count_;
    } else if (test.is_made_by("at_least")) {
      if (has_arguments(test, 1)) ranges_.emplace_back(number(test.children[0]), largest<float>);
    } else if (test.is_made_by("at_most")) {
      if (has_arguments(test, 1)) ranges_.emplace_back(-largest<float>, number(test.children[0]));
    } else if (test.is_made_by("between")) {
      if (!has_arguments(test, 2)) return;
      const float low = number(test.children[0]);
      ranges_.emplace_back(low, number(test.children[1]));
      if (low > ranges_.back().second) fields_->fail(test, field_, "between takes the lower value first");
    } else if (test.is_made_by("any_of")) {
      if (test.children.empty()) fields_->fail(test, field_, "any_of needs at least one value");
      for (const LuaValue& item : test.children) add(item);
    } else if (test.is_plain_table()) {
      fields_->fail(test, field_, "write between(a, b) for a range, or any_of(a, b) for a choice, not a table");
    } else {
      fields_->fail_type(test, field_, "a number, a name or a range");
    }
  }

  LuaFields* fields_;
  std::string field_;
  std::span<const std::string_view> names_;
  const LuaValue* whole_;
  std::vector<std::pair<float, float>> ranges_;
  /// Of the ranges, those that are one value of an enum.
  std::size_t name_count_ = 0;
  bool is_negated_ = false;
};

/// Reads the field `key`, and notes the place of each test as "<member>.<fact>".
[[nodiscard]] inline std::vector<Condition> read_lua_conditions(LuaFields& fields, std::string_view key,
                                                                std::string_view member, const LuaEnums& enums,
                                                                LuaJoin join = LuaJoin::all_hold) {
  std::vector<Condition> conditions;
  for (const LuaFields::Layers& entry : fields.merged(key)) {
    const LuaValue& value = *entry.back();
    if (value.key.empty()) fields.fail(value, key, "each test needs its fact, as in { stunned = true }");
    const std::string field = std::string(key) + "." + value.key;
    fields.note(std::string(member) + "." + value.key, field, value);
    std::span<const std::string_view> names;
    if (const auto found = enums.find(value.key); found != enums.end()) names = found->second;
    const LuaTest test(fields, field, value, names);
    test.append_to(conditions, value.key, join);
  }
  return conditions;
}

}  // namespace ledgework::detail
