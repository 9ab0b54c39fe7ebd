// A folder for each test of the C++ library's files.

#pragma once

#include <fstream>

#include "support.h"
#include "tensorwire/file/error.h"
#include "tensorwire/file/paths.h"

namespace tensorwire::testing {

inline std::string ContentOf(const std::string& path) {
  return (std::stringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

inline std::string FixturePath(std::string_view name) {
  return StrCat(TENSORWIRE_FIXTURES, "/", name);
}

class Files : public ::testing::Test {
 protected:
  Files() { std::filesystem::create_directory(folder_); }
  ~Files() override {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::string PathOf(const std::string& name) const { return folder_ / name; }
  std::string Save(const std::string& name, const std::string& content) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    std::ofstream(PathOf(name), std::ios::binary) << content;
    return PathOf(name);
  }
  std::string Load(const std::string& name) const { return ContentOf(PathOf(name)); }
  size_t CountFiles() const {
    return std::distance(std::filesystem::directory_iterator(folder_), {});
  }
  // Record i has id i and, if that is odd, a name.
  static Strings Table(int count) {
    Strings records;
    for (int i = 0; i < count; ++i) {
      Entries features = {{"id", IntsFeature({i})}};
      if (i % 2 == 1) features.emplace_back("name", BytesFeature({StrCat("n", i), ""}));
      features.emplace_back("x", FloatsFeature({static_cast<float>(i) / 2, 1}));
      records.push_back(Example(features));
    }
    return records;
  }
  // Without the folder.
  template <typename Action>
  std::string Thrown(Action action) const {
    try {
      action();
    } catch (const FileError& error) {
      const std::string text = error.what();
      return error.path().empty() ? text : text.substr(folder_.string().size() + 1);
    }
    return "nothing";
  }

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / StrCat("tensorwire-", std::random_device()());
};

template <typename Range>
size_t CountOf(const Range& range) {
  size_t count = 0;
  for ([[maybe_unused]] const auto& item : range) ++count;
  return count;
}

template <typename T>
std::vector<T> Copied(std::span<const T> values) {
  return {values.begin(), values.end()};
}

}  // namespace tensorwire::testing
