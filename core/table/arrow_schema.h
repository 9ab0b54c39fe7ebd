// Arrow's types, as its C data interface gives them, and the features that they map to: one for
// each column, or for each field of its structs.

#pragma once

#include "tensorwire/array/dtype.h"
#include "tensorwire/base/limits.h"
#include "tensorwire/table/arrow_abi.h"
#include "tensorwire/table/evidence.h"

namespace tensorwire {

struct ArrowField {
  // Which buffers it has.
  enum class Storage : uint8_t {
    kNull,  // Also that of a type that is not supported.
    kBits,
    kNumbers,
    kFixedBytes,
    kBytes,
    kViews,
    kList,
    kFixedList,
    kStruct,
    kDictionary,  // Its one child is the type of the values.
  };
  // What fixed bytes stand for. INT96 is Parquet's old timestamp, which a host marks with the
  // extension name "tensorwire.int96".
  enum class Meaning : uint8_t { kPlain, kDecimal, kUuid, kInt96 };

  std::string name;
  std::string format;
  Storage storage = Storage::kNull;
  Meaning meaning = Meaning::kPlain;
  DType dtype = DType::kString;  // Of numbers, or of a dictionary's indices.
  uint32_t width = 0;            // The bytes of a value or an offset, or the items of a fixed list.
  int32_t scale = 0;             // Of a decimal.
  int64_t nanoseconds = 0;       // In one unit of a time.
  Signs signs = 0;               // What the type alone shows.
  std::vector<int64_t> shape;    // Of a list that is Arrow's fixed_shape_tensor, above rank 1.
  bool is_wanted = true;         // If not, it is read as nulls.
  std::vector<ArrowField> children;
};

struct ArrowLeaf {
  std::string name;             // With the names of the structs around it, as in a/b.
  std::vector<uint32_t> route;  // The position of its field in each struct, from the table's own.
  int depth = 0;                // How many lists are around the values.
  const ArrowField* field = nullptr;
  std::vector<int64_t> shape;  // If its lists are tensors. It becomes the feature NAME/shape.
};

// An index that pandas has described in the metadata, and not stored.
struct RangeIndex {
  std::string name;
  int64_t start = 0;
  int64_t step = 1;
};

class ArrowTable {
 public:
  // `schema` is a struct, and is not kept. `rows` is how many the whole table has, if that is
  // known.
  static Result<ArrowTable> Of(const ArrowSchema& schema, std::optional<uint64_t> rows,
                               const Limits& limits);

  const ArrowField& root() const { return *root_; }
  const std::vector<ArrowLeaf>& leaves() const { return leaves_; }
  const std::optional<RangeIndex>& index() const { return index_; }

  // What its types show of its columns.
  TableEvidence Evidence() const;
  // Leaves out of later reads each field that has none of the leaves for which `wants` holds.
  void Select(const std::function<bool(const ArrowLeaf&)>& wants);

 private:
  std::unique_ptr<ArrowField> root_;  // The leaves point into it.
  std::vector<ArrowLeaf> leaves_;
  std::optional<RangeIndex> index_;
};

}  // namespace tensorwire
