#include "tensorwire/file/arrow.h"

#include <cerrno>
#include <map>

#include "tensorwire/file/read.h"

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

const char* FormatOf(const Array& array) {
  if (array.layout == Layout::kPrimitive) return array.dtype == DType::kInt64 ? "l" : "f";
  if (array.layout == Layout::kBinary) return "z";
  return array.layout == Layout::kList ? "+l" : array.layout == Layout::kStruct ? "+s" : "n";
}

ArrowSchema ExportSchema(const Array& type, const std::string& name) {
  auto own = std::make_unique<Owned<ArrowSchema>>();
  own->name = name;
  for (size_t i = 0; i < type.children.size(); ++i)
    own->children.push_back(
        ExportSchema(type.children[i], type.names.empty() ? "item" : type.names[i]));
  return {.format = FormatOf(type),
          .name = own->name.c_str(),
          .flags = ARROW_FLAG_NULLABLE,
          .n_children = static_cast<int64_t>(own->children.size()),
          .children = own->Pointers(),
          .release = &Owned<ArrowSchema>::Release,
          .private_data = own.release()};
}

ArrowArray ExportArray(const Array& array) {
  auto own = std::make_unique<Owned<ArrowArray>>();
  own->array = array;
  for (const Array& child : array.children) own->children.push_back(ExportArray(child));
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

// So many null lists, or no values, of the same type as `type`.
Array NullsLike(const Array& type, size_t length) {
  if (type.layout == Layout::kNull) return Array::Null(0);
  if (type.layout != Layout::kList) return ValuesBuilder().Finish(type.dtype);
  ListBuilder lists;
  lists.AddNulls(length);
  return lists.Finish(NullsLike(type.child(), 0));
}

// A column whose kind no record so far has shown gets the one that a later record has.
Array Conformed(Array column, const Array& type) {
  if (column.layout == Layout::kNull) return NullsLike(type, 0);
  if (column.layout == Layout::kList) column.children[0] = Conformed(column.child(), type.child());
  return column;
}

Status Unexportable(const std::string& name, std::string_view why) {
  return Fail(Code::kMismatch, Quoted(name), " cannot be a column of Arrow: it ", why);
}

// A struct with no rows. A batch keeps the kinds of those before it, so the last column of a name
// has its type.
Array TypeOf(const Paths& paths, FileOptions options) {
  if (options.on_damage) options.on_damage = [](const std::string&, const Damage&) {};
  options.on_warning = [](const std::string&) {};
  std::map<std::string, Array> types;
  for (const Batch& batch : ReadBatches(paths, std::move(options))) {
    for (const Array* part : {&batch.features, &batch.feature_lists}) {
      for (size_t i = 0; i < part->names.size(); ++i) {
        const Array& column = part->children[i];
        const auto [known, is_new] = types.try_emplace(part->names[i]);
        const auto is_nested = [](const Array& one) { return one.child().layout == Layout::kList; };
        const auto is_blank = [](const Array& one) { return one.child().layout == Layout::kNull; };
        if (!is_new && is_blank(column)) continue;
        if (!is_new && !is_blank(known->second) && is_nested(column) != is_nested(known->second))
          throw FileError(
              "", Unexportable(known->first, "is both a feature and a feature list").error());
        known->second = NullsLike(column, 0);
      }
    }
  }
  Array type = Array::Struct(0);
  for (auto& [name, column] : types) {
    if (name.find('\0') != std::string::npos)
      throw FileError("", Unexportable(name, "has a zero byte").error());
    type.AddField(name, std::move(column));
  }
  return type;
}

struct Stream {
  static Stream& Of(ArrowArrayStream* stream) {
    return *static_cast<Stream*>(stream->private_data);
  }

  // No exception may cross a C interface.
  template <typename Action>
  int Guarded(Action action) {
    try {
      action();
      return 0;
    } catch (const std::exception& failure) {
      error = failure.what();
      return EIO;
    }
  }

  ArrowArray Next() {
    const FileRange<Columns>::Iterator batch = batches.begin();
    if (batch == batches.end()) return {};
    // The consumer trusts the schema, so what does not fit it must not reach them.
    if (!Fits(*batch))
      throw FileError(
          "", Fail(Code::kMismatch, "the files have changed since they were first read").error());
    Array rows = Array::Struct(batch->size());
    for (size_t i = 0; i < type.names.size(); ++i) {
      const Array& wanted = type.children[i];
      const Array& part =
          wanted.child().layout == Layout::kList ? batch->feature_lists : batch->features;
      const Array* column = part.Field(type.names[i]);
      rows.AddField(type.names[i], column != nullptr ? Conformed(*column, wanted)
                                                     : NullsLike(wanted, rows.length));
    }
    return ExportArray(rows);
  }

  bool Fits(const Batch& batch) const {
    for (const Array* part : {&batch.features, &batch.feature_lists}) {
      for (size_t i = 0; i < part->names.size(); ++i) {
        const Array *column = &part->children[i], *wanted = type.Field(part->names[i]);
        while (wanted != nullptr && column->layout == Layout::kList &&
               wanted->layout == Layout::kList)
          std::tie(column, wanted) = std::pair(&column->child(), &wanted->child());
        if (wanted == nullptr) return false;
        if (column->layout != Layout::kNull &&
            std::string_view(FormatOf(*column)) != FormatOf(*wanted))
          return false;
      }
    }
    return true;
  }

  Array type;
  FileRange<Columns> batches;
  std::string error;
};

}  // namespace

void ExportArrowStream(const Paths& paths, FileOptions options, ArrowArrayStream* stream) {
  Array type = TypeOf(paths, options);
  *stream = {
      .get_schema =
          [](ArrowArrayStream* self, ArrowSchema* out) {
            return Stream::Of(self).Guarded(
                [&] { *out = ExportSchema(Stream::Of(self).type, ""); });
          },
      .get_next =
          [](ArrowArrayStream* self, ArrowArray* out) {
            return Stream::Of(self).Guarded([&] { *out = Stream::Of(self).Next(); });
          },
      .get_last_error = [](ArrowArrayStream* self) { return Stream::Of(self).error.c_str(); },
      .release =
          [](ArrowArrayStream* self) {
            delete &Stream::Of(self);
            self->release = nullptr;
          },
      .private_data = new Stream{std::move(type), ReadBatches(paths, std::move(options))}};
}

}  // namespace tensorwire
