#include "tensorwire/file/example_ref.h"

#include "tensorwire/example/example_parser.h"

namespace tensorwire {
namespace {

template <typename View>
const View* Named(std::span<const View> items, const NameTable& names, std::string_view name) {
  const std::optional<NameId> wanted = names.Find(name);
  for (const View& item : items) {
    if (item.name == wanted) return &item;
  }
  return nullptr;
}

template <typename View>
std::vector<std::string_view> NamesOf(std::span<const View> items, const NameTable& names) {
  std::vector<std::string_view> all;
  for (const View& item : items) all.emplace_back(names[item.name]);
  return all;
}

}  // namespace

std::vector<std::string_view> ExampleRef::Names() const {
  return NamesOf(parser_->view().features, parser_->names());
}

std::vector<std::string_view> ExampleRef::ListNames() const {
  return NamesOf(parser_->view().lists, parser_->names());
}

std::span<const FeatureView> ExampleRef::StepsOf(std::string_view name) const {
  const FeatureListView* list = Named(parser_->view().lists, parser_->names(), name);
  return list != nullptr ? parser_->view().StepsOf(*list) : std::span<const FeatureView>();
}

FeatureView ExampleRef::Find(std::string_view name, std::optional<size_t> step) const {
  const FeatureView* feature =
      step ? nullptr : Named(parser_->view().features, parser_->names(), name);
  return feature != nullptr            ? *feature
         : step && *step < Steps(name) ? StepsOf(name)[*step]
                                       : FeatureView();
}

FeatureView ExampleRef::Find(std::string_view name, std::optional<size_t> step, Kind kind) const {
  const auto refusal = [&](const auto&... message) {
    return FileError(
        *path_, Fail(Code::kMismatch, Quoted(name), message...).WithPlace(record_.place).error());
  };
  const FeatureView feature = Find(name, step);
  if (feature.kind == kind) return feature;
  if (feature.kind != Kind::kNone)
    throw refusal(" is ", KindName(feature.kind), ", not ", KindName(kind));
  if (step && *step >= Steps(name)) throw refusal(" has no step ", *step, ", of ", Steps(name));
  if (!step && Steps(name) > 0) throw refusal(" is a feature list; give a step");
  return feature;
}

ByteBuffer& ExampleRef::Scratch() const {
  if (scratch_used_ == scratch_.size()) scratch_.emplace_back();
  scratch_[scratch_used_].Clear();
  return scratch_[scratch_used_++];
}

std::span<const int64_t> ExampleRef::Int64s(std::string_view name,
                                            std::optional<size_t> step) const {
  const FeatureView feature = Find(name, step, Kind::kInt64);
  if (feature.count == 0) return {};
  ByteBuffer& values = Scratch();
  AppendInt64s(feature, values);
  return values.as<int64_t>();
}

std::span<const float> ExampleRef::Floats(std::string_view name, std::optional<size_t> step) const {
  const FeatureView feature = Find(name, step, Kind::kFloat);
  ByteBuffer& values = Scratch();  // In the record they are not aligned.
  values.Append(feature.data);
  return values.as<float>();
}

std::span<const std::string_view> ExampleRef::Strings(std::string_view name,
                                                      std::optional<size_t> step) const {
  const FeatureView feature = Find(name, step, Kind::kBytes);
  ByteBuffer& values = Scratch();
  ForEachString(feature, [&](Bytes value) { values.Push(AsText(value)); });
  return values.as<std::string_view>();
}

}  // namespace tensorwire
