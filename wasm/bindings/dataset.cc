// What names mean, and which of the files that were found a read is of.

#include "tensorwire/dataset/dataset.h"

#include "boundary.h"
#include "tensorwire/base/nearest.h"
#include "tensorwire/dataset/file_names.h"
#include "tensorwire/dataset/formats.h"
#include "tensorwire/dataset/shards.h"
#include "tensorwire/dataset/tfds_features.h"

namespace tensorwire::js {
namespace {

val Texts(const std::vector<std::string>& texts) { return List(texts, Text); }

val WarningToJs(const Warning& warning) {
  const std::span<const std::string> files = warning.files;
  return Object({{"code", Number(warning.code)},
                 {"message", Text(warning.message)},
                 {"files", List(files.first(std::min(files.size(), Warning::kMostFiles)), Text)}});
}

val Nearest(const std::string& name, const val& names) {
  const std::optional<std::string> found = NearestName(name, NamesFrom(names));
  return found ? Text(*found) : val::undefined();
}

val CheckName(const std::string& name) { return ToJs(CheckTfRecordName(name)); }
int CompressionOf(const std::string& name) { return static_cast<int>(CompressionOfName(name)); }
bool Hidden(const std::string& name, bool only_dot_files) { return IsHidden(name, only_dot_files); }
bool Companion(const std::string& name) { return IsCompanionName(name); }
val Base(const std::string& name) { return Text(BaseName(name)); }
val NameOfShard(const std::string& path, uint32_t index, uint32_t count, bool is_table) {
  return Text(is_table ? TableShardName(path, index, count) : ShardName(path, index, count));
}
bool BelongsTo(const std::string& name, const std::string& path) { return IsShardOf(name, path); }

val ShardOf(const std::string& name, bool is_set) {
  const std::optional<Shard> shard = is_set ? ParseSetName(name) : ParseShard(name);
  return shard ? Object({{"stem", Text(shard->stem)}, {"extension", Text(shard->extension)}})
               : val::undefined();
}

val FolderSplit(const std::string& name) {
  const auto parts = ParseFolderSplit(name);
  return parts ? Object({{"folder", Text(parts->first)}, {"split", Text(parts->second)}})
               : val::undefined();
}

val ShardsOf(const std::string& name, const val& files) {
  return ToJs(ShardsOfSet(name, NamesFrom(files)), Texts);
}

// A negative count is one that is not known yet.
val Copies(const std::string& path, int shards, const val& files) {
  return Texts(CopiesBeside(path, shards < 0 ? kSomeShards : shards, NamesFrom(files)));
}

val Replaced(const std::string& path, const val& copies, bool overwrite) {
  const Replacement found = ReplacementOf(path, NamesFrom(copies), overwrite);
  return Object({{"replaced", Texts(found.replaced)},
                 {"staying", found.staying ? WarningToJs(*found.staying) : val::undefined()}});
}

val Length(const std::string& name, double records, double expected) {
  return WarningToJs(
      WrongLength(name, static_cast<uint64_t>(records), static_cast<uint64_t>(expected)));
}

val Features(const val& json) {
  const auto feature = [](const TfdsFeature& one) {
    return Object({{"name", Text(one.declared.name)},
                   {"feature", ToJs(DeclaredJson(one.declared))},
                   {"labelsFile", Text(one.labels_file)}});
  };
  return ToJs(ReadTfdsFeatures(AsText(BufferFrom(json).bytes())),
              [&](const std::vector<TfdsFeature>& all) { return List(all, feature); });
}

val ClassNames(const val& text) { return Texts(ClassNamesIn(AsText(BufferFrom(text).bytes()))); }

FoundFile FileFrom(const val& one) {
  return {TextAt(one, "name"), EnumAt<uint32_t>(one, "search"), EnumAt<uint64_t>(one, "size"),
          TextAt(one, "identity"), FlagAt(one, "isHidden")};
}

int FormatOf(const std::string& name) { return static_cast<int>(FormatOfName(name)); }
val NameOfFormat(int format) { return Text(FormatName(static_cast<Format>(format))); }
val Formats(const val& files) {
  return List(FormatsOf(VectorFrom(files, FileFrom)), Number<Format>);
}
bool MayBeBeside(const val& file) { return MayBeCompanion(FileFrom(file)); }
bool IsBesideTables(const std::string& name, int format, bool is_given) {
  return LiesBesideTables(name, static_cast<Format>(format), is_given);
}
val CheckLog(const std::string& folder, const std::string& root, const val& is_folder) {
  return ToJs(CheckHasNoLog(
      folder, root, [&](const std::string& path) { return is_folder(Text(path)).isTrue(); }));
}
val PartitionValues(const std::string& path) {
  return List(PartitionValuesIn(path), [](const auto& pair) {
    return Texts(std::vector{pair.first, pair.second});
  });
}

FoundFiles FoundFrom(const val& found) {
  const auto search = [](const val& one) {
    return Search{TextAt(one, "name"), OptionalTextAt(one, "split")};
  };
  return {VectorFrom(found["searches"], search), VectorFrom(found["files"], FileFrom),
          [found](uint32_t beside, const std::string& name) {
            return found.call<bool>("lacks", beside, Text(name));
          }};
}

class Opener {
 public:
  explicit Opener(const val& found) : opener_(FoundFrom(found)) {}

