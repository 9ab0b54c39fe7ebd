// Event logs.

#include "sink.h"
#include "tensorwire/pipeline/media_collector.h"
#include "tensorwire/pipeline/scalar_collector.h"

namespace tensorwire::js {
namespace {

// `points` has the run, and the expression that its points must meet.
std::unique_ptr<SinkHandle> ScalarSink(const val& options, const val& points) {
  const auto take = [](ScalarCollector& sink) {
    const ScalarPoints found = sink.Finish();
    return Arrays({Array::Primitive(DType::kInt64, found.points), found.new_tags});
  };
  return MakeSink<ScalarCollector>(options, take, TextAt(points, "run"), WhereFrom(points),
                                   LimitsFrom(options["limits"]));
}

std::unique_ptr<SinkHandle> MediaSink(const val& options) {
  return MakeSink<MediaCollector>(
      options, [](MediaCollector& sink) { return ToJs(sink.Finish()); }, TextAt(options, "run"),
      LimitsFrom(options["limits"]));
}

}  // namespace

EMSCRIPTEN_BINDINGS(events) {
  emscripten::function("scalarSink", &ScalarSink);
  emscripten::function("mediaSink", &MediaSink);
}

}  // namespace tensorwire::js
