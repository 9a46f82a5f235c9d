// Measures the L1 capacity for 2D textures, as an autotuner would before it sizes its tiles.

#include <iostream>
#include <span>
#include <texprobe/measure.hpp>

int main(int argc, char** argv) try {
  const auto device = texprobe::open_device(argc > 1 ? std::span{argv, 2}[1] : "0");
  const texprobe::Recording recording = texprobe::run_probe(*device, "size", {{"path", "array2d"}});
  std::cout << texprobe::number_of(texprobe::analyze(recording), "l1.capacity") << " bytes\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
