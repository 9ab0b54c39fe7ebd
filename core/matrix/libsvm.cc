#include "tensorwire/matrix/libsvm.h"

#include "tensorwire/query/number.h"

namespace tensorwire {

LibsvmReader::LibsvmReader(const LibsvmLayout& layout, bool only_surveys,
                           const MatrixOptions& options)
    : layout_(layout),
      only_surveys_(only_surveys),
      lines_(options.limits),
      encoder_(DType::kFloat64, layout.width, options) {}

Result<Array> LibsvmReader::Read(std::string_view piece, bool is_last) {
  TW_TRY(lines_.Read(piece, is_last, [&](std::string_view line) { return ReadLine(line); }));
  Array others = Array::Struct(encoder_.rows());
  others.AddField("label", label_lists_.Finish(labels_.Finish(
                               layout_.has_float_labels ? DType::kFloat32 : DType::kInt64)));
  others.AddField("qid", qid_lists_.Finish(qids_.Finish(DType::kInt64)));
  return encoder_.Finish(std::move(others));
}

Status LibsvmReader::ReadLine(std::string_view line) {
  Words words(Before(line, '#'));
  if (!words.HasNext()) return {};
  // Where a row may have several labels, it may also have none.
  const bool has_labels = Words(words).Next().find(':') == std::string::npos;
  TW_TRY(ReadLabels(has_labels ? words.Next() : ""));
  std::optional<int64_t> qid;
  if (Words(words).Next().starts_with("qid:")) {
    const std::string_view word = words.Next();
    if (!ParseWord(word.substr(4), qid.emplace())) return NotA(word, "qid: with an integer");
    layout_.has_qid = true;
  }
  row_.Clear();
  while (words.HasNext()) TW_TRY(ReadEntry(words));
  if (only_surveys_) return {};
  qid ? qid_lists_.Add(1) : qid_lists_.AddNulls(1);
  if (qid) qids_.bytes().Push(*qid);
  return encoder_.Add(row_);
}

Status LibsvmReader::ReadLabels(std::string_view word) {
  size_t count = 0;
  for (size_t at = 0, end = 0; end < word.size(); at = end + 1, ++count) {
    end = std::min(word.find(',', at), word.size());
    const std::optional<Number> label = ParseNumber(word.substr(at, end - at));
    if (!label) return NotA(word, "a label, which is a number or several with commas between");
    if (only_surveys_) {
      layout_.has_float_labels |= !label->is_integer();
    } else if (layout_.has_float_labels) {
      TW_TRY(encoder_.rounder().Append(label->wide, "label", "", labels_.bytes()));
    } else if (label->is_integer()) {
      labels_.bytes().Push(label->floor);
    } else {
      return Fail(Code::kMismatch, "the file has changed since it was first read");
    }
  }
  if (!only_surveys_) label_lists_.Add(count);
  return {};
}

[[gnu::always_inline]] inline Status LibsvmReader::ReadEntry(Words& words) {
  Words before = words;
  int64_t index = 0;
  double value = 0;
  // Parsing the values is most of the work, so the first pass leaves that to the second.
  if (!words.TakeKey(index) || index < 0 || index == INT64_MAX ||
      (only_surveys_ ? words.Next().empty() : !words.Take(value)))
    return NotA(before.Next(), "an index and a number, as in 3:0.5");
  if (index >= layout_.width) {
    if (layout_.is_width_given || !only_surveys_)
      return Fail(Code::kMismatch, "the index ", index, " is outside the width of ", layout_.width,
                  "; indices are kept as written");
    layout_.width = index + 1;
  }
  if (only_surveys_) return {};
  row_.columns.push_back(index);
  row_.values.Push(value);
  return {};
}

}  // namespace tensorwire
