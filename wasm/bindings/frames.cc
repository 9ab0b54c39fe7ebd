// Records on their way to be written again, with edits and keys.

#include "sink.h"
#include "tensorwire/pipeline/frame_collector.h"
#include "tensorwire/pipeline/step_collector.h"
#include "tensorwire/record/frame.h"

namespace tensorwire::js {

Edits EditsFrom(const val& edits) {
  const auto rename = [](const val& one) {
    return std::pair(TextAt(one, "from"), TextAt(one, "to"));
  };
  const auto cast = [](const val& one) {
    return std::pair(TextAt(one, "name"), *EnumAt<Kind>(one, "kind"));
  };
  const auto set = [](const val& one) {
    // It has been parsed before, under the caller's limits.
    return Setting{std::move(*ParseAssignment(TextAt(one, "text"), {.max_depth = UINT64_MAX})),
                   *EnumAt<Kind>(one, "kind")};
  };
  return {NamesAt(edits, "keep"), NamesFrom(edits["drop"]), VectorFrom(edits["rename"], rename),
          VectorFrom(edits["cast"], cast), VectorFrom(edits["set"], set)};
}

namespace {

std::unique_ptr<SinkHandle> FrameSink(const val& options) {
  FrameOptions frames = {.frames = FlagAt(options, "frames"),
                         .identity = NamesAt(options, "identity"),
                         .group = NamesFrom(options["group"]),
                         .group_seed = CountAt(options, "seed")};
  if (!options["edits"].isUndefined()) frames.edits = EditsFrom(options["edits"]);
  const auto take = [](FrameCollector& collector) {
    const Frames out = collector.Finish();
    return Arrays({out.frames, Array::Primitive(DType::kUint32, out.keys),
                   Array::Primitive(DType::kUint32, out.settings)});
  };
  return MakeSink<FrameCollector>(options, take, frames, BatchSizeFrom(options));
}

std::unique_ptr<SinkHandle> StepSink(const val& options) {
  const auto take = [](StepCollector& collector) {
    const Steps out = collector.Finish();
    ByteBuffer count;
    count.Push(out.stepless);
    return Arrays({out.frames, Array::Primitive(DType::kUint32, count.Finish())});
  };
  return MakeSink<StepCollector>(
      options, take,
      StepOptions{NamesFrom(options["names"]), DeclaredAt(options), LimitsFrom(options["limits"])});
}

val FrameOf(const val& record) {
  ByteBuffer frame;
  AppendFrame(BufferFrom(record).bytes(), frame);
  return ToJs(frame.Finish());
}

}  // namespace

EMSCRIPTEN_BINDINGS(frames) {
  emscripten::function("frameSink", &FrameSink);
  emscripten::function("stepSink", &StepSink);
  emscripten::function("frameOf", &FrameOf);
}

}  // namespace tensorwire::js
