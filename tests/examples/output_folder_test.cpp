#include "support/output_folder.hpp"

#include "scratch_folder.hpp"

#include <doctest/doctest.h>

#include <vector>

namespace output_folder_test {

struct EarlierOutput {
  EarlierOutput() { folder.write("first", "earlier"); }

  [[nodiscard]] auto entries() const { return std::distance(std::filesystem::directory_iterator(folder.path()), {}); }

  testing::ScratchFolder folder;
  std::vector<support::OutputFile> files = {{"first", [](std::ostream& out) { out << "new"; }},
                                            {"second", [](std::ostream& out) { out << "new too"; }},
                                            {"third", [](std::ostream& out) { out << "last"; }}};
};

TEST_CASE_FIXTURE(EarlierOutput, "new files replace earlier ones and leave nothing else") {
  support::write_files(folder.path(), files);
  CHECK(folder.read("first") == "new");
  CHECK(folder.read("third") == "last");
  CHECK(entries() == 3);
}

TEST_CASE_FIXTURE(EarlierOutput, "a write that fails changes nothing") {
  files[2].write = [](std::ostream& out) { out.setstate(std::ios::badbit); };
  CHECK_THROWS_WITH(support::write_files(folder.path(), files), doctest::Contains("third: cannot be written"));
  CHECK(folder.read("first") == "earlier");
  CHECK(entries() == 1);
}

TEST_CASE_FIXTURE(EarlierOutput, "when the last file cannot be moved into place, the others are put back") {
  std::filesystem::create_directory(folder.path() / "third");
  CHECK_THROWS_WITH(support::write_files(folder.path(), files), doctest::Contains("third: cannot be written"));
  CHECK(folder.read("first") == "earlier");
  CHECK(entries() == 2);
}

}  // namespace output_folder_test