  val MetadataFiles() { return List(opener_.MetadataFiles(), Number<uint32_t>); }
  val AddMetadata(uint32_t file, const val& content) {
    return ToJs(opener_.AddMetadata(file, AsText(BufferFrom(content).bytes())));
  }
  val Choose() {
    return ToJs(opener_.Choose(),
                [](const std::vector<uint32_t>& files) { return List(files, Number<uint32_t>); });
  }
  void Exclude(uint32_t file) { opener_.Exclude(file); }

  val Finish(const std::string& format) {
    const auto count = [](std::optional<uint64_t> number) {
      return number ? Number(*number) : val::undefined();
    };
    const auto part = [&](const DatasetPart& one) {
      return Object(
          {{"file", Number(one.file)}, {"from", Number(one.from)}, {"to", count(one.to)}});
    };
    const auto shard = [&](const std::optional<TfdsShard>& one) {
      if (!one) return val::undefined();
      return Object({{"info", Number(one->info)},
                     {"split", Text(one->split)},
                     {"records", count(one->records)},
                     {"hasOddSize", val(one->has_odd_size)}});
    };
    const Dataset dataset = opener_.Finish(format);
    return Object({{"parts", List(dataset.parts, part)},
                   {"shards", List(dataset.shards, shard)},
                   {"warnings", List(dataset.warnings, WarningToJs)},
                   {"mixedSplits", ToJs(dataset.mixed_splits)}});
  }

 private:
  DatasetOpener opener_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(dataset) {
  emscripten::class_<Opener>("DatasetOpener")
      .constructor<const val&>()
      .function("metadataFiles", &Opener::MetadataFiles)
      .function("addMetadata", &Opener::AddMetadata)
      .function("choose", &Opener::Choose)
      .function("exclude", &Opener::Exclude)
      .function("finish", &Opener::Finish);
  emscripten::function("nearestName", &Nearest);
  emscripten::function("checkTfRecordName", &CheckName);
  emscripten::function("compressionOfName", &CompressionOf);
  emscripten::function("isHidden", &Hidden);
  emscripten::function("isCompanionName", &Companion);
  emscripten::function("formatOfName", &FormatOf);
  emscripten::function("formatName", &NameOfFormat);
  emscripten::function("formatsOf", &Formats);
  emscripten::function("mayBeCompanion", &MayBeBeside);
  emscripten::function("liesBesideTables", &IsBesideTables);
  emscripten::function("checkHasNoLog", &CheckLog);
  emscripten::function("partitionValuesIn", &PartitionValues);
  emscripten::function("baseName", &Base);
  emscripten::function("isShardOf", &BelongsTo);
  emscripten::function("shardName", &NameOfShard);
  emscripten::function("parseShard", &ShardOf);
  emscripten::function("parseFolderSplit", &FolderSplit);
  emscripten::function("shardsOfSet", &ShardsOf);
  emscripten::function("copiesBeside", &Copies);
  emscripten::function("replacementOf", &Replaced);
  emscripten::function("wrongLength", &Length);
  emscripten::function("tfdsFeatures", &Features);
  emscripten::function("classNamesIn", &ClassNames);
}

}  // namespace tensorwire::js
