#include "tensorwire/query/setter.h"

#include <cmath>

#include "tensorwire/example/entries.h"
#include "tensorwire/query/record_fields.h"

namespace tensorwire {
namespace {

// As for a table's values: the part before the point must stay, unless it came from a float.
bool IsChangedByRounding(const Computed& value, float stored) {
  if (!std::isfinite(value.real)) return false;
  if (std::isinf(stored)) return true;
  return !value.is_narrow() && std::abs(value.real) >= 0x1p23 && std::trunc(value.real) != stored;
}

}  // namespace

Setter::Setter(Setting setting, Kind cast)
    : name_(std::move(setting.assignment.name)),
      value_(std::move(setting.assignment.value.root)),
      finder_(std::move(setting.assignment.value.names)),
      kind_(setting.kind),
      cast_(cast) {}

Status Setter::Apply(Bytes record, const ExampleView& view, const NameTable& names,
                     ByteBuffer& out) {
  Result<ComputedList> list =
      calculator_.Compute(value_, finder_.Find(view, names), finder_.wanted());
  if (const Status status = list.ok() ? MakeEntry(*list) : Status(list.error()); !status.ok()) {
    return Fail(status.error().code, Quoted(name_), " cannot be set: ", status.error().message)
        .WithFeature(name_);
  }
  return Rewrite(record, view.is_sequence, list->feature_list != nullptr ? 2 : 1, out);
}

Status Setter::MakeEntry(const ComputedList& list) {
  entry_.Clear();
  std::span<const Computed> values = list.values;
  const auto absent = static_cast<size_t>(std::count_if(
      values.begin(), values.end(), [](const Computed& one) { return one.kind == Kind::kNone; }));
  if (absent == values.size() && absent > 0) {
    ++absent_;
    return {};
  }
  if (absent > 0)
    return Fail(Code::kMismatch, "only some of its values have a result; give the case an else");
  // A whole number is cast before it is rounded to 32 bits.
  const bool is_numeric = list.kind > Kind::kBytes;
  const Kind kind = is_numeric && cast_ > Kind::kBytes ? cast_ : list.kind;
  if (!values.empty() && cast_ == Kind::kNone) {
    if (kind_ != Kind::kNone && kind != kind_) {
      return Fail(Code::kMismatch, "it is ", KindName(kind), " here and ", KindName(kind_),
                  " in earlier records; write 0.0 for a float, or give its kind with --cast");
    }
    kind_ = kind;
  }
  if (list.feature_list == nullptr) {
    TW_TRY(Pack(values, kind));
    AppendFeatureEntry(name_, kind, packed_.bytes(), entry_);
    return {};
  }
  steps_.Clear();
  for (const FeatureView& step : list.feature_list->features) {
    TW_TRY(Pack(values.first(step.count), kind));
    AppendStep(kind, packed_.bytes(), steps_);
    values = values.subspan(step.count);
  }
  AppendListEntry(name_, steps_.bytes(), entry_);
  return {};
}

Status Setter::Pack(std::span<const Computed> values, Kind kind) {
  packed_.Clear();
  for (const Computed& value : values) {
    const auto refuse = [&](std::string_view cause) {
      ByteBuffer text;
      value.kind == Kind::kInt64 ? AppendInteger(value.integer, text)
                                 : AppendFloat(value.real, text);
      return Fail(Code::kMismatch, AsText(text.bytes()), cause);
    };
    if (kind == Kind::kBytes) {
      if (value.kind != kind) return refuse(" is a number, and another branch is text");
      Copy(AsBytes(value.text), AddField(1, value.text.size(), packed_));
    } else if (kind == Kind::kFloat) {
      const auto stored = static_cast<float>(value.real);
      if (cast_ != kind && IsChangedByRounding(value, stored))
        return refuse(" would change as a 32-bit float; keep to integers, or round it with --cast");
      packed_.Push(stored);
    } else {
      const Number number = value.kind == kind ? Number::Of(value.integer) : Number::Of(value.real);
      if (!number.is_integer()) return refuse(" is not a whole number of 64 bits");
      AppendVarint(number.floor, packed_);
    }
  }
  return {};
}

// The old entry goes from both maps, and the new one into the first field of `new_map`.
Status Setter::Rewrite(Bytes record, bool is_sequence, uint32_t new_map, ByteBuffer& out) {
  Bytes pending = entry_.bytes();
  for (Bytes whole; !record.empty();) {
    WireField map;
    if (!TakeField(record, map, whole)) return HasGroups();
    if (!IsDelimited(map, 1) && !(IsDelimited(map, 2) && is_sequence)) {
      out.Append(whole);
      continue;
    }
    Bytes entry = map.number == new_map ? std::exchange(pending, {}) : Bytes();
    OpenField edited(static_cast<int>(map.number), map.body.size() + entry.size(), out);
    const uint8_t* unwritten = map.body.data();  // Entries that stay are copied in runs.
    while (!map.body.empty()) {
      WireField old;
      if (!TakeField(map.body, old, whole)) return HasGroups();
      if (!IsDelimited(old, 1)) continue;
      const std::optional<std::string_view> key = EntryKey(old.body);
      if (!key) return HasGroups();
      if (entry.empty() ? *key != name_ : *key < name_) continue;
      out.Append(Bytes(unwritten, whole.data()));
      out.Append(std::exchange(entry, {}));
      unwritten = *key == name_ ? map.body.data() : whole.data();
    }
    out.Append(Bytes(unwritten, map.body.data()));
    out.Append(entry);
    edited.Close();
  }
  if (!pending.empty()) Copy(pending, AddField(static_cast<int>(new_map), pending.size(), out));
  return {};
}

}  // namespace tensorwire
