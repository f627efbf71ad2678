// Stores a bundle's runs, all or none: a small bundle in one transaction, a large one in slices.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "service/ingest/bundle.h"
#include "store/db/slices.h"

namespace faultline {

/// Whether one transaction could store the bundle without keeping other uploads waiting, or filling
/// much of the `free_bytes` on the disk.
bool fits_one_transaction(const Bundle& bundle, std::uint64_t free_bytes);

/// Stores the runs and their flakes in the caller's transaction. Returns nothing, and writes
/// nothing, if a run has to wait for one that is being stored in slices.
std::optional<std::vector<Receipt>> write_bundle(Connection& database, const Bundle& bundle,
                                                 const Signing& signing);

/// Stores the runs and their flakes. They become visible with the slice that is open on return.
std::vector<Receipt> write_bundle(Slices& slices, const Bundle& bundle, const Signing& signing);

}  // namespace faultline
