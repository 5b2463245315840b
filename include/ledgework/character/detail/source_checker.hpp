#pragma once

// What the checks of every designer's source share: names, numbers, limits and conditions.

#include <ledgework/character/fact_source.hpp>
#include <ledgework/character/selection.hpp>
#include <ledgework/core/detail/name_index.hpp>
#include <ledgework/core/detail/spelling.hpp>

namespace ledgework::detail {

/// The names of one kind of thing. It points at them.
struct KnownNames {
  NameIndex index = NameIndex();
  std::vector<std::string_view> names = {};
  std::vector<const SourcePlace*> places = {};

  void add(std::string_view name, const SourcePlace* place = nullptr) {
    index.add(name, names.size());
    names.push_back(name);
    places.push_back(place);
  }
};

/// A number as a designer knows it: that of an enum with these `values` by its name.
[[nodiscard]] inline std::string value_in_words(std::span<const std::string> values, float value) {
  if (value == largest<float> || (value == 0 && !values.empty())) return "none";
  const bool is_named = value >= 1 && value <= static_cast<float>(values.size()) && value == std::floor(value);
  return is_named ? values[static_cast<std::size_t>(value) - 1] : selection_number(value);
}

[[nodiscard]] inline std::string condition_in_words(const Condition& condition, std::span<const std::string> values,
                                                    bool is_flag) {
  const float value = condition.low();
  if (value != condition.high()) return to_string(condition);
  if (condition.is_negated() && value == 0 && values.empty()) return condition.parameter() + " true";
  const std::string start = condition.parameter() + (condition.is_negated() ? " not " : " ");
  if (is_flag && (value == 0 || value == 1)) return start + (value == 0 ? "false" : "true");
  return start + value_in_words(values, value);
}

/// Keeps the first fault that it is told of, with its file, line and field. It points at all that it is given.
class SourceChecker {
 public:
  /// Conditions may read any fact.
  SourceChecker() = default;

  /// Conditions may read `facts`, which are checked here, and the `standard` ones that the library measures.
  explicit SourceChecker(std::span<const FactSource> facts, std::span<const std::string_view> standard = {}) {
    declare_facts(facts, standard);
  }

  [[nodiscard]] const std::optional<Error>& fault() const { return fault_; }
  /// The standard facts, then the declared ones.
  [[nodiscard]] const KnownNames& known_facts() const { return facts_; }

  /// Faults from now on are about this, as in "spot 'bench'".
  void enter(std::string_view kind, std::string_view name, const SourcePlace& place) {
    kind_ = kind;
    name_ = name;
    place_ = &place;
    part_ = {};
    part_place_ = nullptr;
  }

  /// And about a part of it, as in "move 'jab', damage event", until the next `enter`.
  void enter_part(std::string_view part, const SourcePlace& place) {
    part_ = part;
    part_place_ = place.line > 0 ? &place : nullptr;
  }

  void fail(const std::string& field, const std::string& cause) {
    if (fault_) return;
    std::string subject(kind_);
    if (!name_.empty()) subject.append(" '").append(name_).append("'");
    if (!part_.empty()) subject.append(", ").append(part_);
    const SourcePlace* place = part_place_ != nullptr ? part_place_ : place_;
    fault_ = place != nullptr ? place->error(subject, field, cause) : SourcePlace().error(subject, field, cause);
  }

  void need_amount(const std::string& field, float value) {
    if (!is_finite(value) || value < 0) fail(field, "must be 0 or more, but it is " + selection_number(value));
  }
  void need_positive(const std::string& field, float value) {
    if (!is_finite(value) || value <= 0) fail(field, "must be above 0, but it is " + selection_number(value));
  }
  void need_share(const std::string& field, float value) {
    if (is_finite(value) && value >= 0 && value <= 1) return;
    fail(field, "must be from 0 to 1, but it is " + selection_number(value));
  }
  void need_finite(const std::string& field, const Vec3f& value) {
    if (!is_finite(value)) fail(field, "is not finite");
  }

  /// Enters the item, and refuses no name or one that `known` has.
  void declare(KnownNames& known, std::string_view kind, const std::string& name, const SourcePlace& place) {
    enter(kind, name, place);
    if (name.empty()) fail("name", "it has none");
    if (const std::optional<std::size_t> twin = known.index.find(name)) {
      const SourcePlace* first = known.places[*twin];
      const bool has_line = first != nullptr && first->line > 0;
      const std::string file = !has_line || first->file == place.file ? "" : " of " + first->file;
      fail("name", "that name is taken" + (has_line ? " at line " + std::to_string(first->line) + file : ""));
    }
    known.add(name, &place);
  }

  /// An item of a list is reported under "field.item".
  std::optional<std::size_t> look_up(const KnownNames& known, const char* kind, const std::string& name,
                                     const std::string& field, std::string_view item = {}) {
    const std::optional<std::size_t> found = known.index.find(name);
    if (found || fault_) return found;
    const std::string cause = name.empty()
                                  ? std::string("needs the name of a ") + kind
                                  : "unknown " + (kind + (" \"" + name + '"')) + nearest_name_hint(name, known.names);
    fail(item.empty() ? field : field + ('.' + std::string(item)), cause);
    return std::nullopt;
  }

