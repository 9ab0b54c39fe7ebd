#include "support.h"

#include <sstream>

#include "inflate_twin.h"
#include "tensorwire/record/crc32c.h"

namespace tensorwire::testing {
namespace {

template <typename T>
std::string Raw(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string WithCrc(const std::string& bytes) {
  const uint32_t crc = ~Crc32cByBits(0xFFFFFFFF, AsBytes(bytes));
  return bytes + Raw<uint32_t>((crc >> 15 | crc << 17) + 0xA282EAD8);
}

std::string Map(int number, const Entries& entries) {
  std::string body;
  for (const auto& [key, value] : entries) body += Field(1, Field(1, key) + Field(2, value));
  return Field(number, body);
}

void ShowElement(const Array& array, size_t i, std::ostream& out);

void ShowRange(const Array& array, size_t begin, size_t end, std::ostream& out) {
  out << '[';
  for (size_t i = begin; i < end; ++i) ShowElement(array, i, out << (i > begin ? "," : ""));
  out << ']';
}

void ShowElement(const Array& array, size_t i, std::ostream& out) {
  if (!array.IsValid(i) || array.layout == Layout::kNull) {
    out << "null";
  } else if (array.layout == Layout::kStruct) {
    out << '{';
    for (size_t k = 0; k < array.names.size(); ++k) {
      ShowElement(array.children[k], i, out << (k > 0 ? "," : "") << array.names[k] << ':');
    }
    out << '}';
  } else if (array.layout == Layout::kBinary) {
    out << '\'' << AsText(array.BytesAt(i)) << '\'';
  } else if (array.layout != Layout::kPrimitive) {
    ShowRange(array.child(), array.Begin(i), array.Begin(i + 1), out);
  } else if (array.dtype == DType::kFloat32) {
    out << array.values.as<float>()[i];
  } else if (array.dtype == DType::kFloat64) {
    out << array.values.as<double>()[i];
  } else if (array.dtype == DType::kInt64) {
    out << array.values.as<int64_t>()[i];
  } else if (Info(array.dtype).size == 4) {
    out << array.values.as<int32_t>()[i];
  } else {
    out << int{array.values.data()[i * Info(array.dtype).size]};
  }
}

}  // namespace

std::string FromHex(std::string_view hex) {
  std::string bytes;
  for (size_t i = 0; i < hex.size(); i += hex[i] == ' ' ? 1 : 2) {
    if (hex[i] != ' ')
      bytes += static_cast<char>(std::stoi(std::string(hex.substr(i, 2)), nullptr, 16));
  }
  return bytes;
}

std::string RandomBytes(std::mt19937& random, size_t size) {
  std::string bytes(size, 0);
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

std::string Varint(uint64_t value) {
  std::string bytes;
  for (; value > 127; value /= 128) bytes += static_cast<char>(value % 128 + 128);
  return bytes + static_cast<char>(value);
}

std::string Field(int number, std::string_view body) {
  return Varint(number * 8 + 2) + Varint(body.size()) + std::string(body);
}

std::string IntsFeature(const Int64s& values) {
  std::string run;
  for (const int64_t value : values) run += Varint(value);
  return Field(3, values.empty() ? "" : Field(1, run));
}

std::string FloatsFeature(const std::vector<float>& values) {
  return Field(2, values.empty() ? "" : Field(1, AsText(AsBytes(values))));
}

std::string Steps(const Strings& features) {
  std::string body;
  for (const std::string& feature : features) body += Field(1, feature);
  return body;
}

std::string BytesFeature(const Strings& values) { return Field(1, Steps(values)); }
std::string Example(const Entries& features) { return Map(1, features); }
std::string FeatureLists(const Entries& lists) { return Map(2, lists); }

std::string Frames(const Strings& payloads) {
  std::string file;
  for (const std::string& payload : payloads)
    file += WithCrc(Raw<uint64_t>(payload.size())) + WithCrc(payload);
  return file;
}

std::string Compress(std::string_view bytes, bool gzip) { return DeflateByZlib(bytes, gzip, 6); }

Status Feed(RecordSink& sink, const Strings& records) {
  bool previewing = sink.BeginFile();
  for (const std::string& record : records)
    previewing = previewing && sink.Preview(BufferOf(record).bytes());
  for (size_t i = 0; i < records.size(); ++i) {
    const Buffer payload = BufferOf(records[i]);
    TW_ASSIGN(const bool kept, sink.Keeps({payload.bytes(), {i}}));
    if (kept) TW_TRY(sink.Add({payload.bytes(), {i}}));
  }
  return {};
}

std::string Show(const Array& array) {
  std::ostringstream out;
  ShowRange(array, 0, array.length, out);
  return out.str();
}

}  // namespace tensorwire::testing
