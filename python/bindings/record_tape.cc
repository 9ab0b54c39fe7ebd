// How records are laid out on the tape. tape_values.cc has their values.

#include "record_tape.h"

namespace tensorwire::py {
namespace {

bool IsStep(PyObject* item) {
  return PyList_Check(item) || PyTuple_Check(item) ||
         (PyArray_Check(item) && PyArray_NDIM(AsArray(item)) > 0);
}

bool IsFeatureList(nb::handle value) {
  if (!PyList_Check(value.ptr()) && !PyTuple_Check(value.ptr())) return false;
  if (value.type().is(Classes::Get().feature_list)) return true;
  return PySequence_Fast_GET_SIZE(value.ptr()) > 0 &&
         IsStep(PySequence_Fast_GET_ITEM(value.ptr(), 0));
}

}  // namespace

RecordTape::RecordTape(const nb::dict& options)
    : expand_(options["expand"]), names_(LimitsFrom(options).max_feature_names), rounder_({}) {
  parts_[kStringEnds].Push<int32_t>(0);
  for (const auto [name, kind] : nb::cast<nb::dict>(options["kinds"])) {
    const NameId id = IdOf(name);
    slots_[id] = {KindFrom(kind), true};
  }
}

template <typename Action>
void RecordTape::AllOrNothing(Action action) {
  size_t sizes[kParts];
  for (int i = 0; i < kParts; ++i) sizes[i] = parts_[i].size();
  earlier_slots_.clear();
  try {
    action();
  } catch (...) {
    for (int i = 0; i < kParts; ++i) parts_[i].Resize(sizes[i]);
    for (; !earlier_slots_.empty(); earlier_slots_.pop_back())
      slots_[earlier_slots_.back().first] = earlier_slots_.back().second;
    throw;
  }
}

// The action adds the features, and leaves the feature lists in lists_.
template <typename Action>
void RecordTape::InRecord(bool is_sequence, Action action) {
  ByteBuffer& words = parts_[kWords];
  const size_t head = words.size() / sizeof(uint32_t);
  words.Extend<uint32_t>(2);
  ++records_;
  features_ = 0;
  lists_.clear();
  action();
  words.as<uint32_t>()[head] = static_cast<uint32_t>(
      is_sequence || !lists_.empty() ? TapeRecord::kSequenceExample : TapeRecord::kExample);
  words.as<uint32_t>()[head + 1] = features_;
  words.Push<uint32_t>(lists_.size());
  if (is_sequence) ++records_;  // Given apart, a feature and a feature list may have one name.
  for (const auto& [name, steps] : std::exchange(lists_, {})) AddFeatureList(name, steps);
}

void RecordTape::AddPayload(nb::handle bytes) {
  AllOrNothing([&] {
    parts_[kWords].Push(static_cast<uint32_t>(TapeRecord::kPayload));
    AddString(BytesOf(bytes));
  });
}

void RecordTape::AddRecord(nb::handle record, nb::handle feature_lists) {
  AllOrNothing([&] {
    InRecord(feature_lists.is_valid(), [&] {
      for (const auto [name, value] : nb::cast<nb::dict>(record))
        AddNamed(nb::borrow(name), nb::borrow(value), record);
      if (!feature_lists.is_valid()) return;
      for (const auto [name, steps] : nb::cast<nb::dict>(feature_lists))
        lists_.emplace_back(IdOf(name), nb::borrow(steps));
    });
  });
}

void RecordTape::AddRows(size_t rows, const nb::list& given) {
  struct Column {
    nb::object name;
    nb::object values;
    NameId id;
    Tensor offsets;
    Tensor present;
  };
  std::vector<Column> columns;
  nb::dict names;
  for (const nb::handle one : given) {
    Column& column = columns.emplace_back(Column{one[0], one[1], IdOf(one[0])});
    names[column.name] = nb::none();
    if (one[2].is_none()) continue;
    column.offsets = TensorFrom(one[2]);
    column.present = TensorFrom(one[3]);
    const Int64Span offsets = column.offsets.int64s();
    if (offsets.size() != rows + 1 || column.present.size() != rows || offsets[0] < 0 ||
        !std::ranges::is_sorted(offsets) || std::cmp_greater(offsets[rows], nb::len(column.values)))
      Refuse(column.id, "has offsets that do not fit its values");
  }
  const auto add = [&](const Column& column, size_t row) {
    if (column.offsets.size() == 0) {
      const nb::object value = column.values[row];
      if (!value.is_none()) AddNamed(column.name, value, names);
    } else if (column.present.values.values.data()[row] != 0) {
      const Int64Span offsets = column.offsets.int64s();
      BeginEntry(column.id, false);
      if (!AddVector(column.id, AsArray(column.values), offsets[row],
                     offsets[row + 1] - offsets[row]))
        Refuse(column.id, "must have only numbers, or only strings");
    }
  };
  AllOrNothing([&] {
    for (size_t row = 0; row < rows; ++row) {
      InRecord(false, [&] {
        for (const Column& column : columns) add(column, row);
      });
    }
  });
}

NameId RecordTape::IdOf(nb::handle name) {
  if (!PyUnicode_Check(name.ptr()))
    Require(InvalidArgument("a feature's name must be a string, not ", TextFrom(nb::repr(name))));
  if (PyObject* const known = PyDict_GetItemWithError(ids_.ptr(), name.ptr()))
    return PyLong_AsLong(known);
  if (PyUnicode_AsUTF8AndSize(name.ptr(), nullptr) == nullptr) {
    PyErr_Clear();
    Require(InvalidArgument("a feature's name must be valid Unicode"));
  }
  const NameId id = Checked(names_.Intern(TextFrom(name)));
  ids_[name] = id;
  slots_.resize(names_.size());
  last_records_.resize(names_.size());
  return id;
}

void RecordTape::AddNamed(nb::handle name, nb::handle value, nb::handle record, int depth) {
  const NameId id = IdOf(name);
  const bool has_no_steps =
      slots_[id].is_list == true && PyList_Check(value.ptr()) && PyList_GET_SIZE(value.ptr()) == 0;
  if (has_no_steps || IsFeatureList(value)) return void(lists_.emplace_back(id, nb::borrow(value)));
  const size_t words = parts_[kWords].size();
  parts_[kWords].Push(id);
  if (AddValues(id, value)) return NoteEntry(id, false);
  parts_[kWords].Resize(words);
  constexpr int kMostDepth = 64;
  if (depth > kMostDepth) Refuse(id, "is nested too deeply");
  for (const nb::handle pair : expand_(name, value, record))
    AddNamed(nb::object(pair[0]), nb::object(pair[1]), record, depth + 1);
}

void RecordTape::AddFeatureList(NameId name, nb::handle given) {
  const nb::tuple steps(given);
  BeginEntry(name, true);
  parts_[kWords].Push<uint32_t>(steps.size());
  for (const nb::handle step : steps) {
    if (AddValues(name, step)) continue;
    const nb::list plain(expand_(ToText(names_[name]), step, nb::none()));
    if (plain.size() != 1 || !AddValues(name, nb::object(plain[0][1])))
      Refuse(name, "is a feature list, so each of its steps must be a flat list of values");
  }
}

void RecordTape::BeginEntry(NameId name, bool is_list) {
  parts_[kWords].Push(name);
  NoteEntry(name, is_list);
}

void RecordTape::NoteEntry(NameId name, bool is_list) {
  if (std::exchange(last_records_[name], records_) == records_) Refuse(name, "is given twice");
  features_ += is_list ? 0 : 1;
  if (!slots_[name].is_list) Changing(name).is_list = is_list;
}

void RecordTape::ExpectKind(const std::string& name, Kind kind, bool is_list) {
  if (kind == Kind::kNone) return;
  const NameId id = IdOf(ToText(name));
  Slot& slot = slots_[id];
  if (slot.kind == Kind::kNone) slot = {kind, false, is_list};
  if (slot.kind != kind && !slot.is_declared) RefuseKind(id, KindName(kind));
}

RecordTape::Slot& RecordTape::Changing(NameId name) {
  earlier_slots_.emplace_back(name, slots_[name]);
  return slots_[name];
}

void RecordTape::Refuse(NameId name, const std::string& problem) const {
  throw FileError("", Fail(Code::kMismatch, "feature ", Quoted(names_[name]), " ", problem)
                          .WithFeature(names_[name])
                          .error());
}

void RecordTape::RefuseKind(NameId name, std::string_view found) const {
  const Slot& slot = slots_[name];
  const bool suits_floats = slot.kind == Kind::kInt64 && !slot.is_declared && found != "bytes";
  Refuse(name,
         StrCat("is ", found, " here, but ", slot.is_declared ? "is declared as " : "was ",
                KindName(slot.kind), slot.is_declared ? "" : " before",
                suits_floats ? StrCat("; --cast ", names_[name], "=float makes all of it floats")
                             : ""));
}

size_t RecordTape::byte_size() const {
  size_t size = 0;
  for (const ByteBuffer& part : parts_) size += part.size();
  return size;
}

Status RecordTape::Encode(const EmitRecord& emit) {
  ValuesBuilder names;
  while (names_sent_ < names_.size()) names.AddString(AsBytes(names_[names_sent_++]));
  const Tape tape = {Array::Primitive(DType::kUint32, parts_[kWords].Finish()),
                     names.Finish(DType::kString),
                     Array::Binary(parts_[kStringEnds].Finish(), parts_[kStrings].Finish()),
                     Array::Primitive(DType::kFloat32, parts_[kFloats].Finish()),
                     Array::Primitive(DType::kInt64, parts_[kInt64s].Finish())};
  parts_[kStringEnds].Push<int32_t>(0);
  return encoder_.Encode(tape, emit);
}

}  // namespace tensorwire::py
