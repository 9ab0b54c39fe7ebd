// The part of record_faults.h that is about tensors.

#include "tensorwire/sparse/ops.h"
#include "tensorwire/stats/record_faults.h"

namespace tensorwire {

void AddTensorFaults(const StoredTensor& stored, std::string_view feature,
                     std::vector<RecordFault>& faults) {
  const std::string subject = stored.name.empty() ? "The tensor" : stored.name;
  if (stored.misfit != Misfit::kNone) {
    constexpr const char* kRemedies[] = {"Write one index for each value.",
                                         "Give each index a number for each dimension.",
                                         "Store the real size of each dimension.",
                                         "Give all the rows of a batch one dtype and one rank.",
                                         "Store all three parts of each row.",
                                         "Store one pointer more than there are rows.",
                                         "Store the shape that the values have.",
                                         "Correct the declaration, or leave the record out."};
    const bool is_sparse = !stored.sparse.empty();
    faults.push_back({is_sparse ? Check::kSparse : Check::kLength, std::string(feature),
                      kRemedies[static_cast<int>(stored.misfit) - 1],
                      StrCat(subject,
                             stored.misfit == Misfit::kDeclared ? " "
                             : is_sparse                        ? " is an invalid sparse tensor: "
                                                                : " is an invalid tensor: ",
                             stored.invalid, ".")});
    return;
  }
  uint64_t counts[4] = {};
  for (const SparseTensor& sparse : stored.sparse) {
    const Result<std::vector<EntryFault>> found = FindFaults(sparse);
    for (const EntryFault fault : *found) ++counts[static_cast<int>(fault)];
  }
  constexpr std::pair<const char*, const char*> kRules[] = {
      {"out of range", "Correct the indices, or the shape."},
      {"out of order", "Sort the entries, as tf.sparse.reorder does."},
      {"repeated", "Add up the entries that have one index."}};
  for (int i = 1; i < 4; ++i) {
    if (counts[i] == 0) continue;
    // Indices that are features of their own are often a bag of IDs, in any order and with repeats.
    const bool is_minor = i > 1 && (stored.form == StoredForm::kSparseSiblings ||
                                    stored.form == StoredForm::kSparseCsr);
    faults.push_back({Check::kSparse, std::string(feature), kRules[i - 1].second,
                      StrCat(subject, " has ", counts[i], counts[i] == 1 ? " index " : " indices ",
                             kRules[i - 1].first, "."),
                      -1, is_minor});
  }
}

}  // namespace tensorwire
