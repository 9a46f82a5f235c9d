// The one function that the page's script calls.

#include <spdlog/spdlog.h>

#include "host/teaching/page/requests.hpp"

/// The reply stays valid until the next call.
extern "C" const char* texprobe_answer(const char* request) {
  spdlog::set_level(spdlog::level::off);
  static std::string reply;
  reply = texprobe::page::reply_to(request);
  return reply.c_str();
}
