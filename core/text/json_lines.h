// Prints each record as one line of JSON, with names in byte order. docs/formats.md has both forms.

#pragma once

#include "tensorwire/detect/field_readings.h"
#include "tensorwire/detect/record_tensors.h"
#include "tensorwire/example/name_order.h"
#include "tensorwire/example/sink.h"
#include "tensorwire/structured/key.h"
#include "tensorwire/text/message_printer.h"

namespace tensorwire {

struct JsonOptions {
  bool proto_json = false;  // Protobuf's standard mapping, in place of the form for people.
  bool abbreviate = false;
  bool tensors = false;         // Decodes stored tensors, in the form for people.
  std::vector<KeyPart> select;  // Prints only this part of each record.
  Limits limits;
  std::vector<DeclaredTensor> declared;  // With `tensors`, in the byte order of their names.
  std::vector<MessageType> message;      // If any, records that are not Examples are the first.
  std::vector<std::string>
      texts;  // Features that are known to be text, even with control characters.
};

class JsonLinesPrinter : public Sink {
 public:
  explicit JsonLinesPrinter(JsonOptions options = {}, size_t batch_bytes = 256 << 10);

  Parsing Prepare(ParseOptions& /*options*/) const override { return Parsing::kDetected; }
  bool NeedsFeatures() const override {
    return parser().selected_count() || !options_.select.empty();
  }
  void BeginFile() override { readings_ = FieldReadings(options_.limits); }
  void Preview(Bytes message) override { readings_.Learn(message); }
  Status Add(const Record& record, Payload payload) override;
  bool Full() const override { return json_.size() >= batch_bytes_; }
  // Whole lines of UTF-8.
  Buffer Finish() { return json_.out().Finish(); }

 private:
  Status WriteExample(Payload payload);
  Status FindTensors();
  // Returns whether the key begins with the name of one of the record's tensors.
  Result<bool> WriteSliceOfTensor();
  Status WriteOther(PaddedBytes record, Payload payload);
  bool WriteAsTensor(NameId name, bool is_list);
  void WriteProtoJson(const ExampleView& view, bool sequence);
  void WriteFeatures(const ExampleView& view);
  void WriteLists(const ExampleView& view);
  void WriteFeature(const FeatureView& feature);
  void WriteSingle(const FeatureView& feature);
  void WriteValues(const FeatureView& feature);
  void WriteName(NameId name);
  void MakeKeys();

  JsonOptions options_;
  size_t batch_bytes_;
  JsonWriter json_;
  FieldReadings readings_;
  NameOrder order_;
  ByteBuffer scratch_;
  std::vector<StoredTensor> tensors_;  // Of the record that is being written.
  NameTable texts_;
  std::vector<uint8_t> is_text_;  // By the parser's names.
  bool is_in_text_ = false;       // Of the name that was written last.
  std::vector<Buffer> keys_;      // Each name as JSON, with its colon.
};

}  // namespace tensorwire
