// A RecordSink whose output JavaScript can take.

#pragma once

#include <memory>

#include "boundary.h"
#include "tensorwire/base/record_sink.h"
#include "tensorwire/example/column_decoder.h"
#include "tensorwire/structured/key.h"

namespace tensorwire::js {

class Sink {
 public:
  virtual ~Sink() = default;
  virtual RecordSink& core() = 0;
  virtual val Take() = 0;
};

// A Sink around `new Core(arguments...)`, whose Take is `take(core)`.
template <typename Core, typename TakeFrom, typename... Arguments>
std::unique_ptr<Sink> MakeSink(TakeFrom take, Arguments&&... arguments) {
  struct Wrapper : Sink {
    Wrapper(TakeFrom take, Arguments&&... arguments)
        : take(take), sink(std::forward<Arguments>(arguments)...) {}
    RecordSink& core() override { return sink; }
    val Take() override { return take(sink); }

    TakeFrom take;
    Core sink;
  };
  return std::unique_ptr<Sink>(new Wrapper(take, std::forward<Arguments>(arguments)...));
}

inline val BatchToJs(const Batch& batch) { return Arrays({batch.features, batch.feature_lists}); }
std::vector<KeyPart> KeyFrom(const val& key);
BatchSize BatchSizeFrom(const val& options);
ParseOptions ParseOptionsFrom(const val& options);

}  // namespace tensorwire::js
