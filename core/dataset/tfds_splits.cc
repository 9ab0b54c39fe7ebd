#include "tensorwire/dataset/tfds_splits.h"

#include <cmath>
#include <numeric>

#include "tensorwire/dataset/file_names.h"
#include "tensorwire/query/number.h"

namespace tensorwire {
namespace {

using Unit = SplitSlice::Unit;

constexpr std::string_view kUsualTemplate = "{DATASET}-{SPLIT}.{FILEFORMAT}-{SHARD_X_OF_Y}";
constexpr int64_t kMostShards = 1'000'000;

uint64_t CountIn(const JsonValue& value) {
  return std::max<int64_t>(ProtoInteger(value).value_or(0), 0);
}

std::string FileName(const JsonValue& info, const JsonValue& split, uint64_t index,
                     uint64_t count) {
  const auto digits = [&](uint64_t number) {
    return ZeroPadded(number, std::max<size_t>(5, StrCat(count).size()));
  };
  const std::string& format = info["fileFormat"].text();
  const std::pair<std::string_view, std::string> values[] = {
      {"{DATASET}", info["name"].text()},
      {"{SPLIT}", split["name"].text()},
      {"{FILEFORMAT}", format.empty() ? "tfrecord" : format},
      {"{SHARD_INDEX}", digits(index)},
      {"{NUM_SHARDS}", digits(count)},
      {"{SHARD_X_OF_Y}", StrCat(digits(index), "-of-", digits(count))}};
  std::string_view rest = split["filepathTemplate"].text();
  if (rest.empty()) rest = kUsualTemplate;
  std::string name;
  while (!rest.empty()) {
    std::pair<std::string_view, std::string_view> next = {rest.substr(0, 1), rest.substr(0, 1)};
    for (const auto& [key, value] : values) {
      if (rest.starts_with(key)) next = {key, value};
    }
    name += next.second;
    rest.remove_prefix(next.first.size());
  }
  return name;
}

// Such as "", "-10", "1_000", "2.5%" or "3shard". False if it is none, or has another unit than the
// slice has so far.
bool ParseBound(std::string_view text, std::optional<double>& bound, Unit& unit) {
  if (text.empty()) return true;
  const size_t end = std::min(text.find_first_not_of("-0123456789_."), text.size());
  const std::string_view suffix = text.substr(end);
  if (!suffix.empty()) {
    const Unit own = suffix == "%" ? Unit::kPercent : Unit::kShards;
    if ((own == Unit::kShards && suffix != "shard") || (unit != Unit::kRecords && unit != own))
      return false;
    unit = own;
  }
  std::string digits(text.substr(0, end));
  std::erase(digits, '_');
  const std::optional<Number> number = ParseNumber(digits);
  if (number) bound = number->wide;
  return number.has_value();
}

std::optional<SplitSlice> ParseSlice(std::string_view text) {
  const size_t open = std::min(text.find('['), text.size());
  SplitSlice slice = {std::string(text.substr(0, open))};
  if (!IsSplitName(slice.split)) return std::nullopt;
  if (open == text.size()) return slice;
  if (!text.ends_with(']')) return std::nullopt;
  const std::string_view bounds = text.substr(open + 1, text.size() - open - 2);
  const size_t colon = bounds.find(':');
  slice.unit = Unit::kRecords;
  if (!ParseBound(bounds.substr(0, colon), slice.from, slice.unit)) return std::nullopt;
  if (colon != std::string::npos) {
    if (!ParseBound(bounds.substr(colon + 1), slice.to, slice.unit)) return std::nullopt;
  } else if (slice.unit != Unit::kShards) {
    return std::nullopt;
  } else if (slice.from != -1) {
    slice.to = *slice.from + 1;
  }
  const auto is_whole = [](std::optional<double> bound) {
    return !bound || *bound == std::trunc(*bound);
  };
  if (slice.unit != Unit::kPercent && !(is_whole(slice.from) && is_whole(slice.to)))
    return std::nullopt;
  return slice;
}

}  // namespace

std::optional<int64_t> ProtoInteger(const JsonValue& value) {
  if (value.is(JsonValue::Type::kInteger)) return value.integer();
  const std::optional<Number> number =
      ParseNumber(value.is(JsonValue::Type::kReal) ? value.ToText() : value.text());
  if (!number || !number->is_integer()) return std::nullopt;
  return number->floor;
}

std::vector<TfdsSplit> SplitsIn(const JsonValue& info) {
  std::vector<TfdsSplit> splits;
  if (!info["splits"].is(JsonValue::Type::kList)) return splits;
  for (const JsonValue& stored : info["splits"].items()) {
    TfdsSplit& split = splits.emplace_back();
    split.name = stored["name"].text();
    split.payload_bytes = CountIn(stored["numBytes"]);
    for (const JsonValue& length : stored["shardLengths"].items())
      split.lengths.push_back(CountIn(length));
    const uint64_t count = split.lengths.empty()
                               ? std::min<uint64_t>(CountIn(stored["numShards"]), kMostShards)
                               : split.lengths.size();
    for (uint64_t i = 0; i < count; ++i) split.files.push_back(FileName(info, stored, i, count));
  }
  return splits;
}

Result<std::vector<SplitSlice>> ParseSlices(std::string_view text) {
  std::string compact(text);
  std::erase_if(compact, [](char letter) { return letter == ' ' || letter == '\t'; });
  std::vector<SplitSlice> slices;
  for (size_t begin = 0, end = 0; begin <= compact.size(); begin = end + 1) {
    end = std::min(compact.find('+', begin), compact.size());
    const std::string_view part = std::string_view(compact).substr(begin, end - begin);
    const std::optional<SplitSlice> slice = ParseSlice(part);
    if (!slice)
      return InvalidArgument(
          Quoted(part), " is not a split or a slice, such as train, train[:100] or train[10%:20%]");
    slices.push_back(*slice);
  }
  return slices;
}

Result<std::pair<uint64_t, uint64_t>> RecordsOf(const SplitSlice& slice,
                                                std::span<const uint64_t> lengths) {
  const auto sum = [&](size_t shards) {
    return std::accumulate(lengths.begin(), lengths.begin() + static_cast<ptrdiff_t>(shards),
                           uint64_t{0});
  };
  const uint64_t total = sum(lengths.size());
  const bool in_shards = slice.unit == Unit::kShards;
  const bool in_percent = slice.unit == Unit::kPercent;
  const uint64_t most = in_percent ? 100 : in_shards ? lengths.size() : total;
  const auto position = [&](double bound) -> Result<uint64_t> {
    if (!(std::abs(bound) <= static_cast<double>(most)))
      return InvalidArgument("the slice reaches beyond the split's ", most,
                             in_percent  ? "%"
                             : in_shards ? " shards"
                                         : " records");
    // As Python's `round`, which takes a half to the even neighbour.
    const double count =
        in_percent ? std::nearbyint(bound * static_cast<double>(total) / 100) : bound;
    const auto size = static_cast<uint64_t>(std::min(std::abs(count), 0x1p63));
    const uint64_t from_start = count < 0 ? (in_shards ? most : total) - size : size;
    return in_shards ? sum(from_start) : from_start;
  };
  TW_ASSIGN(const uint64_t begin, position(slice.from.value_or(0)));
  TW_ASSIGN(const uint64_t end, slice.to ? position(*slice.to) : total);
  if (begin >= end) return InvalidArgument("the slice has none of the split's ", total, " records");
  return std::pair(begin, end);
}

}  // namespace tensorwire
