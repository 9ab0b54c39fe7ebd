// Schema summaries.

#include "sink.h"
#include "tensorwire/example/summarizer.h"

namespace tensorwire::js {
namespace {

// As a pair of `As`, which is a BigInt for int64_t.
template <typename As, typename T>
val RangeToJs(const Range<T>& range) {
  if (range.empty()) return val::null();
  return Object(
      {{"min", val(static_cast<As>(range.min))}, {"max", val(static_cast<As>(range.max))}});
}

val FeatureToJs(const FeatureSummary& feature) {
  const auto use = [](const FeatureSummary::KindUse& use) {
    return Object({{"count", Number(use.count)},
                   {"file", Number(use.first.file)},
                   {"record", Number(use.first.record)}});
  };
  const auto bucket = [](const Histogram::Bucket& bucket) {
    return Object({{"min", Number(bucket.lengths.min)},
                   {"max", Number(bucket.lengths.max)},
                   {"count", Number(bucket.count)}});
  };
  return Object({{"name", Text(feature.name)},
                 {"kind", Number(feature.kind())},
                 {"present", Number(feature.present)},
                 {"bytes", Number(feature.bytes)},
                 {"steps", RangeToJs<double>(feature.steps)},
                 {"kinds", List(feature.kinds, use)},
                 {"empty", Number(feature.empty)},
                 {"values", Number(feature.values)},
                 {"length", RangeToJs<double>(feature.length)},
                 {"histogram", List(feature.histogram.buckets, bucket)},
                 {"int64s", RangeToJs<int64_t>(feature.int64s)},
                 {"floats", RangeToJs<double>(feature.floats)},
                 {"stringSizes", RangeToJs<double>(feature.string_sizes)},
                 {"text", val(feature.text)}});
}

val TensorSummaryToJs(const TensorSummary& tensor) {
  return Object({{"name", Text(tensor.name)},
                 {"form", Number(tensor.form)},
                 {"dtype", Text(Info(tensor.dtype).name)},
                 {"rank", Number(tensor.rank)},
                 {"inFeatureLists", val(tensor.in_feature_lists)},
                 {"features", List(tensor.features, Text)}});
}

val SummaryToJs(const Summary& summary) {
  return Object({{"records", Number(summary.records)},
                 {"bytes", Number(summary.payload_bytes)},
                 {"payload", summary.payload ? Number(*summary.payload) : val::null()},
                 {"features", List(summary.features, FeatureToJs)},
                 {"featureLists", List(summary.feature_lists, FeatureToJs)},
                 {"tensors", List(summary.tensors, TensorSummaryToJs)}});
}

std::unique_ptr<Sink> SummarySink(const val& options) {
  return MakeSink<Summarizer>([](Summarizer& sink) { return SummaryToJs(sink.summary()); },
                              EnumAt<Payload>(options, "payload"), ParseOptionsFrom(options));
}

}  // namespace

EMSCRIPTEN_BINDINGS(summary) { emscripten::function("summarySink", &SummarySink); }

}  // namespace tensorwire::js
