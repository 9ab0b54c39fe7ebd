#include "boundary.h"

namespace tensorwire::js {
namespace {

const val& Host() {
  static const val* const kHost = new val(val::module_property("host"));
  return *kHost;
}

uintptr_t Address(const void* memory) { return reinterpret_cast<uintptr_t>(memory); }

// Lists the tree depth first, as wasm/src/engine/packed.ts describes, but with addresses.
void Describe(const Array& array, ByteBuffer& words, ByteBuffer& names) {
  for (const size_t word : {static_cast<size_t>(array.layout), static_cast<size_t>(array.dtype),
                            array.length, array.list_size, array.children.size()}) {
    words.Push<uint32_t>(word);
  }
  for (const Buffer* buffer : {&array.values, &array.offsets, &array.validity}) {
    words.Push(Address(buffer->data()));
    words.Push(buffer->size());
  }
  for (const std::string& name : array.names) {
    names.Push(Address(name.data()));
    names.Push(name.size());
  }
  for (const Array& child : array.children) Describe(child, words, names);
}

val CopyOut(const char* method, std::span<const Array> arrays) {
  ByteBuffer words;
  ByteBuffer names;
  for (const Array& array : arrays) Describe(array, words, names);
  return Host().call<val>(method, Address(words.data()), words.size(), Address(names.data()),
                          names.size());
}

}  // namespace

val Object(std::initializer_list<Property> properties) {
  val object = val::object();
  for (const auto& [name, value] : properties) object.set(name, value);
  return object;
}

val Text(std::string_view text) {
  return Host().call<val>("text", Address(text.data()), text.size());
}

val Packed(std::span<const Array> arrays) { return CopyOut("pack", arrays); }

val Arrays(std::span<const Array> arrays) { return CopyOut("arrays", arrays); }

val ToJs(const Array& array) { return Arrays(std::span(&array, 1))[0]; }

val ToJs(Buffer bytes) { return ToJs(Array::Primitive(DType::kUint8, std::move(bytes)))["values"]; }

val ToJs(const JsonValue& json) {
  using enum JsonValue::Type;
  constexpr int64_t kLargestSafe = (int64_t{1} << 53) - 1;
  if (json.is(kNull)) return val::null();
  if (json.is(kBoolean)) return val(json.integer() != 0);
  if (json.is(kText)) return Text(json.text());
  if (json.is(kList)) return List(json.items(), [](const JsonValue& item) { return ToJs(item); });
  if (json.is_unsigned()) return val(static_cast<uint64_t>(json.integer()));
  if (!json.is(kObject))
    return json.integer() > kLargestSafe || json.integer() < -kLargestSafe ? val(json.integer())
                                                                           : val(json.real());
  val object = val::object();
  for (const JsonValue& member : json.items()) object.set(member.key().c_str(), ToJs(member));
  return object;
}

val ToJs(const Status& status) {
  if (status.ok()) return val::undefined();
  const Error& error = status.error();
  val failure = Object({{"code", Number(error.code)}, {"reason", Text(error.message)}});
  if (error.offset) failure.set("offset", Number(*error.offset));
  if (error.record) failure.set("record", Number(*error.record));
  if (error.file) failure.set("file", Number(*error.file));
  if (error.feature) failure.set("feature", Text(*error.feature));
  return Object({{"failure", failure}});
}

uint64_t CountAt(const val& object, const char* name) {
  return static_cast<uint64_t>(object[name].as<double>());
}

bool FlagAt(const val& object, const char* name) { return object[name].isTrue(); }

std::string TextAt(const val& object, const char* name) { return object[name].as<std::string>(); }

size_t LengthOf(const val& list) { return CountAt(list, "length"); }

Limits LimitsFrom(const val& limits) {
  return {CountAt(limits, "maxRecordBytes"), CountAt(limits, "maxImpliedElements"),
          CountAt(limits, "maxFeatureNames"), CountAt(limits, "maxDepth")};
}

void AppendFrom(const val& view, ByteBuffer& bytes) {
  const uint64_t size = std::min<uint64_t>(CountAt(view, "byteLength"), SIZE_MAX);
  Host().call<void>("write", view, Address(bytes.Extend(size)));
}

bool CopyFrom(const val& bytes, uint64_t begin, size_t size, uint8_t* to) {
  return Host().call<bool>("copy", bytes, static_cast<double>(begin), size, Address(to));
}

Buffer BufferFrom(const val& view) {
  ByteBuffer bytes;
  AppendFrom(view, bytes);
  return bytes.Finish();
}

std::vector<std::string> NamesFrom(const val& list) {
  return VectorFrom(list, [](const val& name) { return name.as<std::string>(); });
}

std::vector<std::pair<std::string, std::string>> PairsFrom(const val& list) {
  return VectorFrom(
      list, [](const val& pair) { return std::pair(TextAt(pair, "0"), TextAt(pair, "1")); });
}

std::optional<std::string> OptionalTextAt(const val& object, const char* name) {
  return object[name].isUndefined() ? std::nullopt : std::optional(TextAt(object, name));
}

std::optional<std::vector<std::string>> NamesAt(const val& object, const char* name) {
  if (object[name].isUndefined()) return std::nullopt;
  return NamesFrom(object[name]);
}

Array ArrayFrom(const val& array) {
  Array result;
  result.layout = *EnumAt<Layout>(array, "layout");
  result.dtype = *EnumAt<DType>(array, "dtype");
  result.length = CountAt(array, "length");
  result.list_size = CountAt(array, "listSize");
  result.validity = BufferFrom(array["validity"]);
  result.offsets = BufferFrom(array["offsets"]);
  result.values = BufferFrom(array["values"]);
  result.children = VectorFrom(array["children"], ArrayFrom);
  result.names = NamesFrom(array["names"]);
  return result;
}

Array StringsFrom(const val& list) {
  ByteBuffer offsets;
  ByteBuffer bytes;
  const uintptr_t offsets_address = Address(offsets.Extend<int32_t>(LengthOf(list) + 1));
  const auto size = Host().call<size_t>("measure", list, offsets_address);
  Host().call<void>("gather", list, Address(bytes.Extend(size)));
  return Array::Binary(offsets.Finish(), bytes.Finish());
}

}  // namespace tensorwire::js
