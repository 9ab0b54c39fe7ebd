#include "tensorwire/pipeline/record_framer.h"

#include "tensorwire/base/budget.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {

RecordFramer::RecordFramer(RowSchema schema, const Limits& limits)
    : checker_(std::move(schema)),
      parser_(checker_.Selecting(limits)),
      max_record_bytes_(limits.max_record_bytes) {}

Status RecordFramer::Add(Bytes record) {
  if (record.size() > max_record_bytes_) {
    return Fail(Code::kLimit, "the record has ", record.size(),
                " bytes, over the limit maxRecordBytes of ", max_record_bytes_);
  }
  TW_TRY(CheckArraySize(uint64_t{frames_.byte_size()} + record.size() + kFrameOverhead, 1));
  uint8_t* header = frames_.ExtendString(record.size() + kFrameOverhead);
  Copy(record, header + kHeaderSize);
  SealFrame(header, record.size());
  if (checker_.schema().empty()) return {};
  TW_TRY(parser_.Parse(PaddedBytes::Trust(header + kHeaderSize, record.size())));
  return checker_.Check(parser_.view());
}

}  // namespace tensorwire
