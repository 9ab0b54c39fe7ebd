#include "tensorwire/pipeline/media_collector.h"

#include "tensorwire/example/entries.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {

Status MediaCollector::Add(const Record& record, Payload /*payload*/) {
  const Status status = AddEvent(record.payload);
  const Array found = pending_.Finish(DType::kString);
  if (!status.ok()) return Status(status.error());
  if (found.length > 0) frames_.AddFrom(found, 0, found.length);
  return {};
}

// A tensor of images has their width and height, and then the files. One of sounds has pairs of a
// file and its label.
Status MediaCollector::AddValue(const LoggedValue& value) {
  if (value.plugin != Plugin::kImages && value.plugin != Plugin::kAudio) return {};
  if (value.tensor.empty()) {
    AddFile(value, value.file);
    return {};
  }
  Budget budget(limits_);
  ValuesBuilder builder;
  if (!tensors_.Parse(value.tensor) || !tensors_.Check(budget).ok() ||
      tensors_.dtype() != DType::kString || !tensors_.AppendTo(builder).ok())
    return Fail(Code::kMalformed, Quoted(tags_[value.tag]), " is not a tensor of encoded files");
  const Array strings = builder.Finish(DType::kString);
  const bool are_images = value.plugin == Plugin::kImages;
  for (size_t i = are_images ? 2 : 0; i < strings.length; i += are_images ? 1 : 2)
    AddFile(value, strings.BytesAt(i));
  return {};
}

void MediaCollector::AddFile(const LoggedValue& value, Bytes file) {
  if (file.empty()) return;
  ByteBuffer entries;
  AppendSingleFieldEntryPlain(AsBytes(std::string_view("media")), Kind::kBytes, file, entries);
  AppendPlace(value, entries);
  const size_t size = DelimitedSize(entries.size());
  uint8_t* const frame = pending_.ExtendString(size + kFrameOverhead);
  Copy(entries.bytes(), WriteDelimitedHeader(1, entries.size(), frame + kHeaderSize));
  SealFrame(frame, size);
}

}  // namespace tensorwire
