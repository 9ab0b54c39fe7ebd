// Records to a matrix or to arrays. A survey (table/tensor_survey.h) comes first.
// Headers need totals, so a Stacker gives the body of each file as it goes, and the heads at the
// end.

#pragma once

#include <memory>

#include "tensorwire/table/tensor_survey.h"

namespace tensorwire {

enum class MatrixFormat : uint8_t { kNpz, kNpy, kMatrixMarket, kLibsvm };

struct StackPlan {
  void Transfer(Archive& archive) { archive(format, is_sparse, columns, left_out); }

  MatrixFormat format = MatrixFormat::kNpz;
  bool is_sparse = false;  // Then there is one column.
  std::vector<TensorColumn> columns;
  std::vector<std::string> left_out;  // What the format has no place for, unless names were given.
};

// Chooses the tensors that `wanted` names, by their own names or those of their features. Without
// it, that is the one sparse tensor or, if there is none, all.
Result<StackPlan> PlanStack(const TensorSurvey& survey, MatrixFormat format,
                            const std::optional<std::vector<std::string>>& wanted);

// The options of the survey for that. To the formats of arrays, a feature that is named is one.
TensorOptions StackSurveyOptions(TensorOptions options, MatrixFormat format,
                                 const std::optional<std::vector<std::string>>& wanted);

// A file, or a member of a ZIP file: the head, and then all of the body of its number.
struct StackedFile {
  std::string name;
  Buffer head;
};

class Stacker : public Sink {
 public:
  static std::unique_ptr<Stacker> For(const StackPlan& plan, TensorOptions options);

  bool Full() const override;
  // What each body has gained since the last call.
  std::vector<Buffer> TakeBodies();
  // After the last record. There may be more files than bodies.
  virtual std::vector<StackedFile> Files() const = 0;

 protected:
  Stacker(StackPlan plan, TensorOptions options, size_t bodies)
      : plan_(std::move(plan)), options_(std::move(options)), bodies_(bodies) {}

  StackPlan plan_;
  TensorOptions options_;
  std::vector<ByteBuffer> bodies_;
  int64_t rows_ = 0;
};

}  // namespace tensorwire
