#include <csignal>
#include <iostream>

#include "program.hpp"

int main(int argc, char** argv) {
  // A reader that leaves early must not end the process before its files are written.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  return texprobe::cli::run({argv + 1, argv + argc}, std::cout, std::cerr);
}
