#include "probes/reuse/reuse.hpp"

namespace texprobe::reuse {
namespace {

std::string reuse_answer(const Findings& findings) {
  return range_sentence(pick(findings, l1_reuse), "The share of a lane's nearby reads that hit");
}

}  // namespace

View view() { return {"Locality", reuse_answer}; }

}  // namespace texprobe::reuse
