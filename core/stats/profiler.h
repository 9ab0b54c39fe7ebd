// The sink that builds a Profile.

#pragma once

#include "tensorwire/example/sink.h"
#include "tensorwire/query/content_hash.h"
#include "tensorwire/stats/record_checker.h"

namespace tensorwire {

struct ProfileOptions {
  bool values = true;  // Without, there are no distributions, which only statistics and drift need.
  std::optional<std::string> group_by;
  std::optional<CheckOptions> checks;
  // Also hashes each record, for the caller to find repeats: these names' values or, with none, its
  // content.
  std::optional<std::vector<std::string>> identity;
  std::vector<DeclaredTensor> declared;  // In the byte order of their names.
};

struct PlacedIdentity {
  Hash128 identity;
  uint32_t record = 0;           // Its low and high bits,
  uint32_t record_and_file = 0;  // with the file's number above the lowest 8 of this.
};

class Profiler : public Sink {
 public:
  explicit Profiler(ProfileOptions options = {});

  Parsing Prepare(ParseOptions& /*options*/) const override { return Parsing::kDetected; }
  Status Add(const Record& record, Payload payload) override;
  bool Full() const override;
  // The PlacedIdentity of each record since the last call.
  Buffer TakeIdentities() { return identities_.Finish(); }
  // Once, after the last record.
  Profile Finish();

 private:
  Result<size_t> GroupOf(const ExampleView& view);
  FeatureProfile& FeatureOf(size_t group, NameId name, bool is_list);
  void AddList(const FeatureView& list, FeatureProfile& feature);
  void AddFloats(const FeatureView& list, FeatureProfile& feature, KindProfile& own);
  void AddStrings(const FeatureView& list, FeatureProfile& feature, KindProfile& own);
  void AddTensor(const StoredTensor& stored, FeatureProfile& feature);
  TensorProfile& Tallied(FeatureProfile& feature, DType dtype);
  void TallyNotSparse(size_t group);
  void AddElements(const Array& values, const FeatureProfile& feature, TensorProfile* own);
  void NoteNotFinite(const FeatureProfile& feature, bool is_nan);
  void AddIdentity(const Record& record, Payload payload);

  bool wants_values_;
  bool wants_checks_;
  bool wants_identity_;
  std::optional<NameFinder> group_by_;
  std::optional<NameFinder> identity_;
  std::vector<DeclaredTensor> declared_;
  RecordChecker checker_;
  ContentHasher hasher_;
  Profile profile_;
  NameTable group_keys_;
  // For each group, by twice the name's number and 1 for a list: 1 + the position of its profile.
  std::vector<std::vector<uint32_t>> positions_;
  Place place_;
  ByteBuffer scratch_;
  ByteBuffer identities_;
};

}  // namespace tensorwire
