#include "tensorwire/tensor/tensor_writer.h"

#include "tensorwire/base/budget.h"
#include "tensorwire/base/varint.h"
#include "tensorwire/tensor/content_form.h"
#include "tensorwire/tensor/proto_fields.h"

namespace tensorwire {
namespace {

// The Variant message of each element.
Result<Array> WrapElements(const Tensor& tensor) {
  ValuesBuilder messages;
  TensorWriter writer;
  for (const Tensor& element : tensor.variants) {
    ValuesBuilder inner;
    TW_TRY(writer.Add(element, TensorWriter::Form::kLists, inner));
    proto::Variant variant;
    variant.set_type_name(kWrappedTensor);
    variant.add_tensors(inner.bytes().data(), inner.bytes().size());
    TW_TRY(CheckArraySize(uint64_t{messages.byte_size()} + variant.ByteSizeLong(), 1));
    variant.SerializeWithCachedSizesToArray(messages.ExtendString(variant.GetCachedSize()));
  }
  return messages.Finish(DType::kString);
}

// All the sizes, then all the strings.
Bytes JoinStrings(const Array& strings, size_t begin, size_t count, ByteBuffer& out) {
  out.Clear();
  for (size_t i = begin; i < begin + count; ++i) AppendVarint(strings.SizeOf(i), out);
  out.Append(strings.values.bytes().subspan(strings.Begin(begin),
                                            strings.Begin(begin + count) - strings.Begin(begin)));
  return out.bytes();
}

}  // namespace

Result<Buffer> SerializeTensor(const Tensor& tensor) {
  ValuesBuilder out;
  TW_TRY(TensorWriter().Add(tensor, TensorWriter::Form::kContentOrList, out));
  return out.bytes().Finish();
}

TensorWriter::TensorWriter() : proto_(std::make_unique<proto::Tensor>()) {}
TensorWriter::~TensorWriter() = default;

Status TensorWriter::Add(const Tensor& tensor, Form form, ValuesBuilder& out) {
  Array values = tensor.values;
  if (tensor.dtype == DType::kVariant) {
    TW_ASSIGN(values, WrapElements(tensor));
    if (form != Form::kLists)
      return WriteContentForm(tensor.dtype, tensor.shape,
                              JoinStrings(values, 0, values.length, scratch_), out);
  } else if (form == Form::kContent ||
             (form == Form::kContentOrList && tensor.dtype != DType::kString)) {
    return Add(tensor.shape, values, 0, values.length, out);
  }

  Begin(tensor.dtype, tensor.shape);
  if (values.layout == Layout::kBinary) {
    auto& list = tensor.dtype == DType::kString ? *proto_->mutable_string_val()
                                                : *proto_->mutable_variant_val();
    for (size_t i = 0; i < values.length; ++i) list.Add()->assign(AsText(values.BytesAt(i)));
  } else {
    SetNumberList(values);
  }
  return End(out);
}

Status TensorWriter::Add(Int64Span shape, const Array& values, size_t begin, size_t count,
                         ValuesBuilder& out) {
  const size_t size = Info(values.dtype).size;
  const Bytes content = size == 0 ? JoinStrings(values, begin, count, scratch_)
                                  : Bytes(values.values.bytes().Part(begin * size, count * size));
  return WriteContentForm(values.dtype, shape, content, out);
}

// TensorFlow's schema is proto3, which leaves out a zero size.
void TensorWriter::Begin(DType dtype, Int64Span shape) {
  proto_->Clear();
  proto_->set_dtype(static_cast<int>(dtype));
  proto::TensorShape& dims = *proto_->mutable_tensor_shape();
  for (const int64_t size : shape) {
    proto::TensorShape::Dim& dim = *dims.add_dim();
    if (size != 0) dim.set_size(size);
  }
}

void TensorWriter::SetNumberList(const Array& values) {
  const DTypeInfo& info = Info(values.dtype);
  VisitNumberField(
      *proto_, values.dtype, [&]<typename T>(google::protobuf::RepeatedField<T>& field) {
        const size_t size = std::min<size_t>(info.size, sizeof(T));
        for (size_t at = 0; at < values.values.size(); at += size) {
          const uint8_t* element = values.values.data() + at;
          uint8_t widened[sizeof(T)];
          std::memset(widened,
                      info.family == Family::kSigned && element[size - 1] >= 0x80 ? 0xFF : 0,
                      sizeof widened);
          std::memcpy(widened, element, size);
          field.Add(Load<T>(widened));
        }
      });
}

Status TensorWriter::End(ValuesBuilder& out) {
  const size_t size = proto_->ByteSizeLong();
  TW_TRY(CheckArraySize(uint64_t{out.byte_size()} + size, 1));
  proto_->SerializeWithCachedSizesToArray(out.ExtendString(size));
  return {};
}

}  // namespace tensorwire
