// Shuffles a stream of records in bounded memory, as tf.data's shuffle does: each record that
// leaves is drawn at random from those that are held.

#pragma once

#include <vector>

#include "tensorwire/base/buffer.h"
#include "tensorwire/base/record_sink.h"

namespace tensorwire {

struct ShuffleOptions {
  uint64_t seed = 0;
  BatchSize size;  // It is full at either figure.
};

class ShuffleBuffer {
 public:
  explicit ShuffleBuffer(const ShuffleOptions& options)
      : size_(options.size), state_(options.seed) {}

  bool empty() const { return held_.empty(); }
  bool Full() const { return held_.size() >= size_.rows || bytes_ >= size_.bytes; }
  void Add(const Record& record);
  // Requires !empty(). The record lasts until the next call of this.
  Record Take();

 private:
  struct Held {
    ByteBuffer payload;
    Place place;
  };

  BatchSize size_;
  uint64_t state_;
  std::vector<Held> held_;
  size_t bytes_ = 0;
  Held taken_;
};

}  // namespace tensorwire
