#include "probes/sharing/sharing.hpp"

namespace texprobe::sharing {
namespace {

std::string sharing_answer(const Findings& findings) {
  return range_sentence(pick(findings, l1_evicted),
                        "The share of a path's lines that another path's reads evict");
}

}  // namespace

View view() { return {"Hierarchy", sharing_answer}; }

}  // namespace texprobe::sharing
