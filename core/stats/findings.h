// What `check` reports, from the profile of a data set. docs/checking.md has the rules.

#pragma once

#include "tensorwire/stats/drift.h"

namespace tensorwire {

struct Finding {
  Check check;
  std::string feature;
  Tally records;        // For drift, only a count: those that have the feature.
  std::string message;  // What is wrong, as the first of them has it, and what to do.
};

// The profile must have been made with checks, with the same reference, and with no groups.
std::vector<Finding> FindingsOf(const Profile& profile, std::span<const FeatureReference> reference,
                                double max_drift);

// A value as a message shows it.
std::string TextOf(const Scalar& scalar);

}  // namespace tensorwire
