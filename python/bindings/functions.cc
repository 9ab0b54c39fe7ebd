// TensorFlow's functions for Examples, tensors and sparse tensors.

#include "decoders.h"
#include "record_tape.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/sparse/ops.h"
#include "tensorwire/sparse/serialize.h"
#include "tensorwire/tensor/tensor_reader.h"
#include "tensorwire/tensor/tensor_writer.h"

namespace tensorwire::py {
namespace {

std::optional<DType> DTypeFrom(const std::optional<std::string>& name) {
  if (name && !DTypeNamed(*name)) Require(InvalidArgument("TensorFlow has no dtype ", *name));
  return name ? DTypeNamed(*name) : std::nullopt;
}

nb::object EncodeRecord(nb::handle features, nb::handle feature_lists, const nb::dict& options) {
  RecordTape tape(options);
  tape.AddRecord(features, feature_lists.is_none() ? nb::handle() : feature_lists);
  nb::object encoded;
  Require(tape.Encode([&](Bytes record) {
    encoded = ToBytes(record);
    return Status();
  }));
  return encoded;
}

// Its features, and its feature lists.
std::pair<nb::dict, nb::dict> DecodeRecord(nb::handle bytes, bool is_sequence,
                                           const nb::dict& options) {
  const Buffer record = Buffer::CopyOf(BytesOf(bytes));
  PipelineTo<TapeDecoder> decoder(
      {.payload = is_sequence ? Payload::kSequenceExample : Payload::kExample,
       .limits = LimitsFrom(options)},
      true);
  Require(decoder.Add({record.bytes(), {}}));
  return RecordConverter().Apart(decoder->Finish());
}

nb::tuple ParseRecords(nb::handle serialized, const nb::dict& options) {
  const Tensor records = TensorFrom(serialized);
  if (records.dtype != DType::kString) Require(InvalidArgument("the records must be bytes"));
  if (records.rank() > 1)
    Require(InvalidArgument("Expected serialized to be a scalar or vector, got shape: ",
                            ListText(records.shape)));
  const Limits limits = LimitsFrom(options);
  PipelineTo<SpecParser> parser({.limits = limits}, SpecsAt(options).value(), limits,
                                BatchSize{SIZE_MAX, SIZE_MAX});
  ParsedBatch batch = WithoutGil([&] {
    for (size_t i = 0; i < records.size(); ++i) {
      if (Status status = parser.Add({records.values.BytesAt(i), {i, Place::kNoOffset}});
          !status.ok())
        Require(std::move(status).WithRecord(i));
    }
    return parser->Finish(false);
  });
  Require(batch.fault);
  const ParsedObjects parsed =
      ToObjects(std::move(batch), records.rank() == 0 ? ParsedAs::kSingle : ParsedAs::kBatch);
  return nb::make_tuple(parsed.features, parsed.feature_lists, parsed.lengths);
}

// Applies a function of the core without the GIL, and gives Python its result.
template <typename Function>
nb::object ValueOfCall(Function function) {
  return ToValue(Checked(WithoutGil(function)));
}

}  // namespace

void BindFunctions(nb::module_& module) {
  using Name = const std::optional<std::string>&;
  const auto any = nb::arg();
  const auto optional = nb::arg().none();
  module.def("encode_record", &EncodeRecord, any, optional, any);
  module.def("decode_record", &DecodeRecord);
  module.def("parse_records", &ParseRecords);
  module.def("serialize_tensor", [](nb::handle array) {
    const Tensor tensor = TensorFrom(array);
    return ToBytes(Checked(WithoutGil([&] { return SerializeTensor(tensor); })).bytes());
  });
  module.def(
      "parse_tensor",
      [](nb::handle bytes, Name dtype, const nb::dict& options) {
        return ValueOfCall(
            [given = BytesOf(bytes), type = DTypeFrom(dtype), limits = LimitsFrom(options)] {
              return ParseTensor(given, type, limits);
            });
      },
      any, optional, any);
  module.def("serialize_sparse", [](nb::handle given) {
    return ValueOfCall([sparse = SparseFrom(given)] { return SerializeSparse(sparse); });
  });
  module.def("serialize_many_sparse", [](nb::handle given, const nb::dict& options) {
    return ValueOfCall([sparse = SparseFrom(given), limits = LimitsFrom(options)] {
      return SerializeManySparse(sparse, DType::kString, limits);
    });
  });
  module.def(
      "deserialize_sparse",
      [](nb::handle given, Name dtype, const nb::dict& options) {
        return ValueOfCall(
            [serialized = TensorFrom(given), type = DTypeFrom(dtype),
             limits = LimitsFrom(options)] { return DeserializeSparse(serialized, type, limits); });
      },
      any, optional, any);
  module.def("sparse_to_dense", [](nb::handle given, const nb::dict& options) {
    return ValueOfCall([sparse = SparseFrom(given), limits = LimitsFrom(options)] {
      return SparseToDense(sparse, nullptr, limits);
    });
  });
  module.def("check_bounds", [](nb::handle given) { Require(CheckBounds(SparseFrom(given))); });
}

}  // namespace tensorwire::py
