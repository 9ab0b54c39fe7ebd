#include "tensorwire/table/record_block.h"

#include "tensorwire/base/budget.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {

RecordBlock::RecordBlock(RowSchema schema, const Limits& limits)
    : checker_(std::move(schema)),
      parser_(checker_.Selecting(limits)),
      max_record_bytes_(limits.max_record_bytes) {}

Status RecordBlock::Add(Bytes record) {
  if (record.size() > max_record_bytes_) {
    return Fail(Code::kLimit, "the record has ", record.size(),
                " bytes, over the limit maxRecordBytes of ", max_record_bytes_);
  }
  const size_t size = record.size() + kFrameOverhead;
  TW_TRY(CheckArraySize(uint64_t{bytes_.size()} + size, 1));
  uint8_t* frame = bytes_.Reserve(size);
  uint8_t* copy = frame + kHeaderSize;
  Copy(record, copy);
  SealFrame(frame, record.size());
  if (!checker_.schema().empty()) {
    TW_TRY(parser_.Parse(PaddedBytes::Trust(copy, record.size())));
    TW_TRY(checker_.Check(parser_.view()));
  }
  bytes_.Resize(bytes_.size() + size);
  sizes_.Add(size);
  return {};
}

}  // namespace tensorwire
