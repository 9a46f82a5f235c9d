#include <gmock/gmock.h>

#include "host/formats/encoding.hpp"
#include "model_runs.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::formats {
namespace {

using namespace texprobe::testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(curve_file, reads_the_same_however_it_was_saved) {
  for (const char* text :
       {"footprint_bytes,cycles\n1024,30.5\n2048,31\n",
        "1024 30.5\n2048 31",
        "My GPU\r\n\r\nCycles;Size (KB)\r\n31;2\r\n;\r\n30,5;1\r\n",
        "# note\n\"FootprintKiB\"\t\"latency\"\tsm\n1\t30.5\t0\n2\t31\t0\n",
        "size\tlatency\n(KB)\t[cycles]\n1\t30,5\n2\t31\n",
        "# SIZE_KB,CYCLES\n1,30.5\n2,31\n",
        "bytes,cycles\r1024,\"30,5\"\r+2048,31\r",
        "KiB;cycles\n1.000;30.500\n2.000;31.000\n",
        "\uFEFFbytes,cycles\n1024,30.5\n2048,31\n",
        "19\" rack\n\"Size\r\n(KB)\",cycles\r\n1,30.5\r\n2,31\r\n",
        "# Size (KB),cycles\n# made today\n1,30.5\n2,31\n",
        "# Size (KB) Latency (cycles)\n1 30.5\n2 31\n",
        "Latency cycles  Size KB\n30,5 1\n31,0 2\n",
        "Size in kilobytes,cycles_err,latency\n1,2,30.5\n2,2,31\n",
        "# L1 size 256 KB, latency in cycles\n1024,30.5\n2048,31\n",
        "# latency vs. size, my GPU\n1024,30.5\n2048,31\n",
        "bytes,cycles\n1024,30.5,7\n2048,31,8\n",
        "bytes;cycles\n1024;30.500\n2048;31\n",
        "bytes,cycles,note\n1024,30.5,\"a\n2048,31,\"\n",
        "Latency by size, run,3\n2030,my GPU\nbytes,cycles\n1024,30.5\n2048,31\n",
        "# Results\n\n| Size | **Latency** |\n|:--|--:|\n| 1 KiB | 30.5 |\n| 2 KiB | 31 |\n\nEnd\n",
        "# Results\n\n| Working set | Latency |\n|--|--|\n| 1 KiB | 30.5 clk |\n| 2K | 31 clk |\n",
        "KB | cycles\r\n--- | ---\r\n1 | 30.5\r\n2 | 31\r\n",
        "+--+--+\n| KB | cycles |\n+--+--+\n| 1 | 30.5 |\n| 2 | 31 |\n+--+--+\n",
        "A\n\n  |KB|cycles|a|\n  |--|--|--|\n  |1|30.5|a, b|\n  |2|31|a, b|\nOn 2, 3 GPUs\n",
        "KB,cycles\n1,30.5 ± 2\n2,31+/-0.5\n",
        "KB,latency\n1,30.5 ± 2 cyc\n2,31 cycles ± 3%\n",
        "KB latency\n1 30.5 ± 2 cyc\n2 31 cyc +-1\n",
        "stride_bytes,bytes,cycles/load\n128,1024,30.5\n128,2048,31\n",
        "KB,L1/L2 latency / cycles\n1,30.5\n2,31\n",
        "KB,cycles per texture fetch\n1,30.5\n2,31\n",
        "bytes,cycles\n1024,30.5 # in L1\n2\u00A0KB,31\n",
        "1024 30.5 # in L1\n2048 31 <- the end of the sweep\n",
        "1024,30.5 cycles\n2K,31 cycles\n",
        "1 KB   30.5 cycles\n2 KB   31 cycles\n",
        "working set   mean latency   std dev\n---   ---   ---\n1 kB  30.5  1\n2 kB  31  1\n",
        "Size of the array in KB latency in cycles\n1 30.5\n2 31\n",
        "My GPU\n1024,30.5\n2048,31\nFinished 2 sizes in 3.2 s\nBye\n",
        "gpu,bytes,total_cycles,cycles_per_load\nA,1024,3050,30.5\nA,2048,3100,31\n",
        "bytes,iterations,cycles\n1024,1000,30.5\n2048,1000,31\n",
        "bytes,MB/s,cycles\n1024,900,30.5\n2048,800,31\n",
        "clock: 1 2 3\n 10 1980 1 16.2 30.5 30 30 31\n 10 1980 2 16.2 31 31 31 31\n"}) {
    EXPECT_THAT(recording_from_curve(as_utf8(text)).curve,
                ElementsAre(CurvePoint{1024, {30.5}}, CurvePoint{2048, {31}}))
        << text;
  }
}

TEST(curve_file, keeps_each_fetch) {
  EXPECT_THAT(recording_from_curve("bytes,cycles\n64,30\n64,200\n").curve,
              ElementsAre(CurvePoint{64, {30, 200}}));
  const std::string fetches = repeated(",114", 32) + ",\n";
  EXPECT_THAT(recording_from_curve("4096" + fetches + "8192" + fetches).curve,
              ElementsAre(CurvePoint{4096, std::vector(32, 114.0)},
                          CurvePoint{8192, std::vector(32, 114.0)}));
  EXPECT_THAT(recording_from_curve("run,bytes,cycles\n1,64,30\n2,64,40\n").curve,
              ElementsAre(CurvePoint{64, {30, 40}}));
}

TEST(curve_file, what_is_wrong_or_ambiguous_is_refused_by_line) {
  for (const auto& [text, cause] :
       {std::pair{"bytes,cycles\n64,30\n128,inf\n", "line 3: 'inf'"},
        {"bytes,cycles\n64,oops\n128,30\n", "line 2: 'oops'"},
        {"bytes,cycles\n64,30\n-128,30\n", "line 3: '-128'"},
        {"bytes,cycles\n64,nan\n128,\n", "holds no numbers"},
        {"KB,latency\n1,#N/A\n2,20 ± 1 ns\n", "--clock"},
        {"| Working set | Latency |\n|--|--|\n| 1 KiB | 30 ticks |\n", "line 3: '30 ticks'"},
        {"bytes;cycles\n16.000;30\n", "thousands separator"},
        {"bytes,latency_ns\n64,30\n", "is a time"},
        {"bytes,min_cycles,max_cycles\n64,30,40\n", "could be meant"},
        {"bytes,cycles\n64,1e12\n", "line 2: '1e12' in column 2 is not a number above 0 and up to"},
        {"bytes,cycles\n1,024,30\n", "line 2: it has 3 cells where 2 are due"},
        {"KB,cycles\n\"1,024\",30\n", "line 2: '1,024' in column 1 may have a thousands separator"},
        {"KB\tcycles\n512\t30\n1,024\t31\n", "line 3: '1,024' in column 1 may have"},
        {"KB\tcycles\n1.024\t30,5\n", "line 2: '1.024' in column 1 may have"},
        {"bytes;cycles\n64;700\n128;1.100\n", "line 3: '1.100' in column 2 may have"},
        {"bytes;cycles\n1 048 576;30\n", "line 2: '1 048 576' in column 1 has a thousands"},
        {"size,latency\nKB,ns\n1,30\n", "is a time"},
        {"clock: 1\n1 2 1 4 30 30 31\n1 2 2 4 3", "line 3: it is cut short"},
        {"bytes,cycles\n,30\n128,31\n", "line 2: column 1 is missing"},
        {"bytes,cycles\nn/a,30\n128,31\n", "line 2: 'n/a' in column 1"},
        {"\"Size\n(KB)\",cycles\n1,x\n", "line 3: 'x'"},
        {"# bytes,latency (ps)\n# run 2\n64,30\n", "line 1: 'latency (ps)' is a time"},
        {"Latency in ns\nbytes,latency\n64,30\n",
         "line 1: the latencies seem to be in nanoseconds"},
        {"bytes,time\n64,30\n", "'time' is a time"},
        {"log2 size,cycles\n12,30\n", "is not in bytes"},
        {"size,stddev cycles,mean\n64,2,30\n", "is a latency; name one with --column"},
        {"# KB,cycles\n1,30\n# bytes,cycles\n2048,30\n",
         "line 3: this header has other columns or units"},
        {"bytes,cycles\n64,300\n128,30", "line 3: it is cut short"},
        {"KB,cycles\n768,30\n1.024,31\n", "line 3: '1.024' in column 1 may have"},
        {"run size latency\n    KiB\n1 4 30\n",
         "line 2: blanks do not show which column each unit belongs to"},
        {"bytes,loads,cycles\n64,100,3500\n", "'cycles' may be the total of 'loads' fetches"},
        {"stride,KB,cycles\n32,1,30\n64,1,60\n", "the column 'stride' holds 2 curves"},
        {"size,GB/s\n1024,900\n", "holds bandwidths, not latencies"},
        {"index,cycles\n1,500\n2,30\n", "one walk"},
        {"500\n30\n30\n", "one walk"},
        {"size,latency\n1 KB,30 cycles\n2 KB,20 ns\n", "line 3: its latency has another unit"},
        {"1 KB,30 ns\n", "--clock"},
        {"bytes,cycles\n64,30\nSecond card\n64,40\n", "line 3: 'Second card' stands between"},
        {"1,2,3\n", "needs a header"},
        {"hello\n", "neither a recording nor a table"}}) {
    EXPECT_THAT(refusal([&] { recording_from_curve(text); }), HasSubstr(cause)) << text;
  }
}

TEST(curve_file, a_stride_is_no_footprint) {
  for (const std::string header :
       {"stride_bytes,cycles", "# stride,cycles", "cycles,Step size (B)", "line size,latency"})
    EXPECT_THAT(refusal([&] { recording_from_curve(header + "\n128,280\n256,280\n"); }),
                HasSubstr("and no footprint"))
        << header;
}

TEST(curve_file, a_time_for_anything_but_a_fetch_is_no_latency) {
  for (const char* name : {"cycles/byte", "cyclesPerByte", "latency (ns/B)", "latency/byte",
                           "cycles per 100 loads", "cycles_per_warp", "loads/cycle"})
    EXPECT_THAT(
        refusal([&] { recording_from_curve(std::string{"size_kb,"} + name + "\n4,7.5\n"); }),
        HasSubstr("is not the time of one fetch"))
        << name;
}

TEST(curve_file, a_row_without_a_latency_is_passed_over_with_a_note) {
  for (const char* text :
       {"KB,cycles\n1,#N/A\n2,30 cyc\n3,\n4,31 cyc\n", "KB cycles\n1 n/a\n2 30\n3 -\n4 31\n",
        "KB;cycles\n1;\n2;30\n4;31\n8;NaN\n"}) {
    const Recording recording = recording_from_curve(text);
    EXPECT_THAT(recording.curve, ElementsAre(CurvePoint{2048, {30}}, CurvePoint{4096, {31}}))
        << text;
    EXPECT_THAT(recording.note, HasSubstr("passed over: 2, the first on line 2")) << text;
  }
}

TEST(curve_file, stacked_curves_are_refused_and_a_repeated_sweep_is_not) {
  const auto stacked = [](const char* second) {
    return refusal([&] {
      recording_from_curve(std::string{"KB cycles\n4 30.2\n8 30.2\n16 210\n32 210\n"} + second);
    });
  };
  EXPECT_THAT(stacked("\n# texture\n4 90.3\n8 90.3\n16 330\n32 330\n"),
              HasSubstr("line 8: the sizes start again with other latencies"));
  EXPECT_THAT(stacked("4 30.2\n8 30.2\n16 30.2\n32 30.2\n"), HasSubstr("two curves; keep one"));
  EXPECT_THAT(stacked("4 34\n8 34\n16 235\n32 235\n"), HasSubstr("two curves; keep one"));
  EXPECT_EQ(stacked("# run 2\n4 30.4\n8 55\n16 208\n32 211\n"), "");
}

TEST(curve_file, text_without_a_table_has_no_first_row_to_quote) {
  EXPECT_THAT(refusal([] { recording_from_curve("small,30\nlarge,450\n"); }),
              ::testing::Not(HasSubstr("first '")));
}

TEST(curve_file, a_refusal_shows_the_two_columns_that_would_be_read) {
  EXPECT_THAT(refusal([] { recording_from_curve("run,KB,time\n1,4,30\n"); }),
              HasSubstr("column 2 ('KB', first '4') and column 3 ('time', first '30')"));
}

TEST(curve_file, sizes_in_several_units_are_not_taken_for_thousands) {
  EXPECT_THAT(recording_from_curve("size,cycles\n768 KB,30\n1.125 MB,31\n").curve,
              ElementsAre(CurvePoint{768 * kib, {30}}, CurvePoint{1152 * kib, {31}}));
}

TEST(curve_file, kilobytes_that_pass_for_bytes_give_no_capacity) {
  const std::string rows = "4,30\n8,30\n16,30\n32,30\n36,300\n64,300\n128,300\n";
  EXPECT_EQ(ok_number(estimate_of(recording_from_curve("KB,cycles\n" + rows), "l1.capacity")),
            32 * 1024);
  EXPECT_THAT(estimate_of(recording_from_curve("size,cycles\n" + rows), "l1.capacity").reason,
              HasSubstr("name their unit"));
}

TEST(curve_file, is_refused_past_each_limit) {
  std::string sweep;
  for (int bytes = 1; bytes <= 100'000; ++bytes) sweep += std::to_string(bytes) + ",30\n";
  EXPECT_EQ(recording_from_curve(sweep).curve.size(), 100'000);
  EXPECT_THAT(refusal([&] { recording_from_curve(sweep + "100001,30\n"); }),
              HasSubstr("line 100001: a curve may have 100000 footprints"));
  EXPECT_THAT(refusal([] { recording_from_curve(std::string(2'000'000, '1')); }),
              HasSubstr("line 1: it is longer than the limit of 1 MiB"));
  EXPECT_THAT(refusal([] { recording_from_curve(std::string(34'000'000, '\n')); }),
              HasSubstr("a table may have 33554432 lines"));
}

}  // namespace
}  // namespace texprobe::formats
