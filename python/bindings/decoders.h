// The sinks that make records and batches for Python. They work without the GIL, on any thread, and
// what they give is then turned into Python's objects with it.

#pragma once

#include "arrays.h"
#include "tensorwire/example/example_tape.h"
#include "tensorwire/spec/shaped_values.h"
#include "tensorwire/spec/spec_parser.h"

namespace tensorwire::py {

// How records are decoded. With specs, only the limits of the rest count.
struct Decoding {
  ShapeOptions shapes;
  std::optional<std::vector<std::string>> features;
  std::optional<Specs> specs;
};

// Throws unless they pass CheckSpecs.
std::optional<Specs> SpecsAt(const nb::dict& options);

// Each is a dict. Only padded feature lists have lengths.
struct ParsedObjects {
  nb::dict features;
  nb::dict feature_lists;
  nb::dict lengths;
};
enum class ParsedAs : uint8_t { kBatch, kSingle, kRecord };
ParsedObjects ToObjects(ParsedBatch batch, ParsedAs form);

nb::object ToValue(const ShapedValue& value);

struct DecodedRecords {
  Tape tape;
  std::vector<std::vector<ShapedValue>> shaped;  // For each record, if any is looked for.
  std::vector<ParsedBatch> parsed;               // For each record, in place of the others.
};

class RecordDecoder : public Sink {
 public:
  // The decoding must outlive it, and what it gives.
  RecordDecoder(const Decoding& decoding, BatchSize size);

  Parsing Prepare(ParseOptions& options) const override;
  Status Add(const Record& record, Payload payload) override;
  bool Full() const override {
    return tape_.Full() || decoded_.parsed.size() >= size_.rows || bytes_ >= size_.bytes;
  }
  DecodedRecords Finish();

 private:
  const Decoding& decoding_;
  BatchSize size_;
  std::optional<SpecParser> specs_;
  TapeDecoder tape_;
  DecodedRecords decoded_;
  size_t bytes_ = 0;  // Of what is not on the tape.
};

// It keeps the names from tape to tape, so it must get all that one decoder gives, in order.
class RecordConverter {
 public:
  // Adds a dict for each record.
  void Append(DecodedRecords decoded, nb::list& records);
  // Of a tape with one record: its features, and its feature lists.
  std::pair<nb::dict, nb::dict> Apart(const Tape& tape);

 private:
  void Begin(const Tape& tape);
  void ReadRecord(nb::handle features, nb::handle feature_lists);
  nb::object ReadFeature();

  std::vector<nb::object> names_;
  const Tape* tape_ = nullptr;
  const uint32_t* word_ = nullptr;
  size_t next_[4] = {};  // By Kind: where its next values are.
};

struct DecodedBatch {
  Batch columns;
  std::vector<ShapedColumn> shaped;
  std::vector<std::string> replaced;  // The features that `shaped` is made of.
  std::optional<ParsedBatch> parsed;  // In place of the others.
};

class BatchDecoder : public Sink {
 public:
  // Both must outlive it. `rows` may change between batches.
  BatchDecoder(const Decoding& decoding, const size_t& rows);

  Parsing Prepare(ParseOptions& options) const override;
  Status Add(const Record& record, Payload payload) override;
  bool Full() const override { return added_ >= rows_; }
  DecodedBatch Finish();

 private:
  const Decoding& decoding_;
  const size_t& rows_;
  size_t added_ = 0;
  std::optional<SpecParser> specs_;
  ColumnBuilder columns_{{SIZE_MAX, SIZE_MAX}};
  ShapedColumnBuilder shaped_;
  std::vector<uint8_t> is_replaced_;  // By NameId.
};

// The number of rows, the columns, the lengths of padded feature lists, and the names of the
// columns whose kind no record has shown. Their values are None.
nb::tuple ToObjects(DecodedBatch batch);

}  // namespace tensorwire::py
