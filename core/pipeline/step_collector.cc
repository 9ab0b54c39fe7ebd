#include "tensorwire/pipeline/step_collector.h"

#include <algorithm>
#include <utility>

#include "tensorwire/base/budget.h"
#include "tensorwire/base/sort.h"
#include "tensorwire/example/entries.h"
#include "tensorwire/query/values.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {
namespace {

constexpr std::string_view kStepNumber = "step";

// Takes the data of its first values off a feature, which must have so many.
Bytes TakeValues(FeatureView& feature, uint64_t count) {
  const uint8_t* const begin = feature.data.data();
  const uint8_t* const end = begin + feature.data.size();
  const uint8_t* at = begin;
  if (feature.kind == Kind::kFloat) at += count * sizeof(float);
  for (uint64_t number = 0; feature.kind != Kind::kFloat && count > 0; --count) {
    const bool is_string = feature.kind == Kind::kBytes;
    ReadVarint(is_string ? ++at : at, end, number);
    if (is_string) at += number;
  }
  feature.data = PaddedBytes::Trust(at, end - at);
  return {begin, at};
}

// Nothing is divisible by what is not a size, so that shows as a misfit.
uint64_t TimesSize(uint64_t product, int64_t size) {
  return size <= 0 || size > INT32_MAX || product > INT32_MAX ? UINT64_MAX : product * size;
}

}  // namespace

bool StepCollector::IsNamed(std::string_view name) const {
  return std::ranges::any_of(options_.names, [&](const std::string& own) {
    return name.starts_with(own) && (name.size() == own.size() || name[own.size()] == '/');
  });
}

void StepCollector::FindParts(const ExampleView& view) {
  const NameTable& names = parser().names();
  std::vector<Part> all = {{kStepNumber, Part::Role::kNumber}};
  bool has_named = false;
  for (const FeatureView& feature : view.features) {
    Part& part = all.emplace_back(Part{.name = names[feature.name], .feature = feature});
    if (feature.kind != Kind::kNone && IsNamed(part.name)) part.role = Part::Role::kValues;
    has_named |= part.role == Part::Role::kValues;
  }
  for (const FeatureListView& list : view.lists) has_named |= IsNamed(names[list.name]);
  const bool takes_all_lists = !has_named && IsNamed("steps");
  for (const FeatureListView& list : view.lists) {
    const std::string& name = names[list.name];
    const bool is_taken = takes_all_lists || IsNamed(name);
    all.push_back({name, is_taken ? Part::Role::kSteps : Part::Role::kRepeated, !is_taken,
                   FeatureView{.wire_size = list.wire_size}, view.StepsOf(list)});
  }
  parts_.clear();
  for (const uint32_t i :
       SortedOrder(all.size(), [&](uint32_t a, uint32_t b) { return all[a].name < all[b].name; }))
    parts_.push_back(all[i]);
  for (Part& part : parts_) {
    if (part.role == Part::Role::kValues) ApplyShape(part);
  }
}

void StepCollector::ApplyShape(Part& part) {
  const std::string shape_name = StrCat(part.name, "/shape");
  const auto shape = std::ranges::lower_bound(parts_, shape_name, {}, &Part::name);
  if (shape != parts_.end() && shape->name == shape_name && shape->feature.kind == Kind::kInt64 &&
      shape->feature.count > 1) {
    ValueCursor sizes({&shape->feature, 1});
    const int64_t steps = sizes.Next().integer;
    uint64_t each = 1;
    while (sizes.left() > 0) each = TimesSize(each, sizes.Next().integer);
    // Otherwise it is something else of that name.
    if (part.feature.count % each == 0 && std::cmp_equal(part.feature.count / each, steps)) {
      part.values_a_step = each;
      shape->role = Part::Role::kRepeated;
      TakeValues(shape->feature, 1);  // Each step has the shape without its first size.
      return;
    }
  }
  const auto declared =
      std::ranges::lower_bound(options_.declared, part.name, {}, &DeclaredTensor::name);
  if (declared == options_.declared.end() || declared->name != part.name) return;
  // In a raw encoding each string is a whole step.
  if (declared->encoding != DeclaredTensor::Encoding::kValues && part.feature.kind == Kind::kBytes)
    return;
  for (size_t i = 1; i < declared->shape.size(); ++i)
    part.values_a_step = TimesSize(part.values_a_step, declared->shape[i]);
}

