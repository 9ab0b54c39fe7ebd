// What a seed decides. Each draw is for a whole chunk of records.

#include "tensorwire/dataset/random.h"

#include "boundary.h"
#include "tensorwire/dataset/strata.h"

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
val PartsByGroup(const val& keys, const std::function<Result<uint32_t>(uint64_t)>& part_of) {
  const Buffer bytes = BufferFrom(keys);
  const std::span<const uint64_t> words = bytes.as<uint64_t>();
  Status failure;
  const val parts = Words(words.size() / 3, [&](size_t i) {
    Result<uint32_t> part = failure.ok() ? part_of(words[3 * i + 2]) : 0;
    if (part.ok()) return *part;
    failure = std::move(part).status();
    return uint32_t{0};
  });
  return failure.ok() ? parts : ToJs(failure);
}

val PartsOfGroups(const val& shares, const val& keys) {
  const std::vector<double> all = VectorFrom(shares, ShareFrom);
  return PartsByGroup(keys, [&](uint64_t hash) { return PartOfGroup(all, hash); });
}

std::unique_ptr<Strata> NewStrata(const val& shares, const val& seed) {
  return std::make_unique<Strata>(VectorFrom(shares, ShareFrom), CountFrom(seed));
}

val CountStrata(Strata& strata, const val& keys) {
  return PartsByGroup(keys, [&](uint64_t hash) -> Result<uint32_t> {
    TW_TRY(strata.Count(hash));
    return 0;
  });
}

val SettleStrata(Strata& strata) { return List(strata.Settle(), Number<uint64_t>); }

val PartsOfStrata(Strata& strata, const val& keys) {
  return PartsByGroup(keys, [&](uint64_t hash) { return strata.Next(hash); });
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
  emscripten::class_<Strata>("Strata")
      .constructor(&NewStrata)
      .function("count", &CountStrata)
      .function("settle", &SettleStrata)
      .function("next", &PartsOfStrata);
  emscripten::function("exactCounts", &Counts);
  emscripten::function("partsOfGroups", &PartsOfGroups);
  emscripten::function("readOrder", &Order);
}

}  // namespace tensorwire::js
