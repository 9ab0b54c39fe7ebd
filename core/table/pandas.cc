#include "tensorwire/table/pandas.h"

#include <yyjson.h>

#include "tensorwire/query/number.h"

namespace tensorwire {
namespace {

std::string_view TextAt(yyjson_val* object, const char* key) {
  yyjson_val* value = yyjson_obj_get(object, key);
  if (!yyjson_is_str(value) && !yyjson_is_raw(value)) return {};
  return {unsafe_yyjson_get_str(value), unsafe_yyjson_get_len(value)};
}

}  // namespace

std::optional<RangeIndex> NamedRangeIndex(std::string_view metadata, uint64_t rows) {
  const std::unique_ptr<yyjson_doc, void (*)(yyjson_doc*)> document(
      yyjson_read(metadata.data(), metadata.size(), YYJSON_READ_NUMBER_AS_RAW),
      [](yyjson_doc* parsed) { yyjson_doc_free(parsed); });
  yyjson_val* index =
      yyjson_arr_get_first(yyjson_obj_get(yyjson_doc_get_root(document.get()), "index_columns"));
  const std::optional<Number> start = ParseNumber(TextAt(index, "start"));
  const std::optional<Number> stop = ParseNumber(TextAt(index, "stop"));
  const std::optional<Number> step = ParseNumber(TextAt(index, "step"));
  if (TextAt(index, "name").empty() || !start || !stop || !step || step->floor == 0)
    return std::nullopt;
  // Unsigned, since the difference of two int64s may not be one.
  const bool rises = step->floor > 0;
  const uint64_t span = static_cast<uint64_t>(rises ? stop->floor : start->floor) -
                        static_cast<uint64_t>(rises ? start->floor : stop->floor);
  const uint64_t stride = rises ? step->floor : 0 - static_cast<uint64_t>(step->floor);
  if (span / stride + (span % stride != 0 ? 1 : 0) != rows) return std::nullopt;
  return RangeIndex{std::string(TextAt(index, "name")), start->floor, step->floor};
}

}  // namespace tensorwire
