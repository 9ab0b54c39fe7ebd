#include "tensorwire/table/arrow_export.h"

namespace tensorwire {
namespace {

// What an exported schema or array owns. A consumer may move a child out, and release it later.
template <typename Node>
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    for (Node& child : children) {
      if (child.release != nullptr) child.release(&child);
    }
  }

  static void Release(Node* node) {
    delete static_cast<Owned*>(node->private_data);
    node->release = nullptr;
  }
  Node** Pointers() {
    for (Node& child : children) pointers.push_back(&child);
    return pointers.data();
  }

  std::vector<Node> children;
  std::vector<Node*> pointers;
  std::string name;
  Array array;
  std::vector<const void*> buffers;
};

}  // namespace

const char* ArrowFormatOf(const Array& array) {
  if (array.layout == Layout::kPrimitive) return array.dtype == DType::kInt64 ? "l" : "f";
  if (array.layout == Layout::kBinary) return "z";
  return array.layout == Layout::kList ? "+l" : array.layout == Layout::kStruct ? "+s" : "n";
}

ArrowSchema ExportArrowSchema(const Array& type, const std::string& name) {
  auto own = std::make_unique<Owned<ArrowSchema>>();
  own->name = name;
  for (size_t i = 0; i < type.children.size(); ++i)
    own->children.push_back(
        ExportArrowSchema(type.children[i], type.names.empty() ? "item" : type.names[i]));
  return {.format = ArrowFormatOf(type),
          .name = own->name.c_str(),
          .flags = ARROW_FLAG_NULLABLE,
          .n_children = static_cast<int64_t>(own->children.size()),
          .children = own->Pointers(),
          .release = &Owned<ArrowSchema>::Release,
          .private_data = own.release()};
}

ArrowArray ExportArrowArray(const Array& array) {
  auto own = std::make_unique<Owned<ArrowArray>>();
  own->array = array;
  for (const Array& child : array.children) own->children.push_back(ExportArrowArray(child));
  if (array.layout != Layout::kNull)
    own->buffers.push_back(array.validity.empty() ? nullptr : array.validity.data());
  if (array.layout == Layout::kList || array.layout == Layout::kBinary)
    own->buffers.push_back(array.offsets.data());
  if (array.layout == Layout::kPrimitive || array.layout == Layout::kBinary)
    own->buffers.push_back(array.values.data());
  constexpr int64_t kNotCounted = -1;
  const auto length = static_cast<int64_t>(array.length);
  return {.length = length,
          .null_count = array.layout == Layout::kNull ? length
                        : array.validity.empty()      ? 0
                                                      : kNotCounted,
          .n_buffers = static_cast<int64_t>(own->buffers.size()),
          .n_children = static_cast<int64_t>(own->children.size()),
          .buffers = own->buffers.data(),
          .children = own->Pointers(),
          .release = &Owned<ArrowArray>::Release,
          .private_data = own.release()};
}

}  // namespace tensorwire
