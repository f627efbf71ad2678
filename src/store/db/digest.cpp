#include "store/db/digest.h"

#include <xxhash.h>

#include "faultline/report.h"

namespace faultline {
namespace {

std::string to_hex(XXH128_hash_t hash) { return format_id(hash.high64) + format_id(hash.low64); }

}  // namespace

void Digest::Free::operator()(XXH3_state_s* state) const { XXH3_freeState(state); }

Digest::Digest() : state_(XXH3_createState()) {
  if (XXH3_128bits_reset(state_.get()) != XXH_OK) throw std::bad_alloc();
}

void Digest::add(std::string_view bytes) {
  XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
}

std::string Digest::hex() const { return to_hex(XXH3_128bits_digest(state_.get())); }

std::string Digest::of(std::string_view bytes) {
  return to_hex(XXH3_128bits(bytes.data(), bytes.size()));
}

}  // namespace faultline
