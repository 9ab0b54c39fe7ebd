#include "tensorwire/stats/profile.h"

#include <cfloat>

namespace tensorwire {
namespace {

template <typename T>
void MergeInto(std::unique_ptr<T>& own, const std::unique_ptr<T>& other) {
  if (other && !own) own = std::make_unique<T>();
  if (other) own->Merge(*other);
}

// Calls `merge(own, other)` for each of `others` and the item with its key, which is new if there
// is none.
template <typename Items, typename Others, typename Key, typename Merge>
void MergeByKey(Items& items, Others& others, Key key_of, Merge merge) {
  NameTable positions;
  for (const auto& item : items) static_cast<void>(positions.Intern(key_of(item)));
  for (auto& other : others) {
    const NameId position = *positions.Intern(key_of(other));
    const bool is_new = position == items.size();
    merge(is_new ? items.emplace_back() : items[position], other, is_new);
  }
}

void MergeShapes(std::vector<Extremes>& shape, const std::vector<Extremes>& other) {
  shape.resize(std::max(shape.size(), other.size()));
  for (size_t d = 0; d < other.size(); ++d) shape[d].Merge(other[d]);
}

}  // namespace

void KindProfile::Merge(const KindProfile& other) {
  lists += other.lists;
  values += other.values;
  nan += other.nan;
  infinite += other.infinite;
  zeros += other.zeros;
  range.Merge(other.range);
  distribution.Merge(other.distribution);
  records.Merge(other.records);
}

void ImageProfile::Merge(const ImageProfile& other) {
  records.Merge(other.records);
  for (size_t i = 0; i < kImageFormats; ++i) formats[i] += other.formats[i];
  width.Merge(other.width);
  height.Merge(other.height);
}

void SparseProfile::Add(const SparseTensor& sparse, const Place& place) {
  shape.resize(std::max(shape.size(), sparse.rank()));
  double size = 1;
  for (size_t d = 0; d < sparse.rank(); ++d) {
    shape[d].Add(sparse.dense_shape.int64s()[d], place);
    size = std::min<double>(size * static_cast<double>(sparse.dense_shape.int64s()[d]), FLT_MAX);
  }
  size < 0x1p53 ? cells.Add(static_cast<int64_t>(size)) : cells.Add(static_cast<float>(size));
  entries.Add(static_cast<int64_t>(sparse.entries()), place);
  total_entries += sparse.entries();
}

void SparseProfile::Merge(const SparseProfile& other) {
  records.Merge(other.records);
  invalid += other.invalid;
  shape_inferred |= other.shape_inferred;
  MergeShapes(shape, other.shape);
  entries.Merge(other.entries);
  total_entries += other.total_entries;
  cells.Merge(other.cells);
}

Kind TensorProfile::kind() const {
  const Family family = Info(dtype).family;
  return family <= Family::kBool    ? Kind::kInt64
         : family <= Family::kFloat ? Kind::kFloat
                                    : Kind::kNone;
}

void TensorProfile::Merge(const TensorProfile& other) {
  records.Merge(other.records);
  count += other.count;
  MergeShapes(shape, other.shape);
  elements.Merge(other.elements);
  is_own_values |= other.is_own_values;
  overflows |= other.overflows;
}

TensorProfile& FeatureProfile::TensorsOf(DType dtype) {
  for (TensorProfile& own : tensors) {
    if (own.dtype == dtype) return own;
  }
  TensorProfile& own = tensors.emplace_back();
  own.dtype = dtype;
  own.elements.distribution = Distribution(own.kind());
  return own;
}

const TensorProfile* FeatureProfile::usual_tensors() const {
  const TensorProfile* usual = nullptr;
  for (const TensorProfile& own : tensors) {
    if (usual == nullptr || own.records.count > usual->records.count) usual = &own;
  }
  return usual;
}

Kind FeatureProfile::kind() const {
  Kind commonest = Kind::kNone;
  for (const Kind one : kKinds) {
    if (of(one) != nullptr && (commonest == Kind::kNone || of(one)->lists > of(commonest)->lists))
      commonest = one;
  }
  return commonest;
}

LengthTally* FeatureProfile::TallyOfLength(uint32_t wanted) {
  const auto at = std::partition_point(lengths.begin(), lengths.end(),
                                       [&](const LengthTally& one) { return one.length < wanted; });
  if (at != lengths.end() && at->length == wanted) return &*at;
  lengths_vary |= lengths.size() == kMostLengths;
  if (!lengths_vary) return &*lengths.insert(at, {wanted});
  lengths.clear();
  return nullptr;
}

void FeatureProfile::Merge(const FeatureProfile& other) {
  name = other.name;
  is_list = other.is_list;
  present += other.present;
  kindless += other.kindless;
  empty += other.empty;
  length.Merge(other.length);
  steps.Merge(other.steps);
  for (int i = 0; i < 3; ++i) {
    if (other.kinds[i] && !kinds[i])
      kinds[i].reset(new KindProfile{.distribution = Distribution(kKinds[i])});
    MergeInto(kinds[i], other.kinds[i]);
  }
  MergeInto(images, other.images);
  MergeInto(sparse, other.sparse);
  for (const TensorProfile& one : other.tensors) TensorsOf(one.dtype).Merge(one);
  lengths_vary |= other.lengths_vary;
  if (lengths_vary) lengths.clear();
  for (const LengthTally& one : other.lengths) {
    LengthTally* own = TallyOfLength(one.length);
    if (own == nullptr) break;
    own->lists += one.lists;
    own->records.Merge(one.records);
  }
  not_images.Merge(other.not_images);
  has_web_page |= other.has_web_page;
  not_sparse.Merge(other.not_sparse);
}

void GroupProfile::Merge(const GroupProfile& other) {
  records += other.records;
  MergeByKey(
      features, other.features,
      [](const FeatureProfile& one) { return StrCat(one.is_list, one.name); },
      [](FeatureProfile& own, const FeatureProfile& one, bool /*is_new*/) { own.Merge(one); });
}

Status Profile::Merge(Profile later, const Limits& limits) {
  MergeByKey(
      groups, later.groups, [](const GroupProfile& one) { return one.key; },
      [](GroupProfile& own, GroupProfile& one, bool is_new) {
        is_new ? void(own = std::move(one)) : own.Merge(one);
      });
  MergeByKey(
      faults, later.faults, [](const FaultTally& one) { return one.fault.Key(); },
      [](FaultTally& own, FaultTally& one, bool is_new) {
        is_new ? void(own = std::move(one)) : own.records.Merge(one.records);
      });
  NameTable names(limits.max_feature_names);
  for (const GroupProfile& group : groups) {
    for (const FeatureProfile& feature : group.features)
      TW_TRY(names.Intern(feature.name).status());
  }
  return groups.size() > kMostGroups ? TooManyGroups() : Status();
}

Status TooManyGroups() {
  return Fail(Code::kLimit, "the feature to group by has more than ", Profile::kMostGroups,
              " distinct values; choose one with fewer, or filter first");
}

}  // namespace tensorwire