Result<uint64_t> StepCollector::CountSteps() const {
  const Part* first = nullptr;
  const Part* last_feature = nullptr;
  uint64_t count = 0;
  for (const Part& part : parts_) {
    const auto misfit = [&](const std::string& cause) {
      return Fail(Code::kMismatch, cause).WithFeature(std::string(part.name));
    };
    if (!part.is_list && last_feature != nullptr && last_feature->name == part.name)
      return misfit(StrCat("a step would have two features named ", Quoted(part.name),
                           "; rename one in an earlier conversion"));
    if (!part.is_list) last_feature = &part;
    if (part.role != Part::Role::kValues && part.role != Part::Role::kSteps) continue;
    const bool has_values = part.role == Part::Role::kValues;
    if (has_values && part.name.ends_with("/ragged_flat_values"))
      return misfit(
          StrCat(Quoted(part.name),
                 " holds lists of lists, which cannot be exploded; name the other features"));
    if (has_values && part.feature.count % part.values_a_step != 0)
      return misfit(StrCat(Quoted(part.name), " has ", part.feature.count,
                           " values, which are not whole steps of its shape"));
    const uint64_t own = has_values ? part.feature.count / part.values_a_step : part.steps.size();
    if (first != nullptr && own != count) {
      return misfit(StrCat(Quoted(part.name), " has ", own, " steps, but ", Quoted(first->name),
                           " has ", count,
                           has_values ? "; if a step has several values, give their shape, as in "
                                        "--raw 'NAME=float32[-1,7]'"
                                      : "; name only the lists that belong together"));
    }
    if (first == nullptr) first = &part;
    count = own;
  }
  return count;
}

Status StepCollector::Add(const Record& record, Payload /*payload*/) {
  FindParts(parser().view());
  TW_ASSIGN(const uint64_t count, CountSteps());
  uint64_t repeated = kFrameOverhead;
  for (const Part& part : parts_)
    repeated += part.role == Part::Role::kRepeated ? part.feature.wire_size : part.name.size();
  // The limit is in elements, of which the largest have eight bytes.
  TW_TRY(Budget(options_.limits).Spend("repeating the rest in each step", count, repeated / 8));
  TW_TRY(CheckArraySize(
      frames_.size() + record.payload.size() + count * (repeated + 16 * parts_.size()), 1));
  stepless_ += count == 0 ? 1 : 0;
  for (uint64_t step = 0; step < count; ++step) AddStep(step);
  return {};
}

void StepCollector::AddStep(uint64_t step) {
  features_.Clear();
  lists_.Clear();
  for (Part& part : parts_) {
    scratch_.Clear();
    if (part.is_list) {
      for (const FeatureView& one : part.steps) AppendStep(one.kind, one.data, scratch_);
      AppendListEntry(part.name, scratch_.bytes(), lists_);
    } else if (part.role == Part::Role::kNumber) {
      AppendVarint(step, scratch_);
      AppendFeatureEntry(part.name, Kind::kInt64, scratch_.bytes(), features_);
    } else {
      const FeatureView& own = part.role == Part::Role::kSteps ? part.steps[step] : part.feature;
      const bool is_cut = part.role == Part::Role::kValues;
      AppendFeatureEntry(part.name, own.kind,
                         is_cut ? TakeValues(part.feature, part.values_a_step) : Bytes(own.data),
                         features_);
    }
  }
  const size_t begin = frames_.size();
  frames_.Extend(kHeaderSize);
  Copy(features_.bytes(), AddField(1, features_.size(), frames_));
  if (!lists_.empty()) Copy(lists_.bytes(), AddField(2, lists_.size(), frames_));
  frames_.Extend(kFrameOverhead - kHeaderSize);
  SealFrame(frames_.data() + begin, frames_.size() - begin - kFrameOverhead);
  sizes_.Add(frames_.size() - begin);
}

Steps StepCollector::Finish() {
  return {Array::Binary(sizes_.FinishOffsets(), frames_.Finish()), std::exchange(stepless_, 0)};
}

}  // namespace tensorwire
