// Matrix Market, libsvm and NumPy. The first byte chooses the reader. What is read must make valid
// records, which must come through an export and an import unchanged.

#include "fuzz.h"
#include "tensorwire/matrix/dense_rows.h"
#include "tensorwire/matrix/libsvm.h"
#include "tensorwire/matrix/matrix_market.h"
#include "tensorwire/matrix/scipy_npz.h"
#include "tensorwire/matrix/stacking.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/record/frame.h"

namespace tensorwire::fuzz {
namespace {

using Records = std::vector<Buffer>;

void Append(const Array& frames, Records& records) {
  constexpr size_t kHeaderSize = 12;
  for (size_t i = 0; i < frames.length; ++i)
    records.push_back(
        Buffer::CopyOf(frames.BytesAt(i).subspan(kHeaderSize, frames.SizeOf(i) - kFrameOverhead)));
}

// None if anything fails.
Records RowsOf(Result<MatrixEntries> entries) {
  if (!entries.ok()) return {};
  SparseMatrix matrix(std::move(*entries), {.limits = kLimits});
  Records records;
  for (;;) {
    const Result<Array> frames = matrix.Next();
    if (!frames.ok()) return {};
    if (frames->length == 0) return records;
    Append(*frames, records);
  }
}

// In two pieces, so that a line is cut.
Records FromMatrixMarket(std::string_view text, const Limits& limits = kLimits) {
  MatrixMarketReader reader(limits);
  const bool is_read = reader.Read(text.substr(0, text.size() / 2), false).ok() &&
                       reader.Read(text.substr(text.size() / 2), true).ok();
  return is_read ? RowsOf(reader.Finish()) : Records();
}

Records FromLibsvm(std::string_view text) {
  LibsvmReader survey({}, true, {.limits = kLimits});
  Records records;
  if (!survey.Read(text, true).ok()) return records;
  const Result<Array> frames =
      LibsvmReader(survey.layout(), false, {.limits = kLimits}).Read(text, true);
  if (frames.ok()) Append(*frames, records);
  return records;
}

Records FromNpz(std::string_view input) {
  const std::vector<Buffer> pieces = Pieces(input);
  const auto member = [&](std::string_view name) {
    const size_t at = name == "format"                     ? 0
                      : name == "shape"                    ? 1
                      : name == "data"                     ? 2
                      : name == "indices" || name == "col" ? 3
                                                           : 4;
    return at < pieces.size() ? std::optional(pieces[at]) : std::nullopt;
  };
  return RowsOf(ReadSparseNpz(member, kLimits));
}

Records FromNpy(std::string_view file) {
  const Result<NpyHeader> header = ParseNpyHeader(AsBytes(file), file.size());
  Records records;
  if (!header.ok()) return records;
  const std::vector<NamedArray> arrays = {{"x", *header}};
  if (!DenseRowEncoder::Check(arrays, kLimits).ok()) return records;
  const Result<Array> frames =
      DenseRowEncoder(arrays, kLimits)
          .Encode(header->rows(), std::array{Buffer::CopyOf(AsBytes(file.substr(header->size)))});
  if (frames.ok()) Append(*frames, records);
  return records;
}

// The first file; or nothing if the records do not fit the format.
std::optional<std::string> Exported(const Records& records, MatrixFormat format) {
  PipelineTo<TensorSurvey> survey({}, TensorOptions{.plain_lists = true});
  REQUIRE(Feed(survey, records) == records.size());
  const Result<StackPlan> plan = PlanStack(*survey.operator->(), format, std::nullopt);
  if (!plan.ok()) return std::nullopt;
  Pipeline pipeline({}, Stacker::For(*plan, {}));
  REQUIRE(Feed(pipeline, records) == records.size());
  auto& stacker = static_cast<Stacker&>(pipeline.sink());
  return std::string(AsText(stacker.Files()[0].head.bytes()))
      .append(AsText(stacker.TakeBodies()[0].bytes()));
}

}  // namespace

void Fuzz(std::string_view input) {
  if (input.empty()) return;
  const int reader = input[0] & 3;
  input.remove_prefix(1);
  const Records records = reader == 0   ? FromMatrixMarket(input)
                          : reader == 1 ? FromLibsvm(input)
                          : reader == 2 ? FromNpz(input)
                                        : FromNpy(input);
  if (records.empty()) return;
  const MatrixFormat format = reader == 3 ? MatrixFormat::kNpy : MatrixFormat::kMatrixMarket;
  const std::optional<std::string> file = Exported(records, format);
  REQUIRE(file || reader == 3);
  if (!file) return;
  const Records again = reader == 3 ? FromNpy(*file) : FromMatrixMarket(*file, {});
  REQUIRE(again.size() == records.size());
  REQUIRE(Exported(again, format) == file);
}

}  // namespace tensorwire::fuzz
