// Arrow's batches to records, and records to the columns of a table. JavaScript describes the
// structs of the C data interface, whose buffers stay in its own memory until their rows are
// needed.

#include <deque>

#include "sink.h"
#include "tensorwire/table/arrow_encoder.h"
#include "tensorwire/table/table_builder.h"

namespace tensorwire::js {
namespace {

// An ArrowSchema or an ArrowArray, with all that it points to.
template <typename Struct>
class Tree {
 public:
  explicit Tree(const val& root) : root_(Add(root)) {}
  const Struct& root() const { return *root_; }

 private:
  struct Node {
    Struct abi = {};
    std::vector<Struct*> children;
    std::vector<std::string> texts;
    std::vector<val> views;
    std::vector<const void*> buffers;  // Each points to one of the views.
  };

  Struct* Add(const val& given) {
    Node& node = nodes_.emplace_back();
    node.children = VectorFrom(given["children"], [&](const val& child) { return Add(child); });
    node.abi.n_children = static_cast<int64_t>(node.children.size());
    node.abi.children = node.children.data();
    if (!given["dictionary"].isUndefined()) node.abi.dictionary = Add(given["dictionary"]);
    Fill(given, node, node.abi);
    return &node.abi;
  }

  static void Fill(const val& given, Node& node, ArrowSchema& schema) {
    ByteBuffer metadata;
    const auto pairs = PairsFrom(given["metadata"]);
    metadata.Push<int32_t>(pairs.size());
    for (const auto& [key, value] : pairs) {
      for (const std::string* text : {&key, &value}) {
        metadata.Push<int32_t>(text->size());
        metadata.Append(*text);
      }
    }
    node.texts = {TextAt(given, "format"), TextAt(given, "name"),
                  std::string(AsText(metadata.bytes()))};
    schema.format = node.texts[0].c_str();
    schema.name = node.texts[1].c_str();
    schema.metadata = node.texts[2].c_str();
  }

  static void Fill(const val& given, Node& node, ArrowArray& array) {
    node.views = VectorFrom(given["buffers"], [](const val& view) { return view; });
    for (const val& view : node.views) node.buffers.push_back(view.isUndefined() ? nullptr : &view);
    array.length = static_cast<int64_t>(CountAt(given, "length"));
    array.offset = static_cast<int64_t>(CountAt(given, "offset"));
    array.null_count = -1;
    array.n_buffers = static_cast<int64_t>(node.buffers.size());
    array.buffers = node.buffers.data();
  }

  std::deque<Node> nodes_;
  Struct* root_;
};

bool CopyFromView(const void* view, uint64_t begin, size_t size, uint8_t* to) {
  return CopyFrom(*static_cast<const val*>(view), begin, size, to);
}

Result<ArrowTable> TableFrom(const val& table, const val& rules) {
  return ArrowTable::Of(Tree<ArrowSchema>(table["type"]).root(), EnumAt<uint64_t>(table, "rows"),
                        LimitsFrom(rules["limits"]));
}

val DescribeTable(const val& table, const val& rules) {
  return ToJs(TableFrom(table, rules), [](const ArrowTable& found) {
    TableEvidence evidence = found.Evidence();
    const auto leaf = [](const ArrowLeaf& one) {
      return Object({{"name", Text(one.name)},
                     {"column", Number(one.route[0])},
                     {"depth", Number(one.depth)}});
    };
    return Object(
        {{"evidence", ToJs(Archive::Write(evidence))}, {"leaves", List(found.leaves(), leaf)}});
  });
}

ArrowEncoding EncodingFrom(const val& settings, const val& rules) {
  ArrowEncoding encoding = {.mode = *EnumAt<ArrowEncoding::Mode>(settings, "mode"),
                            .schema = SchemaAt(rules),
                            .constants = PairsFrom(settings["folders"]),
                            .fills_nulls = FlagAt(rules, "fillNull"),
                            .limits = LimitsFrom(rules["limits"])};
  if (!settings["plan"].isUndefined())
    encoding.plan = Archive::Read<TablePlan>(BufferFrom(settings["plan"]).bytes());
  if (const auto message = EnumAt<Message>(settings, "message")) encoding.plan.message = *message;
  return encoding;
}

class Encoder {
 public:
  // DescribeTable has accepted the table.
  Encoder(const val& table, const val& settings)
      : encoder_(std::move(*TableFrom(table, settings["rules"])),
                 EncodingFrom(settings, settings["rules"]), CopyFromView) {}

  void Begin(const val& batch, double first_row) {
    encoder_.Begin(batch_.emplace(batch).root(), static_cast<uint64_t>(first_row));
  }

  val Next() {
    if (encoder_.done()) return val::undefined();
    return ToJs(encoder_.Next(), [&](const Array& records) {
      TableEvidence evidence = encoder_.TakeEvidence();
      return Object({{"records", ToJs(records)}, {"evidence", ToJs(Archive::Write(evidence))}});
    });
  }

 private:
  ArrowEncoder encoder_;
  std::optional<Tree<ArrowArray>> batch_;
};

val Scalars(const val& lists, const std::string& name) {
  return ToJs(AsScalars(ArrayFrom(lists), name), [](const Array& values) { return ToJs(values); });
}

}  // namespace

EMSCRIPTEN_BINDINGS(arrow) {
  emscripten::class_<Encoder>("ArrowEncoder")
      .constructor<const val&, const val&>()
      .function("begin", &Encoder::Begin)
      .function("next", &Encoder::Next);
  emscripten::function("describeTable", &DescribeTable);
  emscripten::function("asScalars", &Scalars);
}

}  // namespace tensorwire::js
