#include "support/output_folder.hpp"

#include <cerrno>
#include <fstream>

namespace support {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& path, const std::error_code& cause) {
  throw std::runtime_error(path.string() + ": cannot be written: " + cause.message());
}

/// A new folder inside the output folder, and so on the same file system. It is removed with all that it holds.
class StagingFolder {
 public:
  explicit StagingFolder(const fs::path& folder) {
    std::error_code failure;
    fs::create_directories(folder, failure);
    for (int attempt = 0; !failure; ++attempt) {
      path_ = folder / (".unfinished-" + std::to_string(attempt));
      if (fs::create_directory(path_, failure)) return;
    }
    fail_to_write(folder, failure);
  }
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;
  ~StagingFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] fs::path fresh(const OutputFile& file) const { return path_ / file.name; }
  [[nodiscard]] fs::path earlier(const OutputFile& file) const { return path_ / (file.name + ".earlier"); }

 private:
  fs::path path_;
};

void stage_file(const OutputFile& file, const fs::path& folder, const StagingFolder& staging) {
  const fs::path destination = folder / file.name;
  errno = 0;
  std::ofstream stream(staging.fresh(file), std::ios::binary);
  file.write(stream);
  stream.close();
  if (!stream) fail_to_write(destination, {errno != 0 ? errno : EIO, std::generic_category()});

  std::error_code failure;
  if (!fs::is_regular_file(destination, failure)) return;
  fs::create_hard_link(destination, staging.earlier(file), failure);
  if (failure) fs::copy_file(destination, staging.earlier(file), failure);
  if (failure) fail_to_write(destination, failure);
}

}  // namespace

void require_writable(const fs::path& folder) { const StagingFolder trial(folder); }

void write_files(const fs::path& folder, std::span<const OutputFile> files) {
  const StagingFolder staging(folder);
  for (const OutputFile& file : files) stage_file(file, folder, staging);
  for (std::size_t moved = 0; moved < files.size(); ++moved) {
    std::error_code failure;
    fs::rename(staging.fresh(files[moved]), folder / files[moved].name, failure);
    if (!failure) continue;
    for (const OutputFile& file : files.first(moved)) {
      std::error_code ignored;
      if (fs::exists(staging.earlier(file), ignored)) {
        fs::rename(staging.earlier(file), folder / file.name, ignored);
      } else {
        fs::remove(folder / file.name, ignored);
      }
    }
    fail_to_write(folder / files[moved].name, failure);
  }
}

}  // namespace support
