// What a seed decides. Each draw is for a whole chunk of records.

#include "tensorwire/dataset/random.h"

#include "boundary.h"

namespace tensorwire::js {
namespace {

uint64_t CountFrom(const val& number) { return static_cast<uint64_t>(number.as<double>()); }
double ShareFrom(const val& number) { return number.as<double>(); }

val Words(size_t count, const std::function<uint32_t(size_t)>& word) {
  ByteBuffer words;
  for (size_t i = 0; i < count; ++i) words.Push(word(i));
  return ToJs(Array::Primitive(DType::kUint32, words.Finish()))["values"];
}

class Draws {
 public:
  // A part for each record with `counts`, whether it is in the sample with `wanted`, and otherwise
  // 32 random bits.
  explicit Draws(const val& what) {
    const uint64_t seed = CountAt(what, "seed");
    if (!what["counts"].isUndefined()) {
      draw_ = [dealer = PartDealer(VectorFrom(what["counts"], CountFrom), seed)](size_t) mutable {
        return dealer.Next();
      };
    } else if (!what["wanted"].isUndefined()) {
      draw_ = [sampler = Sampler(CountAt(what, "wanted"), CountAt(what, "total"), seed)](
                  size_t) mutable { return sampler.Next(); };
    } else {
      draw_ = [random = Random(seed, Random::Stream::kShuffle)](size_t) mutable {
        return random.Next();
      };
    }
  }

  val Next(size_t count) { return Words(count, draw_); }

 private:
  std::function<uint32_t(size_t)> draw_;
};

val Counts(const val& shares, const val& total) {
  return List(ExactCounts(VectorFrom(shares, ShareFrom), CountFrom(total)), Number<uint64_t>);
}

// `keys` are RecordKeys, of which the last 64 bits are the hash of the group.
val PartsOfGroups(const val& shares, const val& keys) {
  const std::vector<double> all = VectorFrom(shares, ShareFrom);
  const Buffer bytes = BufferFrom(keys);
  const std::span<const uint64_t> words = bytes.as<uint64_t>();
  return Words(words.size() / 3, [&](size_t i) { return PartOfGroup(all, words[3 * i + 2]); });
}

val Order(uint32_t files, const val& feeding) {
  const Share share = {CountAt(feeding, "index"), CountAt(feeding, "count"),
                       FlagAt(feeding, "byFile")};
  const auto turn = [](const FileTurn& one) {
    return Object({{"file", Number(one.file)},
                   {"remainder", Number(one.remainder)},
                   {"divisor", Number(one.divisor)}});
  };
  return ToJs(ReadOrder(files, EnumAt<uint64_t>(feeding, "seed"), share),
              [&](const std::vector<FileTurn>& turns) { return List(turns, turn); });
}

}  // namespace

EMSCRIPTEN_BINDINGS(random) {
  emscripten::class_<Draws>("Draws").constructor<const val&>().function("next", &Draws::Next);
  emscripten::function("exactCounts", &Counts);
  emscripten::function("partsOfGroups", &PartsOfGroups);
  emscripten::function("readOrder", &Order);
}

}  // namespace tensorwire::js
