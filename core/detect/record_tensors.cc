#include "tensorwire/detect/record_tensors.h"

#include "tensorwire/detect/raw_array.h"
#include "tensorwire/detect/sibling_features.h"

namespace tensorwire {

Result<std::vector<StoredTensor>> TensorsOf(const ExampleParser& parser,
                                            std::span<const DeclaredTensor> declared,
                                            const Limits& limits) {
  const ExampleView& view = parser.view();
  TW_ASSIGN(std::vector<StoredTensor> found,
            FindStoredTensors(view, parser.names(), limits, declared));
  FindRawArrays(view, parser.whole_view(), parser.names(), found);
  TW_TRY(ApplyDeclared(declared, view, parser.names(), limits, found));
  return found;
}

bool NameSuggestsTensor(std::string_view name) {
  return MarksSparseValues(name) || name.ends_with("/shape") || name.ends_with("dtype");
}

Status CheckFits(const StoredTensor& stored) {
  if (stored.misfit == Misfit::kNone) return {};
  return Fail(Code::kMismatch, "feature ", Quoted(stored.name),
              stored.misfit == Misfit::kDeclared ? " " : " is an invalid tensor: ", stored.invalid)
      .WithFeature(stored.name);
}

Status CheckUsable(const StoredTensor& stored) {
  TW_TRY(CheckFits(stored));
  const char* const problem =
      stored.count() == 0                 ? nullptr
      : stored.dtype() == DType::kVariant ? " holds variants, which cannot be exported"
      : stored.dtype_guessed && Info(stored.dtype()).size > 1
          ? " is bare elements whose dtype nothing states; give it with --raw"
          : nullptr;
  if (problem == nullptr) return {};
  return Fail(Code::kMismatch, "feature ", Quoted(stored.name), problem).WithFeature(stored.name);
}

}  // namespace tensorwire
