// Prints each record as one line of JSON, with names in byte order. docs/formats.md has both forms.

#pragma once

#include "tensorwire/example/payload.h"
#include "tensorwire/example/stored_tensor.h"
#include "tensorwire/json/json_values.h"
#include "tensorwire/structured/key.h"

namespace tensorwire {

struct JsonOptions {
  bool proto_json = false;  // Protobuf's standard mapping, in place of the form for people.
  bool abbreviate = false;
  bool tensors = false;         // Decodes stored tensors, in the form for people.
  std::vector<KeyPart> select;  // Prints only this part of each record.
  std::optional<Payload> payload;
  ParseOptions parse;
};

class JsonLinesPrinter : public PayloadSink {
 public:
  explicit JsonLinesPrinter(const JsonOptions& options = {}, size_t batch_bytes = 256 << 10);

  Status Add(const Record& record) override;
  bool Full() const override { return json_.size() >= batch_bytes_; }
  // Whole lines of UTF-8.
  Buffer Finish() { return json_.out().Finish(); }

 private:
  Status WriteRecord(PaddedBytes record);
  Status WriteOther(PaddedBytes record);
  bool WriteAsTensor(NameId name, bool is_list);
  void WriteProtoJson(const ExampleView& view, bool sequence);
  void WriteFeatures(const ExampleView& view);
  void WriteLists(const ExampleView& view);
  void WriteFeature(const FeatureView& feature);
  void WriteValues(const FeatureView& feature);
  void WriteName(NameId name);

  JsonOptions options_;
  size_t batch_bytes_;
  JsonWriter json_;
  ByteBuffer scratch_;
  std::vector<StoredTensor> tensors_;  // Of the record that is being written.
  std::vector<Buffer> keys_;           // Each name as JSON, with its colon.
};

}  // namespace tensorwire
