#pragma once

#include <ledgework/core/detail/rotations.hpp>
#include <ledgework/io/detail/bvh_words.hpp>
#include <ledgework/io/detail/rig_reading.hpp>

#include <algorithm>

namespace ledgework::detail {

/// One column of the motion.
struct BvhColumn {
  /// Its place in the clip's tracks.
  std::size_t track = 0;
  int axis = 0;
};

class BvhReader {
 public:
  explicit BvhReader(std::string_view text) : words_(text) {}

  [[nodiscard]] Result<RigSource> read(std::string clip_name) && {
    if (auto error = words_.expect("HIERARCHY")) return *error;
    do {
      if (auto error = words_.expect("ROOT")) return *error;
      if (auto error = read_tree()) return *error;
    } while (lower_case(words_.peek()) == "root");
    if (!words_.peek().empty()) {
      if (auto error = read_motion()) return *error;
    }
    clip_.name = std::move(clip_name);
    if (frames_ > 0) rig_.clips.push_back(std::move(clip_));
    return std::move(rig_);
  }

 private:
  /// From after "ROOT" to its closing brace.
  std::optional<Error> read_tree() {
    std::optional<Error> error = open_joint(std::string(words_.name()));
    while (!error && !open_.empty()) {
      const std::string_view word = words_.next();
      const std::string keyword = lower_case(word);
      if (keyword == "joint") {
        error = open_joint(std::string(words_.name()));
      } else if (keyword == "end" || keyword == "endsite") {
        words_.name();
        error = open_joint(current().name + "_end");
      } else if (keyword == "offset") {
        error = read_offset();
      } else if (keyword == "channels") {
        error = read_channels();
      } else if (keyword == "}") {
        open_.pop_back();
      } else {
        error = words_.unexpected("OFFSET, CHANNELS, JOINT, End Site or '}'", word);
      }
    }
    return error;
  }

  Joint& current() { return rig_.joints[static_cast<std::size_t>(open_.back())]; }

  std::optional<Error> open_joint(std::string name) {
    // End sites repeat their parent's name, so a long one could fill the memory.
    constexpr std::size_t longest_name = 1024;
    if (name.size() > longest_name) return words_.here(over_limit("the length of a name is", longest_name));
    if (auto error = joint_limit_fault(rig_.joints.size() + 1, open_.size() + 1)) return words_.here(*error);
    const int parent = open_.empty() ? no_joint : open_.back();
    open_.push_back(static_cast<int>(rig_.joints.size()));
    rig_.joints.push_back({name.empty() ? "joint_" + std::to_string(open_.back()) : std::move(name), parent, {}});
    return words_.expect("{");
  }

  std::optional<Error> read_offset() {
    for (int axis = 0; axis < 3; ++axis) {
      double length = 0;
      if (auto error = words_.read_number(length)) return error;
      current().rest.translation[axis] = static_cast<float>(length);
    }
    return {};
  }

  std::optional<Error> read_channels() {
    constexpr int most = 9;
    const int joint = open_.back();
    const auto is_own = [&](const Track& track) { return track.joint == joint; };
    if (std::any_of(clip_.tracks.begin(), clip_.tracks.end(), is_own)) {
      return words_.here(fault("the joint has two lists of channels"));
    }
    double count = 0;
    if (auto error = words_.read_number(count)) return error;
    if (count < 0 || count > most || count != std::floor(count)) {
      return words_.here(fault("a joint must have from 0 to " + std::to_string(most) + " channels"));
    }
    const std::size_t first_track = clip_.tracks.size();
    for (int i = 0; i < static_cast<int>(count); ++i) {
      const std::string_view word = words_.next();
      const std::string name = lower_case(word);
      const std::string kind = name.empty() || name[0] < 'x' || name[0] > 'z' ? "" : name.substr(1);
      if (kind != "position" && kind != "rotation" && kind != "scale") {
        return words_.unexpected("a channel such as Xposition or Zrotation", word);
      }
      const Channel channel = kind == "position" ? Channel::translation
                              : kind == "scale"  ? Channel::scale
                                                 : Channel::rotation;
      std::size_t track = first_track;
      while (track < clip_.tracks.size() && clip_.tracks[track].channel != channel) ++track;
      if (track == clip_.tracks.size()) clip_.tracks.push_back({joint, channel, Interpolation::linear, {}, {}});
      columns_.push_back({track, name[0] - 'x'});
    }
    return {};
  }

