#include "tensorwire/pipeline/summary_sink.h"

#include "tensorwire/detect/known_message.h"
#include "tensorwire/example/entries.h"

namespace tensorwire {
namespace {

// The fields of Event, of Summary.Value, and of both Summary.Image and Summary.Audio.
enum : uint8_t { kWallTime = 1, kStep = 2, kSummary = 5 };
enum : uint8_t {
  kTag = 1,
  kSimpleValue = 2,
  kImage = 4,
  kAudio = 6,
  kNodeName = 7,
  kTensor = 8,
  kMetadata = 9
};
enum : uint8_t { kEncoded = 4 };

Status NotAnEvent() {
  return Fail(Code::kMalformed, "Error parsing message with type 'tensorflow.Event'");
}

}  // namespace

Status SummarySink::AddEvent(Bytes event) {
  if (!FitsEvent(event)) return NotAnEvent();
  LoggedValue value;
  WireField field;
  for (Bytes rest = event; ReadField(rest, field);) {
    if (field.number == kWallTime) value.wall_time = std::bit_cast<double>(field.value);
    if (field.number == kStep) value.step = static_cast<int64_t>(field.value);
  }
  for (Bytes rest = event; ReadField(rest, field);) {
    if (field.number != kSummary) continue;
    for (Bytes summary = field.body; !summary.empty();) {
      if (!ReadField(summary, field)) return NotAnEvent();
      if (field.number == 1 && field.type == WireType::kDelimited)
        TW_TRY(ReadValue(field.body, value));
    }
  }
  return {};
}

Status SummarySink::ReadValue(Bytes message, LoggedValue value) {
  WireField field;
  for (Bytes rest = message; !rest.empty();) {
    if (!ReadField(rest, field)) return NotAnEvent();
    if (field.number == kSimpleValue && field.type == WireType::kFixed32) {
      value.plugin = Plugin::kScalars;
      value.number = std::bit_cast<float>(static_cast<uint32_t>(field.value));
    } else if ((field.number == kImage || field.number == kAudio) && !field.body.empty()) {
      value.plugin = field.number == kImage ? Plugin::kImages : Plugin::kAudio;
      value.file = FieldBody(field.body, kEncoded);
    }
  }
  if (value.plugin == Plugin::kUnknown) value.tensor = FieldBody(message, kTensor);
  if (value.plugin == Plugin::kUnknown && value.tensor.empty()) return {};

  Bytes name = FieldBody(message, kTag);
  if (name.empty()) name = FieldBody(message, kNodeName);
  if (!IsUtf8(name)) return NotAnEvent();
  TW_ASSIGN(value.tag, tags_.Intern(AsText(name)));
  plugins_.resize(tags_.size());
  Plugin& known = plugins_[value.tag];
  const std::string_view plugin = AsText(FieldBody(FieldBody(FieldBody(message, kMetadata), 1), 1));
  if (known == Plugin::kUnknown) {
    known = value.plugin != Plugin::kUnknown || plugin.empty() ? value.plugin
            : plugin == "scalars"                              ? Plugin::kScalars
            : plugin == "images"                               ? Plugin::kImages
            : plugin == "audio"                                ? Plugin::kAudio
                                                               : Plugin::kOther;
  }
  if (value.plugin == Plugin::kUnknown) value.plugin = known;
  return AddValue(value);
}

void SummarySink::AppendPlace(const LoggedValue& value, ByteBuffer& entries) const {
  uint8_t step[kMaxVarintSize];
  AppendSingleFieldEntryPlain(AsBytes(std::string_view("run")), Kind::kBytes, AsBytes(run_),
                              entries);
  AppendFeatureEntry("step", Kind::kInt64, {step, WriteVarint(value.step, step)}, entries);
  AppendSingleFieldEntryPlain(AsBytes(std::string_view("tag")), Kind::kBytes,
                              AsBytes(tags_[value.tag]), entries);
}

}  // namespace tensorwire
