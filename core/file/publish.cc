#include "tensorwire/file/publish.h"

#include <random>

#include "tensorwire/base/text.h"
#include "tensorwire/dataset/file_names.h"

namespace tensorwire {
namespace {

// For cleaning up, whose own failure must not hide the outcome.
template <typename Action>
void IgnoringFailure(Action action) {
  try {
    action();
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace

std::string NewHiddenName() {
  std::random_device random;
  return StrCat(".tensorwire-", random(), "-", random(), ".tmp");
}

void Publish(Storage& storage, const Drafts& drafts, std::span<const std::string> replaced) {
  for (const auto& draft : drafts) draft->Finish();
  // The old files go first, so that no reader finds a set of old and new shards. One file is
  // replaced in one step.
  std::vector<std::pair<std::string, std::string>> moves;
  const auto set_aside = [&](const std::string& old) {
    moves.emplace_back(old, StrCat(FolderOf(old), NewHiddenName()));
  };
  for (const std::string& old : replaced) set_aside(old);
  for (const auto& draft : drafts) {
    if (drafts.size() > 1 && storage.Find(draft->target).value_or(Storage::Entry()).size)
      set_aside(draft->target);
  }
  const size_t old_files = moves.size();
  for (const auto& draft : drafts) moves.emplace_back(draft->hidden, draft->target);

  size_t done = 0;
  try {
    for (; done < moves.size(); ++done) storage.Rename(moves[done].first, moves[done].second);
  } catch (...) {
    while (done-- > 0)
      IgnoringFailure([&] { storage.Rename(moves[done].second, moves[done].first); });
    throw;
  }
  for (const auto& draft : drafts) draft->is_published = true;
  for (size_t i = 0; i < old_files; ++i) IgnoringFailure([&] { storage.Remove(moves[i].second); });
}

}  // namespace tensorwire
