#include "tensorwire/tensor/tensor_reader.h"

#include <algorithm>

#include "tensorwire/base/varint.h"
#include "tensorwire/tensor/proto_fields.h"

namespace tensorwire {
namespace {

// Cuts content that is `count` sizes followed by as many strings.
bool SplitStrings(Bytes content, uint64_t count, std::vector<Bytes>& strings) {
  const uint8_t* const end = content.data() + content.size();
  const uint8_t* text = content.data();
  uint64_t size = 0;
  for (uint64_t i = 0; i < count; ++i) {
    if (!ReadVarint(text, end, size)) return false;
  }
  for (const uint8_t* at = content.data(); strings.size() < count; text += size) {
    if (!ReadVarint(at, end, size) || size > static_cast<size_t>(end - text)) return false;
    strings.emplace_back(text, static_cast<size_t>(size));
  }
  return text == end;
}

Status CannotParse(Status cause) {
  if (cause.error().code != Code::kMalformed) return cause;
  return Fail(Code::kMalformed, "Cannot parse tensor from proto: ", cause.error().message);
}

}  // namespace

Result<Tensor> ParseTensor(Bytes bytes, std::optional<DType> dtype, const Limits& limits) {
  TensorReader reader;
  if (!reader.Parse(bytes)) {
    constexpr size_t kQuoted = 300;
    ByteBuffer quote;
    AppendBase64(bytes.first(std::min(bytes.size(), kQuoted)), quote);
    return Fail(Code::kMalformed,
                "Could not parse `serialized` as TensorProto, base64: ", AsText(quote.bytes()),
                bytes.size() > kQuoted ? "…" : "");
  }
  Budget budget(limits);
  if (Status status = reader.Check(budget); !status.ok()) return CannotParse(std::move(status));
  if (dtype && dtype != reader.dtype()) {
    return Fail(Code::kMismatch, "Type mismatch between parsed tensor (",
                Info(reader.dtype()).tensorflow_name, ") and dtype (", Info(*dtype).tensorflow_name,
                ")");
  }
  Result<Tensor> tensor = reader.ToTensor(budget);
  if (!tensor.ok()) return CannotParse(std::move(tensor).status());
  return tensor;
}

TensorReader::TensorReader() : proto_(std::make_unique<proto::Tensor>()) {}
TensorReader::~TensorReader() = default;

bool TensorReader::Parse(Bytes bytes) {
  if (bytes.size() > kMaxOffset) return false;
  is_content_form_ = ReadContentForm(bytes, form_);
  return is_content_form_ || ParseAnyForm(bytes);
}

[[gnu::noinline]] bool TensorReader::ParseAnyForm(Bytes bytes) {
  if (!proto_->ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return false;
  form_.dtype = proto_->dtype();
  form_.shape.clear();
  for (const auto& dim : proto_->tensor_shape().dim()) form_.shape.push_back(dim.size());
  form_.content = AsBytes(proto_->tensor_content());
  return true;
}

bool TensorReader::IsPlain() const {
  return is_content_form_ || (proto_->has_tensor_shape() && proto_->unknown_fields().empty() &&
                              proto_->tensor_shape().unknown_fields().empty());
}

Status TensorReader::Check(Budget& budget) {
  const std::optional<DType> dtype = DTypeFromNumber(form_.dtype);
  if (!dtype) return Fail(Code::kMalformed, "dtype ", form_.dtype, " is not supported");
  dtype_ = *dtype;

  const Result<int64_t> total = ElementCount(form_.shape);
  if (!total.ok()) return Fail(Code::kMalformed, total.error().message);
  const auto count = static_cast<uint64_t>(*total);

  strings_.clear();
  count_ = 0;
  const Bytes content = form_.content;
  if (count == 0) return {};
  if (!content.empty()) {
    // Every element takes a byte or more, so a count that was cut down here is still too large.
    count_ = std::min<uint64_t>(count, content.size() + 1);
    return CheckContent();
  }

  const DTypeInfo& info = Info(dtype_);
  uint64_t given = 0;
  if (info.size == 0) {
    ListStrings();
    given = strings_.size();
  } else {
    VisitNumberField(*proto_, dtype_, [&](auto& field) { given = field.size(); });
    if (info.family == Family::kComplex) given /= 2;
  }
  if (count > given) {
    if (dtype_ == DType::kVariant) return Fail(Code::kMalformed, "a variant has no value");
    const size_t repeated_bytes = strings_.empty() ? 0 : strings_.back().size();
    TW_TRY(budget.Spend("filling the tensor's shape", count - given,
                        std::max<size_t>(repeated_bytes, 1)));
    TW_TRY(CheckArraySize(count, info.size > 0 ? info.size : sizeof(int32_t) + repeated_bytes));
  }
  count_ = count;
  return {};
}

Status TensorReader::CheckContent() {
  const Bytes content = form_.content;
  const size_t size = Info(dtype_).size;
  if (size == 0 ? !SplitStrings(content, count_, strings_)
                : content.size() != uint64_t{count_} * size) {
    return Fail(Code::kMalformed, content.size(), " bytes of content are not ", Info(dtype_).name,
                ListText(form_.shape));
  }
  if (dtype_ == DType::kBool && *std::max_element(content.begin(), content.end()) > 1) {
    return Fail(Code::kMalformed, "a bool is neither 0 nor 1");
  }
  return {};
}

void TensorReader::ListStrings() {
  for (const std::string& string :
       dtype_ == DType::kString ? proto_->string_val() : proto_->variant_val()) {
    strings_.push_back(AsBytes(string));
  }
}

Bytes TensorReader::Numbers() {
  if (count_ == 0) return {};
  if (!form_.content.empty()) return form_.content;

  Bytes given;
  size_t stride = 0;
  VisitNumberField(*proto_, dtype_, [&](auto& field) {
    given = AsBytes(field);
    stride = sizeof(field[0]);
  });
  const size_t size = Info(dtype_).size;
  stride =
      std::max(stride, size);  // A narrow type keeps its number's low bytes; a complex takes two.
  const size_t given_count = given.size() / stride;
  scratch_.Clear();
  uint8_t* out = scratch_.Extend(count_ * size);
  if (given_count == 0) std::memset(out, 0, count_ * size);
  for (size_t i = 0; i < count_ && given_count > 0; ++i) {
    out = Copy(given.subspan(std::min(i, given_count - 1) * stride, size), out);
  }
  return scratch_.bytes();
}

Status TensorReader::AppendTo(ValuesBuilder& out) {
  if (dtype_ != DType::kString) {
    out.bytes().Append(Numbers());
  } else if (strings_.empty()) {
    out.AddZeros(dtype_, count_);
  } else {
    for (size_t i = 0; i < count_; ++i) out.AddString(strings_[std::min(i, strings_.size() - 1)]);
  }
  return CheckArraySize(out.byte_size(), 1);
}

Result<Tensor> TensorReader::ToTensor(Budget& budget, uint64_t depth) {
  if (dtype_ != DType::kVariant) {
    ValuesBuilder values;
    TW_TRY(AppendTo(values));
    return Tensor(form_.shape, values.Finish(dtype_));
  }
  if (depth >= budget.limits().max_depth) {
    return Fail(Code::kLimit, "variants nest more deeply than the limit maxDepth of ",
                budget.limits().max_depth);
  }
  std::vector<Tensor> elements;
  proto::Variant variant;
  TensorReader inner;
  for (const Bytes bytes : std::span(strings_).first(count_)) {
    if (!variant.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ||
        variant.type_name() != kWrappedTensor || variant.tensors_size() != 1 ||
        !inner.Parse(AsBytes(variant.tensors(0)))) {
      return Fail(Code::kMalformed, "a variant holds something other than a tensor");
    }
    TW_TRY(inner.Check(budget));
    TW_ASSIGN(elements.emplace_back(), inner.ToTensor(budget, depth + 1));
  }
  return Tensor::OfVariants(form_.shape, std::move(elements));
}

}  // namespace tensorwire
