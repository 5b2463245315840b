#include "support/level_formats.hpp"
#include "support/polygon.hpp"

#include <ledgework/core/detail/numbers.hpp>

#include <tiny_obj_loader.h>

#include <algorithm>
#include <cctype>
#include <istream>

namespace support::detail {
namespace {

constexpr std::size_t max_face_corners = 4096;

[[noreturn]] void fail_on_line(std::size_t line, const std::string& cause) {
  throw BadLevel("line " + std::to_string(line) + ": " + cause);
}

/// Each of these takes something from the front of `text`, and says how much of it there was.
bool take_one_of(std::string_view& text, std::string_view letters) {
  const bool found = !text.empty() && letters.find(text.front()) != std::string_view::npos;
  if (found) text.remove_prefix(1);
  return found;
}

std::size_t take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  text.remove_prefix(count);
  return count;
}

bool is_decimal(std::string_view word) {
  take_one_of(word, "+-");
  std::size_t digits = take_digits(word);
  if (take_one_of(word, ".")) digits += take_digits(word);
  if (take_one_of(word, "eE")) {
    take_one_of(word, "+-");
    const std::size_t exponent_digits = take_digits(word);
    if (exponent_digits == 0 || exponent_digits > 4) return false;
  }
  return digits > 0 && word.empty();
}

/// Hands tinyobjloader the vertex and face statements, one clean line at a time. By itself it reads a missing or
/// malformed number as zero, knows nothing of continued lines, and cannot say which line it is on.
class ObjStatements : public std::streambuf {
 public:
  explicit ObjStatements(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::size_t line() const { return line_; }

  [[nodiscard]] bool ends_abruptly() const { return !line_ended_; }

  /// Or points or curves, which use vertices that no face does.
  [[nodiscard]] bool has_lines() const { return has_lines_; }

  /// Normals and texture vertices since the last face.
  [[nodiscard]] std::ptrdiff_t waiting_attributes() const { return waiting_attributes_; }

 private:
  int_type underflow() override {
    statement_.clear();
    while (statement_.empty() && !rest_.empty()) {
      words_.clear();
      read_words();
      if (words_.empty()) continue;
      const std::string_view keyword = words_[0];
      if (keyword == "v" || keyword == "V") write_vertex();
      if (keyword == "f" || keyword == "F") write_face();
      if (keyword == "vt" || keyword == "vn") ++waiting_attributes_;
      has_lines_ |= keyword == "l" || keyword == "p" || keyword == "cstype";
    }
    if (statement_.empty()) return traits_type::eof();
    statement_ += '\n';
    setg(statement_.data(), statement_.data(), statement_.data() + statement_.size());
    return traits_type::to_int_type(statement_[0]);
  }

  std::string_view take_line() {
    const auto end = std::find_if(rest_.begin(), rest_.end(), [](char c) { return c == '\n' || c == '\r' || !c; });
    const std::string_view text(rest_.data(), static_cast<std::size_t>(end - rest_.begin()));
    rest_.remove_prefix(text.size());
    ++line_;
    if (rest_.starts_with('\0')) fail_on_line(line_, "binary data; this is not an OBJ mesh, or it is damaged");
    line_ended_ = take_one_of(rest_, "\r");
    line_ended_ |= take_one_of(rest_, "\n");
    return text.substr(0, text.find('#'));
  }

  void read_words() {
    const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\x1a'; };
    for (bool continued = true; continued && !rest_.empty();) {
      std::string_view text = take_line();
      while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
      continued = text.ends_with('\\');
      if (continued) text.remove_suffix(1);
      for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        for (end = begin; end < text.size() && !is_blank(text[end]);) ++end;
        if (end > begin) words_.push_back(text.substr(begin, end - begin));
      }
      // A name may end in a backslash, so only the statements that are read may go on.
      continued = continued && !words_.empty() && words_[0].find_first_not_of("vVfF") == std::string_view::npos;
    }
  }

  [[noreturn]] void fail(const std::string& cause) const {
    fail_on_line(line_, cause + (line_ended_ ? "" : "; the file seems to be truncated"));
  }

  void write_vertex() {
    if (words_.size() < 4) fail("a vertex needs three coordinates");
    statement_ = "v";
    for (std::size_t i = 1; i < 4; ++i) {
      if (!is_decimal(words_[i])) fail("the coordinate " + excerpt(words_[i]) + " is not a finite number");
      statement_.append(" ").append(words_[i]);
    }
  }

