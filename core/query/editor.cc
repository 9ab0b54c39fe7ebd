#include "tensorwire/query/editor.h"

#include <algorithm>

#include "tensorwire/query/cast.h"
#include "tensorwire/query/record_fields.h"

namespace tensorwire {
namespace {

template <typename View>
const View& Named(std::span<const View> items, NameId name) {
  return *std::find_if(items.begin(), items.end(),
                       [&](const View& one) { return one.name == name; });
}

}  // namespace

[[gnu::cold]] Editor::Editor(const Edits& edits)
    : set_parser_(
          {.message = Message::kSequenceExample, .limits = {.max_feature_names = UINT32_MAX}}),
      keep_unmentioned_(!edits.keep),
      renames_(!edits.rename.empty()) {
  if (edits.keep) {
    for (const std::string& name : *edits.keep) RuleFor(name).is_kept = true;
  }
  for (const std::string& name : edits.drop) RuleFor(name).is_dropped = true;
  for (const auto& [from, to] : edits.rename) {
    RuleFor(to);
    RuleFor(from).new_name = *mentioned_.Find(to);
  }
  for (const auto& [name, kind] : edits.cast) RuleFor(name).cast = kind;
  for (size_t i = 0; i < edits.set.size(); ++i) {
    const std::string& name = edits.set[i].assignment.name;
    const bool is_set_again =
        std::any_of(&edits.set[i] + 1, &edits.set.back() + 1,
                    [&](const Setting& later) { return later.assignment.name == name; });
    const std::optional<NameId> rule = mentioned_.Find(name);
    setters_.emplace_back(edits.set[i], rule && !is_set_again ? rules_[*rule].cast : Kind::kNone);
  }
}

[[gnu::cold]] Editor::Rule& Editor::RuleFor(std::string_view name) {
  const NameId id = *mentioned_.Intern(name);
  if (id == rules_.size()) rules_.push_back({.new_name = id});
  return rules_[id];
}

[[gnu::cold]] Editor::Rules Editor::RulesOf(std::string_view name) const {
  Rules rules = {mentioned_.Find(name).value_or(kUnmentioned)};
  for (size_t end = name.find('/'); end != std::string::npos; end = name.find('/', end + 1)) {
    if (const std::optional<NameId> group = mentioned_.Find(name.substr(0, end)))
      rules.groups.push_back(*group);
  }
  return rules;
}

bool Editor::Keeps(const Rules& rules) const {
  bool is_kept = keep_unmentioned_;
  bool is_dropped = false;
  const auto apply = [&](const Rule& rule) {
    is_kept |= rule.is_kept;
    is_dropped |= rule.is_dropped;
  };
  if (rules.own != kUnmentioned) apply(rules_[rules.own]);
  for (const NameId group : rules.groups) {
    if (rules_[group].last_present != records_) apply(rules_[group]);
  }
  return is_kept && !is_dropped;
}

Status Editor::Apply(Bytes record, const ExampleView& view, const NameTable& names,
                     ByteBuffer& out) {
  const ExampleView* now = &view;
  const NameTable* names_now = &names;
  for (size_t i = 0; i < setters_.size(); ++i) {
    if (i + 1 == setters_.size() && rules_.empty() && keep_unmentioned_)
      return setters_[i].Apply(record, *now, *names_now, out);
    ByteBuffer& next = set_records_[i % 2];
    next.Clear();
    TW_TRY(setters_[i].Apply(record, *now, *names_now, next));
    TW_TRY(set_parser_.Parse(next.bytes()));
    record = next.bytes();
    now = &set_parser_.view();
    names_now = &set_parser_.names();
  }
  return ApplyRules(record, *now, *names_now, out);
}

Status Editor::ApplyRules(Bytes record, const ExampleView& view, const NameTable& names,
                          ByteBuffer& out) {
  view_ = &view;
  names_ = &names;
  while (rules_of_name_.size() < names.size())
    has_groups_ |=
        !rules_of_name_.emplace_back(RulesOf(names[rules_of_name_.size()])).groups.empty();
  ++records_;
  if (has_groups_) {
    const auto mark = [&](NameId name) {
      if (const NameId own = rules_of_name_[name].own; own != kUnmentioned)
        rules_[own].last_present = records_;
    };
    for (const FeatureView& feature : view.features) {
      if (feature.kind != Kind::kNone) mark(feature.name);
    }
    for (const FeatureListView& list : view.lists) mark(list.name);
  }
  if (renames_) {
    TW_TRY(CheckNewNames(view.features));
    TW_TRY(CheckNewNames(view.lists));
  }
  for (Bytes rest = record, whole; !rest.empty();) {
    WireField field;
    if (!TakeField(rest, field, whole)) return HasGroups();
    if (IsDelimited(field, 1) || (IsDelimited(field, 2) && view.is_sequence)) {
      TW_TRY(EditMap(field.body, field.number == 2, out));
    } else {
      out.Append(whole);
    }
  }
  return {};
}

template <typename View>
[[gnu::cold]] Status Editor::CheckNewNames(std::span<const View> items) {
  ++maps_;
  for (const View& item : items) {
    const NameId rule = rules_of_name_[item.name].own;
    if (rule == kUnmentioned || !Keeps(rules_of_name_[item.name])) continue;
    const NameId name = rules_[rule].new_name;
    if (std::exchange(rules_[name].last_taken, maps_) != maps_) continue;
    return Fail(Code::kMismatch, "two features would be named ", Quoted(mentioned_[name]),
                "; drop or rename the other one")
        .WithFeature(mentioned_[name]);
  }
  return {};
}

Status Editor::EditMap(Bytes map, bool of_lists, ByteBuffer& out) {
  OpenField edited(of_lists ? 2 : 1, map.size(), out);
  const uint8_t* unwritten = map.data();  // Entries that stay are copied in runs.
  size_t position = 0;
  for (Bytes whole; !map.empty(); ++position) {
    WireField entry;
    if (!TakeField(map, entry, whole)) return HasGroups();
    if (!IsDelimited(entry, 1)) continue;
    const std::optional<std::string_view> key = EntryKey(entry.body);
    if (!key) return HasGroups();
    // In an ordinary record the view has the entries in the same order, which saves a lookup.
    const bool is_next =
        position < view_->features.size() && (*names_)[view_->features[position].name] == *key;
    const std::optional<NameId> name =
        is_next ? view_->features[position].name : names_->Find(*key);
    const NameId rule = name ? rules_of_name_[*name].own : kUnmentioned;
    const bool keep = name ? Keeps(rules_of_name_[*name]) : keep_unmentioned_;
    if (keep && (rule == kUnmentioned ||
                 (rules_[rule].new_name == rule && rules_[rule].cast == Kind::kNone)))
      continue;
    out.Append(Bytes(unwritten, whole.data()));
    unwritten = map.data();
    if (keep) TW_TRY(EditEntry(entry.body, *name, of_lists, out));
  }
  out.Append(Bytes(unwritten, map.data()));
  edited.Close();
  return {};
}

Status Editor::EditEntry(Bytes entry, NameId name, bool is_list, ByteBuffer& out) {
  Rule& rule = rules_[rules_of_name_[name].own];
  if (rule.cast != Kind::kNone) {
    Result<Bytes> cast = CastEntry(name, is_list, rule);
    const std::string& text = (*names_)[name];
    if (!cast.ok()) {
      return Fail(Code::kMismatch, Quoted(text), " cannot be cast to ", KindName(rule.cast), ": ",
                  cast.error().message)
          .WithFeature(text);
    }
    out.Append(*cast);
    return {};
  }
  const std::string& key = mentioned_[rule.new_name];
  OpenField renamed(1, entry.size(), out);
  Copy(AsBytes(key), WriteDelimitedHeader(1, key.size(), out.Extend(DelimitedSize(key.size()))));
  WireField field;
  for (Bytes whole; TakeField(entry, field, whole);) {
    if (!IsDelimited(field, 1)) out.Append(whole);
  }
  renamed.Close();
  return {};
}

// The whole entry, until the next call. A feature with no kind stays so.
[[gnu::cold]] Result<Bytes> Editor::CastEntry(NameId name, bool is_list, Rule& rule) {
  const std::string& key = mentioned_[rule.new_name];
  for (const FeatureView& feature : is_list ? view_->StepsOf(Named(view_->lists, name))
                                            : std::span(&Named(view_->features, name), 1)) {
    Result<Array> cast = Cast(feature, rule.cast);
    if (!cast.ok()) {
      encoder_ = {};
      return std::move(cast).status();
    }
    const FeatureValues values = {feature.kind == Kind::kNone ? Kind::kNone : rule.cast, &*cast, 0,
                                  feature.count};
    is_list ? encoder_.AddStep(values) : encoder_.AddFeature(key, values);
  }
  if (is_list) encoder_.AddFeatureList(key);
  // The entry is all that the record's last field holds.
  Bytes record = encoder_.Finish(is_list ? Message::kSequenceExample : Message::kExample);
  WireField map;
  while (!record.empty()) ReadField(record, map);
  return map.body;
}

}  // namespace tensorwire
