// features.json: from TFDS's tree of features to what each name in the records holds.

#pragma once

#include "tensorwire/detect/declared_tensor.h"

namespace tensorwire {

struct TfdsFeature {
  DeclaredTensor declared;
  std::string
      labels_file;  // Of a class label: the file beside features.json that may list its classes.
};

// Text may be stored as token numbers, and sound as samples or as a file. The metadata does not say
// which, so those features are left out.
Result<std::vector<TfdsFeature>> ReadTfdsFeatures(std::string_view json);

// The lines of a file of labels.
std::vector<std::string> ClassNamesIn(std::string_view text);

}  // namespace tensorwire