  void write_face() {
    if (words_.size() < 4) fail("a face needs at least three corners");
    if (words_.size() > max_face_corners + 1) {
      fail("a face is over the limit of " + std::to_string(max_face_corners) + " corners");
    }
    const auto slashes = [](std::string_view word) { return std::count(word.begin(), word.end(), '/'); };
    if (!line_ended_ && slashes(words_.back()) < slashes(words_[words_.size() - 2])) fail("a corner is incomplete");
    waiting_attributes_ = 0;
    statement_ = "f";
    for (std::size_t i = 1; i < words_.size(); ++i) {
      const std::string_view index = words_[i].substr(0, words_[i].find('/'));
      std::string_view unread = index;
      take_one_of(unread, "+-");
      const std::size_t digits = take_digits(unread);
      if (digits == 0 || !unread.empty()) fail("the corner " + excerpt(words_[i]) + " is not a vertex index");
      if (digits > 9) fail("the vertex index " + excerpt(index) + " is out of range");
      statement_.append(" ").append(index);
    }
  }

  std::string_view rest_;
  std::vector<std::string_view> words_;
  std::string statement_;
  std::size_t line_ = 0;
  bool line_ended_ = true;
  bool has_lines_ = false;
  std::ptrdiff_t waiting_attributes_ = 0;
};

/// A face may name vertices that come after it, so faces wait here until the whole file is read.
struct ObjContents {
  struct Face {
    std::size_t line = 0;
    std::size_t corner_count = 0;
  };

  ObjStatements statements;
  Level level = {};
  std::vector<Face> faces = {};
  std::vector<std::uint32_t> corners = {};
};

void on_obj_vertex(void* user, tinyobj::real_t x, tinyobj::real_t y, tinyobj::real_t z, tinyobj::real_t /*weight*/) {
  auto& contents = *static_cast<ObjContents*>(user);
  if (!ledgework::detail::is_finite(contents.level.vertices.emplace_back(x, y, z))) {
    fail_on_line(contents.statements.line(), "a coordinate is too large to be a finite number");
  }
  require_within_limit(static_cast<double>(contents.level.vertices.size()), "the vertices");
}

void on_obj_face(void* user, tinyobj::index_t* indices, int count) {
  auto& contents = *static_cast<ObjContents*>(user);
  const std::size_t line = contents.statements.line();
  const auto known = static_cast<int>(contents.level.vertices.size());
  for (const tinyobj::index_t& corner : std::span(indices, static_cast<std::size_t>(count))) {
    const int index = corner.vertex_index;
    if (index == 0) fail_on_line(line, "the vertex index 0 is out of range: indices start at 1");
    if (index < -known) {
      fail_on_line(line, "the vertex index " + std::to_string(index) + " is out of range: " + std::to_string(known) +
                             " vertices come before it");
    }
    contents.corners.push_back(static_cast<std::uint32_t>(index > 0 ? index - 1 : known + index));
  }
  contents.faces.push_back({line, static_cast<std::size_t>(count)});
  require_within_limit(static_cast<double>(contents.corners.size() - 2 * contents.faces.size()), "the triangles");
}

/// OBJ has no end mark. A file that stops in mid-line before its faces have used its vertices was cut short.
void require_whole_obj(const ObjContents& contents) {
  constexpr int stray_vertices = 16;
  if (contents.faces.empty()) {
    throw BadLevel(contents.level.vertices.empty() ? "no vertices and no faces; this is not an OBJ mesh"
                                                   : "vertices but no faces; the file is truncated or a point cloud");
  }
  if (!contents.statements.ends_abruptly() || contents.statements.has_lines()) return;
  std::vector<bool> used(contents.level.vertices.size());
  for (const std::uint32_t corner : contents.corners) {
    if (corner < used.size()) used[corner] = true;
  }
  const auto unused = std::count(used.begin(), used.end(), false) + contents.statements.waiting_attributes();
  if (unused > stray_vertices) {
    fail_on_line(contents.statements.line(), "the file seems to be truncated: it stops in mid-line, and no face uses " +
                                                 std::to_string(unused) +
                                                 " of its vertices. If it is whole, end it with a line break");
  }
}

}  // namespace

Level read_obj(std::string_view text) {
  ObjContents contents{ObjStatements(text)};
  std::istream stream(&contents.statements);
  stream.exceptions(std::ios::badbit);  // or the stream would swallow a BadLevel
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = on_obj_vertex;
  callbacks.index_cb = on_obj_face;
  std::string error;
  if (!tinyobj::LoadObjWithCallback(stream, callbacks, &contents, nullptr, nullptr, &error)) throw BadLevel(error);
  require_whole_obj(contents);

  std::span<const std::uint32_t> unread = contents.corners;
  for (const ObjContents::Face& face : contents.faces) {
    const auto corners = unread.first(face.corner_count);
    unread = unread.subspan(face.corner_count);
    const std::uint32_t highest = *std::max_element(corners.begin(), corners.end());
    if (highest >= contents.level.vertices.size()) {
      fail_on_line(face.line, "the vertex index " + std::to_string(highest + 1) + " is out of range: the file has " +
                                  std::to_string(contents.level.vertices.size()) + " vertices");
    }
    add_polygon(contents.level, corners);
  }
  return std::move(contents.level);
}

}  // namespace support::detail
