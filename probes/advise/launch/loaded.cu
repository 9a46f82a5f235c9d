#include "probes/advise/launch/loaded.cuh"

#include <algorithm>
#include <cstring>

#include "probes/advise/launch/differences.cuh"

namespace texprobe::advise::launches {

using namespace gpu;

namespace {

/// Zeros that follow each array, where a kernel that was given too short a one leaves its mark.
constexpr std::uint64_t guard_bytes = 64 * kib;

/// More dynamic shared memory than this must be asked for.
constexpr std::uint32_t usual_shared_bytes = 48 * kib;

char* start_of(Buffer& buffer) { return buffer.hold<char>(0); }

cudaChannelFormatDesc format_for(const LaunchImage& image) {
  const auto bits = [&](std::uint32_t channel) {
    return channel < image.channels ? static_cast<int>(8 * bytes_of(image.type)) : 0;
  };
  const cudaChannelFormatKind whole =
      is_unsigned(image.type) ? cudaChannelFormatKindUnsigned : cudaChannelFormatKindSigned;
  return {bits(0), bits(1), bits(2), bits(3),
          is_float(image.type) ? cudaChannelFormatKindFloat : whole};
}

cudaTextureDesc sampling_of(const LaunchImage& image) {
  constexpr std::array modes{cudaAddressModeClamp, cudaAddressModeBorder, cudaAddressModeWrap,
                             cudaAddressModeMirror};
  cudaTextureDesc sampling{};
  for (std::size_t axis = 0; axis < image.address.size(); ++axis)
    sampling.addressMode[axis] = modes[static_cast<std::size_t>(image.address[axis])];
  std::ranges::copy(image.border, sampling.borderColor);
  if (image.interpolates) sampling.filterMode = cudaFilterModeLinear;
  if (image.normalized_values) sampling.readMode = cudaReadModeNormalizedFloat;
  sampling.normalizedCoords = image.normalized_coordinates ? 1 : 0;
  return sampling;
}

/// Copies between `array` and the rows that lie end to end at `rows`.
void copy_texels(cudaArray_t array, const char* rows, const LaunchImage& image, bool to_array) {
  const auto [width, height, depth] = image.extent;
  cudaMemcpy3DParms copy{};
  (to_array ? copy.dstArray : copy.srcArray) = array;
  (to_array ? copy.srcPtr : copy.dstPtr) = cudaPitchedPtr{
      const_cast<char*>(rows), std::size_t{width} * image.texel_bytes(), width, height};
  copy.extent = {width, height, depth};
  copy.kind = cudaMemcpyDefault;
  check(cudaMemcpy3DAsync(&copy), "cudaMemcpy3DAsync");
}

/// For a call that fails if the GPU does not allow what the user or a variant asks for.
void check_allowed(cudaError_t status, const std::string& what) {
  if (status == cudaErrorInvalidValue || status == cudaErrorInvalidChannelDescriptor) {
    static_cast<void>(cudaGetLastError());
    throw CannotRun("this GPU does not allow " + what);
  }
  check(status, what);
}

void set_handle(std::string& bytes, std::uint64_t at_byte, std::uint64_t handle) {
  std::memcpy(&bytes[at_byte], &handle, sizeof handle);
}

}  // namespace

void LoadedLaunch::load(const LaunchMemory& memory, Held& held) {
  const LaunchImage& image = memory.image;
  const char* const data = memory.numbers.bytes.data();
  const bool is_texture = memory.kind == LaunchMemory::Kind::texture;
  held.type = memory.numbers.type;
  if (!is_texture) {
    held.bytes = memory.numbers.size_bytes();
    held.live.hold<char>(held.bytes + guard_bytes);
    copy(held.initial.hold<char>(held.bytes + guard_bytes), data, memory.numbers.bytes.size());
  }
  if (memory.kind == LaunchMemory::Kind::array) return;

  const auto [width, height, depth] = image.extent;
  const std::size_t row_bytes = std::size_t{width} * image.texel_bytes();
  const cudaChannelFormatDesc format = format_for(image);
  const std::string what = "an image of " + short_shape(image.extent) + " texels";
  cudaResourceDesc resource{};
  if (image.storage == Storage::linear) {
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {held.live.hold<char>(row_bytes), format, row_bytes};
    copy(start_of(held.live), data, row_bytes);
  } else if (image.storage == Storage::pitched) {
    const std::size_t pitch = image.pitch_bytes;
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {held.live.hold<char>(pitch * height), format, width, height, pitch};
    check(cudaMemcpy2D(start_of(held.live), pitch, data, row_bytes, row_bytes, height,
                       cudaMemcpyDefault),
          "cudaMemcpy2D");
  } else {
    const cudaExtent extent{width, image.axes > 1 ? height : 0,
                            image.axes > 2 || image.layered ? depth : 0};
    const unsigned flags =
        (image.layered ? cudaArrayLayered : 0) | (is_texture ? 0 : cudaArraySurfaceLoadStore);
    check_allowed(cudaMalloc3DArray(held.array.put(), &format, extent, flags), what);
    resource.res.array.array = held.array.get();
    copy_texels(held.array.get(), data, image, true);
  }
  const cudaTextureDesc sampling = sampling_of(image);
  check_allowed(is_texture
                    ? cudaCreateTextureObject(held.texture.put(), &resource, &sampling, nullptr)
                    : cudaCreateSurfaceObject(held.surface.put(), &resource),
                what + " in this kind of memory");
}

LoadedLaunch::LoadedLaunch(std::shared_ptr<const KernelLaunch> launch)
    : launch_{std::move(launch)} {
  for (const LaunchMemory& memory : launch_->memories) {
    try {
      load(memory, held_.emplace_back());
    } catch (const OutOfMemory&) {
      throw OutOfMemory(memory.name + " takes " + format_bytes(memory.numbers.size_bytes()) +
                        ", and the GPU has too little free memory for it and the copies that "
                        "restore and check it");
    } catch (const CannotRun& error) {
      throw CannotRun(memory.name + ": " + error.what());
    }
  }
  for (const LaunchValue& constant : launch_->constants) {
    const std::string bytes = with_addresses(constant);
    Held& held = held_.emplace_back(Held{constant.type.value_or(Number::uint8), bytes.size()});
    held.live.hold<char>(held.bytes + guard_bytes);
    copy(held.initial.hold<char>(held.bytes + guard_bytes), bytes.data(), bytes.size());
  }
}

std::string LoadedLaunch::with_addresses(const LaunchValue& value) {
  std::string bytes = value.bytes;
  for (const LaunchLink& link : value.links) {
    Held& held = held_[link.memory];
    const bool is_array = launch_->memories[link.memory].kind == LaunchMemory::Kind::array;
    set_handle(bytes, link.at_byte,
               is_array ? std::bit_cast<std::uint64_t>(start_of(held.live)) + link.offset_bytes
                        : held.texture.get() + held.surface.get());
  }
  return bytes;
}

LoadedLaunch::KeptCopy& LoadedLaunch::copy_of(const CopiedImage& image) {
  const auto key = [](const CopiedImage& of) {
    return std::tie(of.memory, of.plan.memory, of.plan.pitch, of.plan.rows);
  };
  for (KeptCopy& kept : copies_)
    if (key(kept.image) == key(image)) return kept;
  std::list<KeptCopy> made;
  KeptCopy& kept = made.emplace_back(image);
  // The first filling also makes the copy.
  constexpr int timed_fills = 3;
  std::array<Event, 2> events;
  for (int i = 0; i <= timed_fills; ++i) {
    check_allowed(kept.copy.fill(held_[image.memory].texture.get()), "that copy of the image");
    if (i % timed_fills == 0) record(events[i / timed_fills]);
  }
  finish();
  if (image.plan.memory != CopyPlan::in_place)
    kept.fill_us = nanoseconds_between(events[0], events[1]) / 1000 / timed_fills;
  copies_.splice(copies_.end(), made);
  return kept;
}

LoadedLaunch::Ready LoadedLaunch::prepare(const Build& build) {
  auto symbol = build.compiled->symbols.begin();
  Ready ready{
      {Module{build.compiled->code}, nullptr, build.grid, build.block, launch_->shared_bytes}};
  ready.function = ready.module.kernel((symbol++)->c_str());
  check_block(ready.function, build.block);
  if (launch_->shared_bytes > usual_shared_bytes / 2)
    check_allowed(
        try_driver<decltype(cuFuncSetAttribute)>("cuFuncSetAttribute", ready.function,
                                                 CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                                 static_cast<int>(launch_->shared_bytes)),
        format_bytes(launch_->shared_bytes) + " of dynamic shared memory for this kernel");
  for (const LaunchValue& argument : launch_->arguments)
    ready.arguments.push_back(with_addresses(argument));
  if (build.wraps) ready.arguments.push_back(argument_from(launch_->grid));
  while (ready.variables.size() < launch_->constants.size())
    ready.variables.push_back(ready.module.variable<char>((symbol++)->c_str()));
  for (const CopiedImage& image : build.copies) {
    const KeptCopy& kept = copy_of(image);
    ready.copy_us += kept.fill_us;
    set_handle(ready.arguments[image.argument], image.at_byte, kept.copy.handle());
    if (image.to_table)
      copy(ready.module.variable<char>((symbol++)->c_str()),
           static_cast<const char*>(kept.copy.memory()),
           launch_->memories[image.memory].numbers.size_bytes());
  }
  return ready;
}

void LoadedLaunch::exchange(const Ready& ready, std::size_t position, bool to_live) {
  Held& held = held_[position];
  char* const live = start_of(held.live);
  if (position >= launch_->memories.size()) {
    char* const variable = ready.variables[position - launch_->memories.size()];
    copy(to_live ? live : variable, to_live ? variable : live, held.bytes);
  } else if (held.surface.get() != 0) {
    copy_texels(held.array.get(), live, launch_->memories[position].image, !to_live);
  }
}

void LoadedLaunch::restore(const Ready& ready, const Outcome* only) {
  for (std::size_t i = 0; i < held_.size(); ++i) {
    if (held_[i].bytes == 0 || (only != nullptr && !(*only)[i])) continue;
    copy(start_of(held_[i].live), start_of(held_[i].initial), held_[i].bytes + guard_bytes);
    exchange(ready, i, false);
  }
}

Outcome LoadedLaunch::keep(const Ready& ready) {
  Outcome outcome(held_.size());
  for (std::size_t i = 0; i < held_.size(); ++i) {
    Held& held = held_[i];
    if (held.bytes == 0) continue;
    exchange(ready, i, true);
    if (share_apart(start_of(held.live), start_of(held.initial), held.bytes, held.type, scratch_) ==
        0)
      continue;
    outcome[i] = std::make_unique<Buffer>();
    copy(outcome[i]->hold<char>(held.bytes + guard_bytes), start_of(held.live),
         held.bytes + guard_bytes);
  }
  return outcome;
}

double LoadedLaunch::difference_from(const Ready& ready, const Outcome& due) {
  double largest = 0;
  for (std::size_t i = 0; i < held_.size(); ++i) {
    Held& held = held_[i];
    if (held.bytes == 0) continue;
    exchange(ready, i, true);
    largest = std::max(largest,
                       share_apart(start_of(held.live), start_of(due[i] ? *due[i] : held.initial),
                                   held.bytes, held.type, scratch_));
  }
  return largest;
}

std::string LoadedLaunch::overrun_array() {
  for (std::size_t i = 0; i < launch_->memories.size(); ++i) {
    if (held_[i].bytes == 0) continue;
    const std::vector<char> guard = download(start_of(held_[i].live) + held_[i].bytes, guard_bytes);
    if (std::ranges::count(guard, 0) < std::ssize(guard)) return launch_->memories[i].name;
  }
  return "";
}

}  // namespace texprobe::advise::launches
