// Python's dicts on their way to records. Their values are copied to a tape (example_tape.h) with
// the GIL, and encoded without it.
//
// It takes numbers, strings, lists of those, and vectors of int64, float32, float64 or objects.
// Anything else goes to `expand(name, value, record)`, which gives pairs of names and such values.

#pragma once

#include "arrays.h"
#include "tensorwire/example/tape_encoder.h"
#include "tensorwire/matrix/matrix_rows.h"

namespace tensorwire::py {

class RecordTape {
 public:
  // The options have `expand`, the declared `kinds` and the limits.
  explicit RecordTape(const nb::dict& options);

  // Each of these adds all that it is given, or else throws and adds nothing.
  void AddPayload(nb::handle bytes);
  // A list of lists is a feature list. With `feature_lists` it is a SequenceExample in any case.
  void AddRecord(nb::handle record, nb::handle feature_lists = nb::handle());
  // A column is (name, vector, offsets, present), or (name, list of values, None, None).
  void AddRows(size_t rows, const nb::list& columns);

  // Throws unless the name has had this kind in the records before, if any.
  void ExpectKind(const std::string& name, Kind kind, bool is_list);

  size_t byte_size() const;
  // About the first value that was rounded; or empty.
  const std::string& note() const { return rounder_.note(); }
  // It needs no GIL, and leaves the tape empty.
  Status Encode(const EmitRecord& emit);

 private:
  // What the records so far have shown of a name.
  struct Slot {
    Kind kind = Kind::kNone;
    bool is_declared = false;
    std::optional<bool> is_list;
  };
  enum Part : uint8_t { kWords, kStrings, kStringEnds, kFloats, kInt64s, kParts };

  template <typename Action>
  void AllOrNothing(Action action);
  template <typename Action>
  void InRecord(bool is_sequence, Action action);

  NameId IdOf(nb::handle name);
  void AddNamed(nb::handle name, nb::handle value, nb::handle record, int depth = 0);
  void AddFeatureList(NameId name, nb::handle steps);
  void BeginEntry(NameId name, bool is_list);
  void NoteEntry(NameId name, bool is_list);
  // These return false if the value is not one that they take.
  bool AddValues(NameId name, nb::handle value);
  bool AddVector(NameId name, PyArrayObject* vector, size_t begin, size_t count);
  bool AddObjects(NameId name, std::span<PyObject* const> values);
  // Gives the kind that values of the `natural` one are stored as.
  Kind BeginValues(NameId name, Kind natural, size_t count);
  void AddNumber(NameId name, Kind kind, int64_t value);
  void AddNumber(NameId name, Kind kind, double value);
  void AddString(Bytes value);
  Slot& Changing(NameId name);
  [[noreturn]] void Refuse(NameId name, const std::string& problem) const;
  [[noreturn]] void RefuseKind(NameId name, std::string_view found) const;

  nb::object expand_;
  nb::dict ids_;
  NameTable names_;
  size_t names_sent_ = 0;
  std::vector<Slot> slots_;             // These two are by NameId.
  std::vector<uint64_t> last_records_;  // The last record that had the name.
  uint64_t records_ = 0;
  std::vector<std::pair<NameId, Slot>> earlier_slots_;  // To go back to after a failure.
  uint32_t features_ = 0;                               // These two are of the current record.
  std::vector<std::pair<NameId, nb::object>> lists_;
  ByteBuffer parts_[kParts];
  FloatRounder rounder_;
  TapeEncoder encoder_;
};

}  // namespace tensorwire::py