  /// Editors cut and append frames without changing the count, so the data decides.
  std::optional<Error> read_motion() {
    double promised = 0;
    double frame_time = 0;
    for (const char* keyword : {"MOTION", "Frames"}) {
      if (auto error = words_.expect(keyword)) return error;
    }
    if (auto error = words_.read_number(promised)) return error;
    for (const char* keyword : {"Frame", "Time"}) {
      if (auto error = words_.expect(keyword)) return error;
    }
    if (auto error = words_.read_number(frame_time)) return error;
    const Error bad_time = words_.here(fault("the frame time must be above zero, and the duration finite"));
    if (columns_.empty()) {
      const std::string_view word = words_.next();
      return word.empty() ? std::nullopt : std::optional(words_.unexpected("no data, as there are no channels", word));
    }
    if (promised > 0 && words_.peek().empty()) return words_.unexpected("a frame", {});
    std::size_t numbers_per_frame = 0;
    for (const Track& track : clip_.tracks) numbers_per_frame += track.channel == Channel::rotation ? 5 : 4;
    std::vector<double> row(columns_.size());
    for (; !words_.peek().empty(); ++frames_) {
      const double time = static_cast<double>(frames_) * frame_time;
      if (frames_ > 0 && (time <= 0 || time > largest<float>)) return bad_time;
      if (auto error = read_row(row)) return error;
      if (frames_ >= max_rig_numbers / numbers_per_frame) {
        return words_.here(over_limit("the numbers in keys are", max_rig_numbers));
      }
      add_keys(static_cast<float>(time), row);
    }
    return {};
  }

  /// A frame may take several lines, but it must end where one does, or a lost number would shift all the others.
  std::optional<Error> read_row(std::vector<double>& row) {
    std::size_t first_line = 0;
    std::size_t on_first_line = 0;
    std::size_t count = 0;
    while (count < row.size() || !words_.at_line_end()) {
      const std::string_view word = words_.next();
      if (word.empty()) break;
      const std::optional<double> number = parse_decimal(word);
      if (!number) return words_.unexpected("a finite number", word);
      if (count == 0) first_line = words_.line();
      if (words_.line() == first_line) ++on_first_line;
      if (count < row.size()) row[count] = *number;
      ++count;
    }
    if (count == row.size()) return {};
    return within(numbered("line", first_line),
                  fault("the frame has " + std::to_string(on_first_line) + " numbers, but there are " +
                        std::to_string(row.size()) + " channels" + (count < row.size() ? ": it is truncated" : "")));
  }

  /// A position replaces that part of the offset. Rotations are in degrees, and the first listed is the outermost.
  void add_keys(float time, const std::vector<double>& row) {
    turns_.assign(clip_.tracks.size(), Quatd::Identity());
    for (Track& track : clip_.tracks) {
      track.times.push_back(time);
      if (track.channel == Channel::rotation) continue;
      const Transformf& rest = rig_.joints[static_cast<std::size_t>(track.joint)].rest;
      const Vec3f& start = track.channel == Channel::scale ? rest.scale : rest.translation;
      for (int axis = 0; axis < 3; ++axis) track.values.push_back(start[axis]);
    }
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto [index, axis] = columns_[i];
      Track& track = clip_.tracks[index];
      if (track.channel == Channel::rotation) {
        turns_[index] = turns_[index] * turn_about<double>(Vec3d::Unit(axis), row[i] * (pi<double> / 180));
      } else {
        track.values[frames_ * 3 + static_cast<std::size_t>(axis)] = static_cast<float>(row[i]);
      }
    }
    for (std::size_t i = 0; i < turns_.size(); ++i) {
      Track& track = clip_.tracks[i];
      if (track.channel != Channel::rotation) continue;
      const Quatf turn = turns_[i].cast<float>();
      const bool opposed = frames_ > 0 && turn.dot(Quatf(&track.values[frames_ * 4 - 4])) < 0;
      for (int part = 0; part < 4; ++part) track.values.push_back(opposed ? -turn.coeffs()[part] : turn.coeffs()[part]);
    }
  }

  BvhWords words_;
  RigSource rig_;
  ClipSource clip_;
  /// The joints whose closing brace is still to come.
  std::vector<int> open_;
  std::vector<BvhColumn> columns_;
  /// For each track, in the frame being added.
  std::vector<Quatd> turns_;
  std::size_t frames_ = 0;
};

}  // namespace ledgework::detail
