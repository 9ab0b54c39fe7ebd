#include "tensorwire/row/row_checker.h"

#include "tensorwire/base/simd.h"

namespace tensorwire {
namespace {

template <typename... Pieces>
[[gnu::cold, gnu::noinline]] Status Misfit(const RowField& field, const Pieces&... problem) {
  return Fail(Code::kMismatch, "Field ", field.name, " ", problem...).WithFeature(field.name);
}

}  // namespace

RowChecker::RowChecker(RowSchema schema) : schema_(std::move(schema)) {
  for (const RowField& field : schema_) {
    const bool is_narrow = field.type == RowType::kInteger || field.type == RowType::kBoolean;
    fitting_.push_back(is_narrow || field.is_feature_list() ? Kind::kNone : field.kind());
    has_required_field_ |= !field.nullable;
  }
}

void RowChecker::Select(ParseOptions& options) const {
  options.features.emplace();
  for (const RowField& field : schema_) options.features->push_back(field.name);
}

ParseOptions RowChecker::Selecting(const Limits& limits) const {
  ParseOptions options = {.limits = limits};
  Select(options);
  return options;
}

Status RowChecker::Check(const ExampleView& view) {
  for (const FeatureView& feature : view.features) {
    // A string's tag and size are before it.
    const bool plainly_fits = feature.kind == fitting_[feature.name] && feature.count == 1 &&
                              (feature.kind != Kind::kBytes ||
                               simd::IsShortAscii(feature.data.Part(2, feature.data.size() - 2)));
    if (!plainly_fits && feature.kind != Kind::kNone)
      TW_TRY(Check(schema_[feature.name], feature, false));
  }
  for (const FeatureListView& list : view.lists) {
    for (const FeatureView& step : view.StepsOf(list))
      TW_TRY(Check(schema_[list.name], step, true));
  }
  return has_required_field_ ? CheckPresence(view) : Status();
}

Status RowChecker::CheckPresence(const ExampleView& view) {
  present_.assign(schema_.size(), 0);
  for (const FeatureView& feature : view.features)
    present_[feature.name] = feature.kind != Kind::kNone ? 1 : 0;
  for (const FeatureListView& list : view.lists)
    present_[list.name] |= schema_[list.name].is_feature_list() ? 1 : 0;
  for (size_t i = 0; i < schema_.size(); ++i) {
    if (present_[i] == 0 && !schema_[i].nullable)
      return Misfit(schema_[i], "does not allow null values");
  }
  return {};
}

[[gnu::noinline]] Status RowChecker::Check(const RowField& field, const FeatureView& feature,
                                           bool is_step) {
  if (is_step != field.is_feature_list()) {
    return Misfit(field, is_step ? "is a feature list, which takes an array of arrays"
                                 : "is not a feature list");
  }
  if (feature.kind != field.kind() && feature.kind != Kind::kNone) {
    return Misfit(field, "must be of kind ", KindName(field.kind()), ", not ",
                  KindName(feature.kind));
  }
  if (field.is_scalar() && feature.count != 1)
    return Misfit(field, "must have one value, not ", feature.count);

  if (field.type == RowType::kString) {
    bool is_text = true;
    ForEachString(feature, [&](Bytes value) { is_text = is_text && IsUtf8(value); });
    if (!is_text) return Misfit(field, "is not UTF-8; read it as binary");
  } else if (field.type == RowType::kInteger || field.type == RowType::kBoolean) {
    const bool is_boolean = field.type == RowType::kBoolean;
    scratch_.Clear();
    AppendInt64s(feature, scratch_);
    for (const int64_t value : scratch_.as<int64_t>()) {
      if (value == (is_boolean ? value & 1 : static_cast<int32_t>(value))) continue;
      return Misfit(field, "has ", value, ", which is out of range for ",
                    is_boolean ? "a boolean" : "an integer");
    }
  }
  return {};
}

}  // namespace tensorwire
