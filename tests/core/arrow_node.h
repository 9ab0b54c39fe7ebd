// A column in Arrow's C data interface, built from its buffers as the specification lays them out.

#pragma once

#include <cstring>
#include <deque>
#include <string>
#include <vector>

#include "tensorwire/table/arrow_abi.h"

namespace tensorwire::testing {

struct ArrowNode {
  std::string format;
  std::string name;
  int64_t length = 0;
  std::vector<std::string>
      buffers;  // The first is the validity, and is empty if there are no nulls.
  std::vector<ArrowNode> children;
  bool is_dictionary = false;  // Its one child is then the dictionary.
  int64_t offset = 0;
  std::string metadata;
};

template <typename T>
std::string Raw(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string ArrowMetadata(const std::string& key, const std::string& value) {
  const auto sized = [](const std::string& text) {
    return Raw<int32_t>({static_cast<int32_t>(text.size())}) + text;
  };
  return Raw<int32_t>({1}) + sized(key) + sized(value);
}

// The structs of a node, which must outlive it. Each buffer is a string, for CopyFromString.
class ArrowStructs {
 public:
  explicit ArrowStructs(const ArrowNode& root) : root_(Add(root)) {}
  const ArrowSchema& schema() const { return root_->schema; }
  const ArrowArray& array() const { return root_->array; }

 private:
  struct Both {
    ArrowSchema schema = {};
    ArrowArray array = {};
    std::vector<ArrowSchema*> types;
    std::vector<ArrowArray*> arrays;
    std::vector<const void*> buffers;
  };

  Both* Add(const ArrowNode& node) {
    Both& own = all_.emplace_back();
    for (const ArrowNode& child : node.children) {
      Both* inner = Add(child);
      if (node.is_dictionary) {
        own.schema.dictionary = &inner->schema;
        own.array.dictionary = &inner->array;
      } else {
        own.types.push_back(&inner->schema);
        own.arrays.push_back(&inner->array);
      }
    }
    for (const std::string& buffer : node.buffers)
      own.buffers.push_back(buffer.empty() ? nullptr : &buffer);
    own.schema.format = node.format.c_str();
    own.schema.name = node.name.c_str();
    own.schema.metadata = node.metadata.empty() ? nullptr : node.metadata.data();
    own.schema.n_children = own.array.n_children = static_cast<int64_t>(own.types.size());
    own.schema.children = own.types.data();
    own.array.children = own.arrays.data();
    own.array.length = node.length;
    own.array.offset = node.offset;
    own.array.null_count = -1;
    own.array.n_buffers = static_cast<int64_t>(own.buffers.size());
    own.array.buffers = own.buffers.data();
    return &own;
  }

  std::deque<Both> all_;
  Both* root_;
};

inline bool CopyFromString(const void* buffer, uint64_t begin, size_t size, uint8_t* to) {
  const auto& bytes = *static_cast<const std::string*>(buffer);
  if (begin > bytes.size() || size > bytes.size() - begin) return false;
  std::memcpy(to, bytes.data() + begin, size);
  return true;
}

}  // namespace tensorwire::testing
