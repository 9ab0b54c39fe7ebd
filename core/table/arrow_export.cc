#include "tensorwire/table/arrow_export.h"

#include "tensorwire/base/text.h"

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
  std::string format;
  std::string name;
  ByteBuffer metadata;
  Array array;
  std::vector<const void*> buffers;
};

ByteBuffer TensorMetadata(std::span<const int64_t> shape) {
  ByteBuffer metadata;
  metadata.Push<int32_t>(2);
  for (const std::string& text :
       {StrCat("ARROW:extension:name"), StrCat("arrow.fixed_shape_tensor"),
        StrCat("ARROW:extension:metadata"), StrCat("{\"shape\":", ListText(shape), "}")}) {
    metadata.Push<int32_t>(text.size());
    metadata.Append(text);
  }
  return metadata;
}

Buffer AsBits(const Array& booleans) {
  ByteBuffer bits;
  for (size_t i = 0; i < booleans.length; ++i) {
    if (i % 8 == 0) bits.Push<uint8_t>(0);
    bits.data()[i / 8] |= (booleans.values.data()[i] != 0 ? 1 : 0) << i % 8;
  }
  return bits.Finish();
}

ArrowSchema SchemaOf(const Array& type, const std::string& name, const ColumnTraits& own_traits,
                     std::span<const ColumnTraits> of_children = {}) {
  auto own = std::make_unique<Owned<ArrowSchema>>();
  own->format = ArrowFormatOf(type, own_traits.is_text);
  own->name = name;
  if (!own_traits.shape.empty()) own->metadata = TensorMetadata(own_traits.shape);
  for (size_t i = 0; i < type.children.size(); ++i)
    own->children.push_back(
        SchemaOf(type.children[i], type.names.empty() ? "item" : type.names[i],
                 i < of_children.size() ? of_children[i] : ColumnTraits{own_traits.is_text}));
  return {.format = own->format.c_str(),
          .name = own->name.c_str(),
          .metadata = reinterpret_cast<const char*>(own->metadata.data()),
          .flags = ARROW_FLAG_NULLABLE,
          .n_children = static_cast<int64_t>(own->children.size()),
          .children = own->Pointers(),
          .release = &Owned<ArrowSchema>::Release,
          .private_data = own.release()};
}

}  // namespace

std::string ArrowFormatOf(const Array& array, bool is_text) {
  if (array.layout == Layout::kBinary) return is_text ? "u" : "z";
  if (array.layout == Layout::kFixedList) return StrCat("+w:", array.list_size);
  if (array.layout != Layout::kPrimitive)
    return array.layout == Layout::kList ? "+l" : array.layout == Layout::kStruct ? "+s" : "n";
  const DTypeInfo& info = Info(array.dtype);
  // By the size: 1, 2, 4 or 8 bytes.
  const char* const letters = info.family == Family::kSigned     ? "csil"
                              : info.family == Family::kUnsigned ? "CSIL"
                                                                 : "befg";
  return {letters[std::countr_zero(info.size)]};
}

ArrowSchema ExportArrowSchema(const Array& table, std::span<const ColumnTraits> traits) {
  return SchemaOf(table, "", {}, traits);
}

ArrowArray ExportArrowArray(const Array& array) {
  auto own = std::make_unique<Owned<ArrowArray>>();
  own->array = array;
  if (array.layout == Layout::kPrimitive && array.dtype == DType::kBool)
    own->array.values = AsBits(array);
  for (const Array& child : array.children) own->children.push_back(ExportArrowArray(child));
  if (array.layout != Layout::kNull)
    own->buffers.push_back(array.validity.empty() ? nullptr : array.validity.data());
  if (array.layout == Layout::kList || array.layout == Layout::kBinary)
    own->buffers.push_back(array.offsets.data());
  if (array.layout == Layout::kPrimitive || array.layout == Layout::kBinary)
    own->buffers.push_back(own->array.values.data());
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
