#pragma once

#include "probes/core/probe.hpp"

namespace texprobe::size {

inline constexpr Sweep size_sweep{"size"};

inline constexpr Key<std::string> shape_key{"shape"};

/// The capacity in bytes for a dense walk at the smallest carve-out, if it can be found.
std::optional<std::uint64_t> measure_capacity(Campaign& campaign, const Subject& subject);

/// The same, but nothing if the device lacks its experiments, since the caller can do without.
std::optional<std::uint64_t> capacity_if_known(Campaign& campaign, const Subject& subject);

/// How many places of `base`'s stride stay resident.
void measure_sparse_capacity(Campaign& campaign, const Chase& base);

/// `l1.capacity` for the dense sequential walk at the smallest carve-out recorded.
Estimate dense_capacity(const IndexedRecording& recording, const Subject& subject);

/// The most that L1 holds of `subject` beside `carveout_bytes`. Where the recording does not show
/// that, it may be as much as any known L1 holds.
double most_l1_bytes(const IndexedRecording& recording, const Subject& subject,
                     std::uint32_t carveout_bytes);
inline constexpr std::uint64_t largest_l1_bytes = 256 * kib;

}  // namespace texprobe::size
