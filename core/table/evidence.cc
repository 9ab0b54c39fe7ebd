#include "tensorwire/table/evidence.h"

#include <bit>

namespace tensorwire {

const Sighting* ColumnEvidence::First(Signs any) const {
  for (const Sighting& sighting : sightings) {
    if ((any & SignsOf(sighting.sign)) != 0) return &sighting;
  }
  return nullptr;
}

void Observer::Add(uint32_t column, Signs signs, std::string_view text) {
  Column& state = columns_[column];
  if (state.signs == 0) {
    state.position = numbers_.size();
    numbers_.push_back(column);
    found_.columns.emplace_back();
  }
  for (signs &= ~state.signs; signs != 0; signs &= signs - 1) {
    const auto sign = static_cast<Sign>(std::countr_zero(signs));
    state.signs |= SignsOf(sign);
    found_.columns[state.position].sightings.push_back({sign, 0, position_, Excerpt(text)});
  }
}

TableEvidence Observer::Take(const std::function<void(uint32_t, ColumnEvidence&)>& describe) {
  for (const uint32_t column : std::exchange(numbers_, {})) {
    const Column state = std::exchange(columns_[column], {});
    ColumnEvidence& evidence = found_.columns[state.position];
    evidence.signs = state.signs;
    evidence.number_lead = state.lead;
    describe(column, evidence);
  }
  return std::exchange(found_, {});
}

std::string Excerpt(std::string_view text) {
  size_t size = 60;
  if (text.size() <= size) return std::string(text);
  while (size > 0 && (text[size] & 0xC0) == 0x80) --size;
  return StrCat(text.substr(0, size), "…");
}

}  // namespace tensorwire
