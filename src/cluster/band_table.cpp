#include "cluster/band_table.h"

#include <utility>

namespace faultline {

void BandTable::reserve(std::size_t entries) {
  const std::size_t wanted = entries + entries / 2;
  if (wanted <= slots_.size()) return;
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(wanted));
  size_ = 0;
  for (const Slot slot : old) {
    if (slot.value != vacant) put(slot);
  }
}

void BandTable::insert(std::uint32_t key, std::uint32_t value) {
  if (size_ + size_ / 2 >= slots_.size()) reserve(2 * size_);
  put({key, value});
}

void BandTable::put(Slot entry) {
  int taken = 0;
  std::size_t slot = home(entry.key);
  for (; slots_[slot].value != vacant; slot = next(slot)) {
    if (slots_[slot].key == entry.key && ++taken == bucket_size) return;
  }
  slots_[slot] = entry;
  ++size_;
}

void BandTable::find(std::uint32_t key, std::vector<std::uint32_t>& values) const {
  for (std::size_t slot = home(key); slots_[slot].value != vacant; slot = next(slot)) {
    if (slots_[slot].key == key) values.push_back(slots_[slot].value);
  }
}

}  // namespace faultline
