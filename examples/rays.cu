// The sinogram of an image of 2048x2048 texels: 2048 parallel rays at each of 180 angles, which
// take the nearest texel at each step.
//
//   texprobe advise --source rays.cu --size 2048x2048 --grid 2048x180

template <class Image>
__device__ float pattern(uint3 thread, Image image) {
  constexpr float centre = 1023.5F;
  float sine = 0;
  float cosine = 0;
  __sincosf(static_cast<float>(thread.y) * (3.1415927F / 180), &sine, &cosine);
  const float offset = static_cast<float>(thread.x) - centre;
  float x = centre - (offset * sine) - (1024 * cosine);
  float y = centre + (offset * cosine) - (1024 * sine);
  float sum = 0;
  for (int i = 0; i < 2048; ++i, x += cosine, y += sine) sum += image.point(x, y);
  return sum;
}
