// What pandas records in the metadata of a table.

#pragma once

#include "tensorwire/table/arrow_schema.h"

namespace tensorwire {

// pandas stores an index such as 10, 11, 12 only as its range. One with no name is just the rows'
// numbers. As in pandas, a range of another length than `rows` is ignored.
std::optional<RangeIndex> NamedRangeIndex(std::string_view metadata, uint64_t rows);

}  // namespace tensorwire
