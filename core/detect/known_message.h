// Recognising the other messages that TensorFlow's tools put in TFRecord files.

#pragma once

#include "tensorwire/base/bytes.h"

namespace tensorwire {

enum class KnownMessage : uint8_t { kNone, kEvent, kPredictionLog, kRankingList };

// Whether it is a message, and the fields that an Event has are of their right types.
bool FitsEvent(Bytes record);

// What the record shows itself to be, if that is an Event or a PredictionLog. Some of either show
// nothing. example/ranking_list.h knows the third.
KnownMessage RecogniseMessage(Bytes record);

}  // namespace tensorwire
