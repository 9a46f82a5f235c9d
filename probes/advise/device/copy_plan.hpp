#pragma once

// `--emit` copies this into the user's code, so it includes nothing.
namespace texprobe {

// How a texture's texels are copied for another way of reading them.
struct CopyPlan {
  // The first two are read with plain loads, and the others through a texture. `in_place` is the
  // texture's own memory, which needs no copy.
  enum Memory : unsigned char { in_place, plain, linear, pitched, array, gathered };

  Memory memory;
  unsigned width;
  unsigned height;
  // Or the number of layers.
  unsigned depth;
  unsigned axes;
  unsigned texel_bytes;
  // Outside an array: the texels from one row to the next, and the rows from one slice to the next.
  unsigned pitch;
  unsigned rows;
  // What `settings_of` gives for the textures that this code was written for.
  unsigned settings;
};

}  // namespace texprobe
