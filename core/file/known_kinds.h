// A thread that begins in the middle of the data does not know the kinds of the columns before. So
// its batches are compared with the earlier ones when their turn comes.

#pragma once

#include <map>

#include "tensorwire/columns/batch.h"
#include "tensorwire/file/error.h"

namespace tensorwire {

class KnownKinds {
 public:
  void Check(const Batch& batch, const std::string& path) {
    for (const Array* part : {&batch.features, &batch.feature_lists}) {
      auto& dtypes = dtypes_[part == &batch.features ? 0 : 1];
      for (size_t i = 0; i < part->names.size(); ++i) {
        const std::string& name = part->names[i];
        const Array* values = &part->children[i];
        while (values->layout == Layout::kList) values = &values->child();
        if (values->layout == Layout::kNull) continue;
        const DType known = dtypes.try_emplace(name, values->dtype).first->second;
        if (known == values->dtype) continue;
        throw FileError(path, Fail(Code::kMismatch, Quoted(name), " is ", Info(values->dtype).name,
                                   " here, but ", Info(known).name, " in earlier records")
                                  .WithFeature(name)
                                  .error());
      }
    }
  }

 private:
  std::map<std::string, DType> dtypes_[2];
};

}  // namespace tensorwire
