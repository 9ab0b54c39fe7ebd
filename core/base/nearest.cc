#include "tensorwire/base/nearest.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "tensorwire/base/text.h"

namespace tensorwire {
namespace {

// Longer names are not compared, which bounds the time that a comparison takes.
constexpr size_t kLongestCompared = 200;

// How many letters must be added, removed, changed or swapped with the next.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> previous = row;
  std::vector<size_t> older = row;
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t changed = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, changed});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> NearestName(std::string_view name, std::span<const std::string> names) {
  if (name.size() > kLongestCompared) return std::nullopt;
  const std::string wanted = Lowercase(name);
  const size_t tolerance = (wanted.size() + 1) / 3;
  std::optional<std::string> best;
  size_t best_score = SIZE_MAX;
  for (const std::string& other : names) {
    const std::string spelled = Lowercase(other);
    const bool is_close =
        spelled.size() <= wanted.size() + tolerance && wanted.size() <= spelled.size() + tolerance;
    size_t score = is_close ? EditDistance(wanted, spelled) : SIZE_MAX;
    if (score > tolerance) {
      if (wanted.size() <= 2 || spelled.find(wanted) == std::string::npos) continue;
      score = spelled.size();
    }
    if (!best || score < best_score || (score == best_score && other < *best)) {
      best = other;
      best_score = score;
    }
  }
  return best;
}

}  // namespace tensorwire
