// Records as dicts.

#include "decoders.h"

namespace tensorwire::py {
namespace {

// A dict has one value for each name.
Status RefuseDoubleNames(const ExampleParser& parser) {
  for (const FeatureListView& list : parser.view().lists) {
    for (const FeatureView& feature : parser.view().features) {
      if (feature.name != list.name) continue;
      const std::string& name = parser.names()[list.name];
      return Fail(Code::kMismatch, Quoted(name),
                  " is both a feature and a feature list; read it "
                  "with records() and decode_sequence_example()")
          .WithFeature(name);
    }
  }
  return {};
}

void SetItem(nb::handle dict, nb::handle key, const nb::object& value) {
  if (PyDict_SetItem(dict.ptr(), key.ptr(), value.ptr()) != 0) throw nb::python_error();
}

}  // namespace

nb::object ToValue(const ShapedValue& value) {
  const auto at = [&](size_t i) {
    return value.sparse.empty() ? ToRecordValue(value.dense[i]) : ToValue(value.sparse[i]);
  };
  if (!value.is_list) return at(0);
  nb::list all;
  for (size_t i = 0; i < value.count(); ++i) all.append(at(i));
  return all;
}

RecordDecoder::RecordDecoder(const Decoding& decoding, BatchSize size)
    : decoding_(decoding), size_(size), tape_(true, size) {
  if (decoding.specs) specs_.emplace(*decoding.specs, decoding.shapes.limits);
}

Parsing RecordDecoder::Prepare(ParseOptions& options) const {
  return specs_ ? specs_->Prepare(options) : Parsing::kExamples;
}

Status RecordDecoder::Add(const Record& record, Payload payload) {
  if (specs_) {
    specs_->Attach(parser());
    TW_TRY(specs_->Add(record, payload));
    ParsedBatch parsed = specs_->Finish(false);
    TW_TRY(std::move(parsed.fault));
    decoded_.parsed.push_back(std::move(parsed));
    bytes_ += record.payload.size();
    return {};
  }
  TW_TRY(RefuseDoubleNames(parser()));
  if (decoding_.shapes.IsNeeded()) {
    TW_ASSIGN(std::vector<ShapedValue> values, ShapedValuesOf(parser(), decoding_.shapes));
    for (const ShapedValue& value : values) {
      for (size_t i = 0; i < value.count(); ++i) bytes_ += value.ValuesAt(i).values.values.size();
    }
    decoded_.shaped.push_back(std::move(values));
  }
  tape_.Attach(parser());
  return tape_.Add(record, payload);
}

DecodedRecords RecordDecoder::Finish() {
  tape_.Attach(parser());
  decoded_.tape = tape_.Finish();
  bytes_ = 0;
  return std::exchange(decoded_, {});
}

void RecordConverter::Begin(const Tape& tape) {
  for (size_t i = 0; i < tape.new_names.length; ++i) {
    PyObject* name = ToText(AsText(tape.new_names.BytesAt(i))).release().ptr();
    PyUnicode_InternInPlace(&name);
    names_.push_back(nb::steal(name));
  }
  tape_ = &tape;
  word_ = tape.words.values.as<uint32_t>().data();
  std::ranges::fill(next_, 0);
}

nb::object RecordConverter::ReadFeature() {
  const auto kind = static_cast<Kind>(*word_++);
  const size_t count = *word_++;
  const size_t begin = (next_[static_cast<int>(kind)] += count) - count;
  if (kind == Kind::kNone) return nb::none();
  if (kind == Kind::kBytes) return ToBytesList(tape_->strings, begin, count);
  return CopyToNumpy(kind == Kind::kFloat ? tape_->floats : tape_->int64s, begin, count);
}

void RecordConverter::ReadRecord(nb::handle features, nb::handle feature_lists) {
  for (uint32_t left = *word_++; left > 0; --left) {
    const nb::handle name = names_[*word_++];
    SetItem(features, name, ReadFeature());
  }
  for (uint32_t left = *word_++; left > 0; --left) {
    const nb::handle name = names_[*word_++];
    auto steps = nb::borrow<nb::list>(Classes::Get().feature_list());
    for (uint32_t step = *word_++; step > 0; --step) steps.append(ReadFeature());
    SetItem(feature_lists, name, steps);
  }
}

void RecordConverter::Append(DecodedRecords decoded, nb::list& records) {
  Begin(decoded.tape);
  for (ParsedBatch& one : decoded.parsed) {
    ParsedObjects parsed = ToObjects(std::move(one), ParsedAs::kRecord);
    parsed.features.update(parsed.feature_lists);
    records.append(parsed.features);
  }
  const uint32_t* const end = word_ + decoded.tape.words.length;
  for (size_t row = 0; word_ != end; ++row) {
    const nb::dict record;
    ReadRecord(record, record);
    records.append(record);
    if (decoded.shaped.empty()) continue;
    for (const ShapedValue& value : decoded.shaped[row]) {
      const nb::object name = ToText(value.name);
      for (const NameId part : value.features) {
        if (!name.equal(names_[part])) record.attr("pop")(names_[part], nb::none());
      }
      SetItem(record, name, ToValue(value));
    }
  }
}

std::pair<nb::dict, nb::dict> RecordConverter::Apart(const Tape& tape) {
  std::pair<nb::dict, nb::dict> record;
  Begin(tape);
  ReadRecord(record.first, record.second);
  return record;
}

}  // namespace tensorwire::py
