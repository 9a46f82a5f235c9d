#include "probes/advise/compile/checkable.hpp"

#include "probes/advise/compile/ptx_words.hpp"
#include "probes/core/experiment/checks.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::advise {
namespace {

struct Obstacle {
  /// How its words start in PTX.
  std::vector<std::string_view> starts;
  const char* fault;
};

const std::vector<Obstacle>& obstacles() {
  static const std::vector<Obstacle> all{
      {{"shfl.", "vote.", "match.", "redux.", "activemask.", "elect.", "mma.", "wmma.", "bar.red.",
        "barrier.red."},
       "passes values between threads, as a shuffle or a vote does, so its results would change "
       "with the block; let each thread return its own part"},
      {{".shared"},
       "uses shared memory, so its results would change with the block; let each thread read its "
       "own samples"},
      {{"atom.", "red."},
       "uses atomics, so its results would depend on the order of the threads; let each thread "
       "return its own part"},
      {{"st.global.", "st.volatile.global."},
       "writes to a variable that all threads share, so its results would depend on their order; "
       "make the variable local, and return the result"},
      {{"%clock", "%globaltimer"}, "reads a clock, so its results would differ in every run"},
      {{"%tid", "%ctaid", "%ntid", "%nctaid", "%laneid", "%lanemask", "%warpid", "%smid"},
       "reads threadIdx, blockIdx, their sizes or a lane's number, which change with the block; "
       "use "
       "`thread`, the position in the whole grid"}};
  return all;
}

}  // namespace

void require_checkable(const std::string& file, const std::string& ptx) {
  const PtxWords words{ptx, "texprobe_survey"};
  for (const auto& [starts, fault] : obstacles())
    demand(!words.has_any(starts), file + " " + fault);
  for (const std::string& symbol : words.unset_variables())
    throw InputError(file + " uses `" + name_of_symbol(symbol) +
                     "`, which holds only zeros, since nothing here fills it; give it your "
                     "program's values in its definition, or make it constexpr if zeros are right");
}

}  // namespace texprobe::advise
