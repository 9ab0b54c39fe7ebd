#include "tensorwire/row/row_decoder.h"

namespace tensorwire {

RowDecoder::RowDecoder(RowSchema schema, const Limits& limits, BatchSize size)
    : checker_(std::move(schema)), columns_(checker_.Selecting(limits), size) {}

Status RowDecoder::Add(const Record& record) {
  TW_TRY(columns_.parser().Parse(record.payload));
  TW_TRY(checker_.Check(columns_.parser().view()));
  return columns_.AddParsed();
}

}  // namespace tensorwire