  /// `kinds` is a plural.
  template <class Item>
  requires requires(const Item& item) { item.place.line; }
  void limit(const std::vector<Item>& items, std::size_t most, const char* kinds) {
    if (items.size() > most) fail_limit(items[most].place, most, kinds);
  }

  /// For conditions of which any one may hold.
  void check_each(std::span<const Condition> conditions, const std::string& field) {
    for (const Condition& condition : conditions) {
      const std::string& fact = condition.parameter();
      if ((knows_facts_ || fact.empty()) && !look_up(facts_, "fact", fact, field, fact)) return;
      if (!is_finite(condition.low()) || !is_finite(condition.high())) {
        return fail(field + ('.' + fact), "a number is not finite");
      }
      if (condition.low() > condition.high()) {
        return fail(field + ('.' + fact), "the range is empty in \"" + to_string(condition) + '"');
      }
      const std::size_t values = condition.is_negated() ? 0 : meaning_of(fact).values.size();
      if (values > 0 && (condition.low() > static_cast<float>(values) || condition.high() < 0)) {
        return fail(field + ('.' + fact), "it has no value numbered " + selection_number(condition.low()));
      }
    }
  }

  /// For conditions that must all hold at once.
  void check_all(std::span<const Condition> conditions, const std::string& field) {
    check_each(conditions, field);
    if (fault_ || conditions.size() < 2) return;
    // For each fact, the conditions that set its highest floor and its lowest ceiling.
    std::vector<std::array<const Condition*, 2>> bounds;
    NameIndex places;
    const auto bounds_of = [&](const Condition& condition) -> std::array<const Condition*, 2>& {
      if (places.add(condition.parameter())) bounds.emplace_back();
      return bounds[places.find(condition.parameter()).value_or(0)];
    };
    for (const Condition& condition : conditions) {
      if (condition.is_negated()) continue;
      auto& [low, high] = bounds_of(condition);
      if (low == nullptr || condition.low() > low->low()) low = &condition;
      if (high == nullptr || condition.high() < high->high()) high = &condition;
      if (low->low() > high->high()) return fail_clash(field, *high, *low);
    }
    for (const Condition& condition : conditions) {
      const auto& [low, high] = bounds_of(condition);
      if (!condition.is_negated() || low == nullptr) continue;
      if (condition.low() <= low->low() && high->high() <= condition.high()) return fail_clash(field, *low, condition);
    }
  }

 protected:
  /// How the numbers of a fact read.
  struct Meaning {
    std::span<const std::string> values = {};
    bool is_flag = false;
  };

  void declare_facts(std::span<const FactSource> facts, std::span<const std::string_view> standard) {
    knows_facts_ = true;
    if (facts.size() > Parameters::capacity) {
      return fail_limit(facts[Parameters::capacity].place, Parameters::capacity, "facts");
    }
    for (const std::string_view name : standard) facts_.add(name);
    KnownNames declared;
    for (const FactSource& fact : facts) {
      declare(declared, "fact", fact.name, fact.place);
      if (!facts_.index.find(fact.name)) facts_.add(fact.name);
      if (facts_.names.size() > Parameters::capacity) {
        fail("", "more than the limit of " + std::to_string(Parameters::capacity - standard.size()) +
                     " facts beside the standard ones");
      }
      NameIndex values(fact.values.size());
      for (const std::string& value : fact.values) {
        if (value.empty()) fail("values", "one is empty");
        if (!value.empty() && !values.add(value)) fail("values", '"' + value + "\" is there twice");
      }
    }
    meanings_.clear();
    for (const std::string_view name : facts_.names) meanings_.push_back({enum_values(facts, name)});
  }

  void set_meaning(Name fact, const Meaning& meaning) {
    if (const std::optional<std::size_t> found = facts_.index.find(fact)) meanings_[*found] = meaning;
  }

 private:
  [[nodiscard]] Meaning meaning_of(Name fact) const {
    const std::optional<std::size_t> found = facts_.index.find(fact);
    return found ? meanings_[*found] : Meaning();
  }

  void fail_limit(const SourcePlace& place, std::size_t most, const char* kinds) {
    enter("", "", place);
    fail("", "more than the limit of " + std::to_string(most) + ' ' + kinds);
  }

  void fail_clash(const std::string& field, const Condition& a, const Condition& b) {
    const Meaning meaning = meaning_of(a.parameter());
    fail(field + ('.' + b.parameter()), '"' + condition_in_words(a, meaning.values, meaning.is_flag) + "\" and \"" +
                                            condition_in_words(b, meaning.values, meaning.is_flag) +
                                            "\" cannot both hold");
  }

  KnownNames facts_;
  std::vector<Meaning> meanings_;
  bool knows_facts_ = false;
  std::optional<Error> fault_;
  // What is being checked.
  std::string_view kind_, name_, part_;
  const SourcePlace* place_ = nullptr;
  const SourcePlace* part_place_ = nullptr;
};

}  // namespace ledgework::detail
