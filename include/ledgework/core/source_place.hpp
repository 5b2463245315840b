#pragma once

#include <ledgework/core/result.hpp>

#include <string_view>
#include <vector>

namespace ledgework {

/// Where one field of a source was written. That may be in a template, in another file.
struct FieldPlace {
  /// A member's name, such as "clip", or that and one of its items, such as "entries.jab".
  std::string field = {};
  std::string file = {};
  int line = 0;
  /// What the file calls it, if that differs.
  std::string spelling = {};
};

/// Where a source was written, for errors. It is empty for one that is made in code.
struct SourcePlace {
  std::string file = {};
  int line = 0;
  std::vector<FieldPlace> fields = {};

  /// The place of `field`, or else of the member that holds it, or else of the whole source.
  [[nodiscard]] FieldPlace of(std::string_view field) const {
    for (const std::string_view wanted : {field, field.substr(0, field.find('.'))}) {
      for (const FieldPlace& place : fields) {
        if (place.field == wanted) return place;
      }
    }
    return {std::string(field), file, line};
  }

  /// Reads as "arena.lua: line 12, move 'jab', clip: cause". `subject` and `field` may be empty.
  [[nodiscard]] Error error(std::string_view subject, std::string_view field, std::string cause) const {
    const FieldPlace place = of(field);
    std::string words = place.line > 0 ? "line " + std::to_string(place.line) : "";
    for (const std::string_view part : {subject, place.spelling.empty() ? field : std::string_view(place.spelling)}) {
      if (!part.empty()) words.append(words.empty() ? "" : ", ").append(part);
    }
    return {place.file, std::move(words), std::move(cause)};
  }
};

}  // namespace ledgework
