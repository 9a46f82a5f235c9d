#include "probes/cuda/driver.hpp"

#include "probes/core/experiment/listing.hpp"

namespace texprobe::gpu {

FixedMemory::FixedMemory(std::uint64_t bytes)
    : bytes_{(bytes + (2 * mib) - 1) / (2 * mib) * (2 * mib)} {
  // Far from where the system puts anything.
  constexpr CUdeviceptr wished = CUdeviceptr{1} << 45U;
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  check(cudaGetDevice(&kind.location.id), "cudaGetDevice");
  CUmemGenericAllocationHandle pages = 0;
  const cudaError_t made =
      try_driver<decltype(cuMemCreate)>("cuMemCreate", &pages, bytes_, &kind, 0ULL);
  if (made == cudaErrorNotSupported)
    throw CannotRun("this GPU cannot map memory at a chosen address");
  check(made, "cuMemCreate of " + format_bytes(bytes_));
  call_driver<decltype(cuMemAddressReserve)>("cuMemAddressReserve", &address_, bytes_,
                                             listed_alignment_bytes, wished, 0ULL);
  call_driver<decltype(cuMemMap)>("cuMemMap", address_, bytes_, std::size_t{0}, pages, 0ULL);
  // The pages now last as long as their mapping.
  call_driver<decltype(cuMemRelease)>("cuMemRelease", pages);
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  call_driver<decltype(cuMemSetAccess)>("cuMemSetAccess", address_, bytes_, &access,
                                        std::size_t{1});
}

FixedMemory::~FixedMemory() {
  try_driver<decltype(cuMemUnmap)>("cuMemUnmap", address_, bytes_);
  try_driver<decltype(cuMemAddressFree)>("cuMemAddressFree", address_, bytes_);
}

}  // namespace texprobe::gpu
