#include "tensorwire/example/normalize.h"

#include "tensorwire/proto/example.pb.h"

namespace tensorwire {
namespace {

class Normalizer {
 public:
  template <typename Proto>
  std::optional<NormalRecord> Run(Bytes record) {
    Proto proto;
    if (record.size() > kMaxOffset ||
        !proto.ParseFromArray(record.data(), static_cast<int>(record.size()))) {
      return std::nullopt;
    }
    Tidy(proto);
    if (!keys_are_utf8_) return std::nullopt;
    ByteBuffer out;
    proto.SerializeWithCachedSizesToArray(out.Extend(proto.ByteSizeLong()));
    return NormalRecord{out.Finish(), had_unknown_fields_};
  }

 private:
  template <typename Proto>
  void DropUnknownFields(Proto& proto) {
    if (proto.unknown_fields().empty()) return;
    had_unknown_fields_ = true;
    proto.mutable_unknown_fields()->clear();
  }

  void Tidy(proto::Feature& feature) {
    DropUnknownFields(feature);
    if (feature.has_bytes_list()) DropUnknownFields(*feature.mutable_bytes_list());
    if (feature.has_float_list()) DropUnknownFields(*feature.mutable_float_list());
    if (feature.has_int64_list()) DropUnknownFields(*feature.mutable_int64_list());
  }

  void Tidy(proto::FeatureList& list) {
    DropUnknownFields(list);
    for (proto::Feature& step : *list.mutable_feature()) Tidy(step);
  }

  // Keeps the last entry of each key, and gives it both of its fields.
  template <typename Map>
  void TidyMap(Map& map) {
    DropUnknownFields(map);
    auto& entries = *map.mutable_entry();
    NameTable seen;
    int first_kept = entries.size();
    for (int i = entries.size() - 1; i >= 0; --i) {
      const std::string& key = *entries[i].mutable_key();
      keys_are_utf8_ = keys_are_utf8_ && IsUtf8(AsBytes(key));
      DropUnknownFields(entries[i]);
      Tidy(*entries[i].mutable_value());
      if (!seen.Find(key) && seen.Intern(key).ok()) entries.SwapElements(i, --first_kept);
    }
    entries.DeleteSubrange(0, first_kept);
  }

  void Tidy(proto::Example& example) {
    DropUnknownFields(example);
    TidyMap(*example.mutable_features());
  }

  void Tidy(proto::SequenceExample& example) {
    DropUnknownFields(example);
    TidyMap(*example.mutable_context());
    if (example.has_feature_lists()) TidyMap(*example.mutable_feature_lists());
  }

  bool had_unknown_fields_ = false;
  bool keys_are_utf8_ = true;
};

}  // namespace

std::optional<NormalRecord> Normalize(Bytes record, Message message) {
  return message == Message::kExample ? Normalizer().Run<proto::Example>(record)
                                      : Normalizer().Run<proto::SequenceExample>(record);
}

}  // namespace tensorwire
