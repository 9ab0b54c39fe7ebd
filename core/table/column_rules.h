// The part of plan.h that is about one column.

#pragma once

#include "tensorwire/table/plan.h"

namespace tensorwire {

// What ImportRules say of one name.
struct ColumnRules {
  const RowField* field = nullptr;
  Kind cast = Kind::kNone;
  bool is_filtered = false;
  bool is_only_tested = false;  // Its values are in no output.
  bool is_key = false;
  bool is_split_key = false;
};

// Adds whatever must be said of the column to `remarks`.
ColumnPlan PlanColumn(const ColumnEvidence& column, const ColumnRules& own,
                      const ImportRules& rules, std::vector<Remark>& remarks);

}  // namespace tensorwire
