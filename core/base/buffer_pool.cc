#include "tensorwire/base/buffer_pool.h"

#include <atomic>
#include <bit>
#include <new>

namespace tensorwire::buffer_pool {
namespace {

// On AMD's CPUs, reading a file is five times slower into memory that lies 1 to 63 bytes further
// past the start of a page than the file's bytes do. That is just where malloc puts a large block.
constexpr std::align_val_t kAlignment{64};

#ifdef __SANITIZE_ADDRESS__
constexpr size_t kMostKept = 0;  // So that a use after Give is found.
#else
constexpr size_t kMostKept = 96 << 20;
#endif

// A block goes back to the shelf of the thread that has written it, whose core has it in its cache.
// The number of that shelf is stored before the block. There is no lock, which a fork could leave
// held.
constexpr size_t kShelves = 8;
constexpr size_t kSlotsASize = 16;
constexpr auto kHeadSize = static_cast<size_t>(kAlignment);
std::atomic<uint8_t*> kept[kShelves][2 * 26][kSlotsASize];
std::atomic<size_t> kept_bytes;
std::atomic<size_t> threads_seen;

// The sizes are powers of two, and one and a half times those.
auto& SlotsFor(size_t shelf, size_t size) {
  return kept[shelf % kShelves][2 * std::bit_width(size) - (std::has_single_bit(size) ? 2 : 1)];
}

uint8_t* TakeKept(size_t first_shelf, size_t size) {
  for (size_t shelf = first_shelf; shelf < first_shelf + kShelves; ++shelf) {
    for (std::atomic<uint8_t*>& slot : SlotsFor(shelf, size)) {
      uint8_t* const head = slot.load() != nullptr ? slot.exchange(nullptr) : nullptr;
      if (head == nullptr) continue;
      kept_bytes -= size;
      return head;
    }
  }
  return nullptr;
}

}  // namespace

uint8_t* Take(size_t& size) {
  thread_local const size_t own_shelf = threads_seen++ % kShelves;
  const size_t step = std::bit_floor(size) / 2;
  size = (size + step - 1) / step * step;
  uint8_t* head = TakeKept(own_shelf, size);
  if (head == nullptr) head = static_cast<uint8_t*>(operator new(kHeadSize + size, kAlignment));
  *head = own_shelf;
  return head + kHeadSize;
}

void Give(uint8_t* block, size_t size) {
  uint8_t* const head = block - kHeadSize;
  if ((kept_bytes += size) <= kMostKept) {
    for (std::atomic<uint8_t*>& slot : SlotsFor(*head, size)) {
      uint8_t* empty = nullptr;
      if (slot.load() == nullptr && slot.compare_exchange_strong(empty, head)) return;
    }
  }
  kept_bytes -= size;
  operator delete(head, kAlignment);
}

}  // namespace tensorwire::buffer_pool
