#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <span>
#include <string>

namespace support {

struct OutputFile {
  std::string name;
  std::function<void(std::ostream&)> write;
};

/// Makes the folder if need be and shows that files can be written in it, or throws with the cause. Call it before
/// long work.
void require_writable(const std::filesystem::path& folder);

/// Replaces all of the files or none: each is written aside, and they are moved into place once all are complete.
/// Throws with the file and the cause.
void write_files(const std::filesystem::path& folder, std::span<const OutputFile> files);

}  // namespace support
