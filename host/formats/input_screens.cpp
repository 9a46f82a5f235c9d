#include "input_screens.hpp"

#include "encoding.hpp"
#include "footprint_limit.hpp"
#include "json_reading.hpp"
#include "limits.hpp"
#include "npy.hpp"
#include "trace_reader.hpp"

namespace texprobe::formats {
namespace {

void pass(std::string_view /*piece*/) {}

/// The screen that `choose` gives for the first piece.
Screen chosen_by(Screen (*choose)(std::string_view first)) {
  return [choose, screen = Screen{}](std::string_view piece) mutable {
    if (!screen) screen = choose(piece);
    screen(piece);
  };
}

/// `screen`, for a text that starts with `first`. Only UTF-16 needs converting, since the others
/// write line ends, digits and brackets alike.
Screen decoding(std::string_view first, Screen screen) {
  if (!is_utf16(first)) return screen;
  return [little_endian = first.front() == '\xFF', screen = std::move(screen)](
             std::string_view piece) { screen(outline_of_utf16(piece, little_endian)); };
}

/// JSON may start with any number of blanks, and a curve may not.
Screen screen_after_blanks() {
  return [json = JsonLimits{}, bytes = std::size_t{0},
          started = false](std::string_view text) mutable {
    // The first piece is known to be blank, but for a byte order mark.
    if (!started && bytes > 0 && !is_blank(text)) {
      started = true;
      if (!is_json(text)) check_head(bytes, json.line());
    }
    bytes += text.size();
    json.check(text);
  };
}

Screen screen_for_recording(std::string_view first) {
  const std::string start = as_utf8(std::string{first});
  if (is_blank(start)) return decoding(first, screen_after_blanks());
  if (is_json(start))
    return decoding(first,
                    [json = JsonLimits{}](std::string_view text) mutable { json.check(text); });
  return decoding(first, [table = TableLimits{},
                          footprints = FootprintLimit{start}](std::string_view text) mutable {
    table.check(text);
    footprints.check(text);
  });
}

Screen screen_for_trace(std::string_view first) {
  check_trace_start(first);
  if (NpyArray::starts(first)) return pass;
  return decoding(first,
                  [table = TableLimits{}](std::string_view text) mutable { table.check(text); });
}

}  // namespace

Screen recording_screen() { return chosen_by(screen_for_recording); }

Screen trace_screen() { return chosen_by(screen_for_trace); }

}  // namespace texprobe::formats
