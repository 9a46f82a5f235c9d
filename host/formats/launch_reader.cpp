#include "host/formats/launch_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <regex>

#include "host/formats/encoding.hpp"
#include "host/formats/json_reading.hpp"
#include "host/formats/npy.hpp"
#include "probes/core/experiment/gpu.hpp"
#include "texprobe/detail/units.hpp"

namespace texprobe::formats {
namespace {

using detail::within;

/// CUDA's limits on a kernel's parameters, and on a grid along y and z.
constexpr std::size_t most_argument_bytes = 32764;
constexpr std::uint32_t most_grid_side = 65535;

/// A `__device__` variable may be far larger than an argument.
constexpr std::size_t most_variable_bytes = 256 * mib;

constexpr std::size_t most_memories = 200;

/// Far beyond any GPU's memory, and far from overflowing.
constexpr double most_zeros = 0x1p47;

/// One object of the file. A field that nothing asks for is refused, since it may be a slip that
/// would leave a default in force.
class Entry {
 public:
  explicit Entry(const Json& json) : json_{&json} {
    demand(json.kind() == JsonKind::object,
           "expected an object in braces, found " + name_of(json.kind()));
  }

  [[nodiscard]] bool has(const char* name) const { return json_->find(name) != nullptr; }

  /// What `read` makes of the field, or else `usual`.
  template <class T>
  T get(const char* name, T usual, auto read) {
    find_or_add(asked_, name);
    if (!has(name)) return usual;
    return within(name, [&]() -> T { return read(*json_->find(name)); });
  }

  auto get(const char* name, auto read) {
    demand(has(name), fmt::format("it lacks \"{}\"", name));
    return get(name, decltype(read(*json_)){}, read);
  }

  void refuse_others() const {
    for (const JsonField& field : json_->fields())
      demand(
          std::ranges::count(asked_, field.name) > 0,
          fmt::format("it has no use for \"{}\"; its fields are {}", field.name, joined(asked_)));
  }

 private:
  const Json* json_;
  std::vector<std::string> asked_;
};

std::string text_in(const Json& json) {
  expect(json.kind() == JsonKind::string, json, "text");
  return std::string{json.text()};
}

bool flag_in(const Json& json) {
  expect(json.kind() == JsonKind::boolean, json, "true or false");
  return json.text() == "true";
}

std::span<const Json> list_in(const Json& json) {
  expect(json.kind() == JsonKind::array, json, "a list");
  return json.items();
}

auto whole_from(std::uint64_t least, std::uint64_t most) {
  return [=](const Json& json) {
    const std::optional<std::uint64_t> whole = json.as<std::uint64_t>();
    expect(whole && *whole >= least && *whole <= most, json,
           fmt::format("a whole number from {} to {}", least, most));
    return *whole;
  };
}

template <class Enum>
Enum choice_in(const Json& json) {
  return from_name<Enum>(text_in(json));
}

/// Whether the field has the `second` of two values.
auto is_second(const char* noun, const char* first, const char* second) {
  return [=](const Json& json) {
    return position_among(std::array{first, second}, text_in(json), noun) == 1;
  };
}

/// One item stands for a list of one.
std::span<const Json> items_in(const Json& json, std::size_t most) {
  if (json.kind() != JsonKind::array) return {&json, 1};
  demand(!json.items().empty() && json.items().size() <= most,
         fmt::format("expected from 1 to {} items, found {}", most, json.items().size()));
  return json.items();
}

Coord sides_in(const Json& json) {
  Coord sides{1, 1, 1};
  std::ranges::transform(items_in(json, 3), sides.begin(), [](const Json& side) {
    return static_cast<std::uint32_t>(whole_from(1, INT32_MAX)(side));
  });
  return sides;
}

std::string bytes_of_number(const Json& json, Number type) {
  const std::uint32_t size = bytes_of(type);
  std::uint64_t bits = 0;
  if (is_float(type)) {
    demand(type != Number::float16, "give a float16 as the uint16 that has its bits");
    const std::optional<double> number = json.as<double>();
    expect(number && (size == 8 || std::abs(*number) <= 0x1.ffffffp127), json,
           "a number that fits " + name_of(type));
    bits = size == 8 ? std::bit_cast<std::uint64_t>(*number)
                     : std::bit_cast<std::uint32_t>(static_cast<float>(*number));
  } else if (json.kind() == JsonKind::boolean) {
    bits = flag_in(json) ? 1 : 0;
  } else {
    const std::uint64_t most = UINT64_MAX >> (64 - (8 * size) + (is_unsigned(type) ? 0 : 1));
    const std::optional<std::uint64_t> whole = json.as<std::uint64_t>();
    bits = whole.value_or(static_cast<std::uint64_t>(json.as<std::int64_t>().value_or(0)));
    expect(whole ? bits <= most : !is_unsigned(type) && ~bits <= most, json,
           "a whole number that fits " + name_of(type));
  }
  return {std::bit_cast<std::array<char, 8>>(bits).data(), size};
}

Number number_type_in(const Json& json) {
  return text_in(json) == "bool" ? Number::uint8 : choice_in<Number>(json);
}

/// The shape and the format, which a surface has too.
LaunchImage image_of(Entry& entry, const NumberArray& numbers) {
  LaunchImage image{numbers.type};
  demand(bytes_of(numbers.type) <= 4,
         "its texels are " + name_of(numbers.type) +
             ", and a GPU's have at most 32 bits in a channel; save them as float32 or int32");
  image.channels =
      static_cast<std::uint32_t>(entry.get("channels", std::uint64_t{1}, whole_from(1, 4)));
  demand(image.channels != 3, "a texel has 1, 2 or 4 channels; pad three to four");
  image.layered = entry.get("layered", false, flag_in);
  std::vector<std::uint64_t> sides{numbers.shape.rbegin(), numbers.shape.rend()};
  const std::string shape = "its shape is " + numbers.shape_text();
  if (image.channels > 1) {
    demand(!sides.empty() && sides.front() == image.channels,
           fmt::format("{}, and the last axis must be its {} channels", shape, image.channels));
    sides.erase(sides.begin());
  }
  demand(sides.size() >= (image.layered ? 2 : 1) && sides.size() <= 3,
         shape + (image.layered ? ", and must be (layers, width) or (layers, height, width)"
                                : ", and must be (width,), (height, width) or (depth, height, "
                                  "width); if the last axis is channels, give \"channels\""));
  demand(std::ranges::max(sides) <= INT32_MAX, shape + ", which is too long for an image");
  image.axes = static_cast<std::uint32_t>(sides.size()) - (image.layered ? 1 : 0);
  if (image.layered && image.axes == 1) sides.insert(sides.begin() + 1, 1);
  std::ranges::transform(sides, image.extent.begin(),
                         [](std::uint64_t side) { return static_cast<std::uint32_t>(side); });
  return image;
}

void read_sampling(Entry& entry, LaunchImage& image) {
  image.storage = entry.get("memory", std::optional<Storage>{}, choice_in<Storage>);
  image.pitch_bytes = entry.get("pitch_bytes", std::uint64_t{0}, whole_from(0, INT32_MAX));
  image.interpolates = entry.get("filter", false, is_second("filter", "point", "linear"));
  image.normalized_values = entry.get("read", false, is_second("read", "element", "normalized"));
  image.normalized_coordinates = entry.get("normalized_coordinates", false, flag_in);
  image.address = entry.get("address", image.address, [](const Json& json) {
    const std::span<const Json> modes = items_in(json, 3);
    std::array<Address, 3> address{};
    for (std::size_t axis = 0; axis < address.size(); ++axis)
      address[axis] = choice_in<Address>(modes[std::min(axis, modes.size() - 1)]);
    return address;
  });
  image.border = entry.get("border", image.border, [](const Json& json) {
    std::array<float, 4> border{};
    std::ranges::transform(items_in(json, 4), border.begin(), [](const Json& channel) {
      const std::optional<double> number = channel.as<double>();
      expect(number && std::abs(*number) < 1e38, channel, "a float");
      return static_cast<float>(*number);
    });
    return border;
  });
  // Without normalized coordinates, CUDA clamps in place of repeating.
  for (Address& mode : image.address)
    if (repeats(mode) && !image.normalized_coordinates) mode = Address::clamp;

  const std::string type = name_of(image.type);
  demand(!image.normalized_values || bytes_of(image.type) <= 2,
         "only texels of 8 or 16 bits can be read as normalized, and these are " + type);
  if (is_float(image.type)) image.normalized_values = false;
  demand(image.storage != Storage::linear || (image.axes == 1 && !image.layered),
         "a texture in linear memory has one axis");
  // CUDA neither filters nor addresses there, whatever the texture's description says.
  if (image.storage == Storage::linear) image.interpolates = false;
  demand(!image.interpolates || is_float(image.type) || image.normalized_values,
         "the filter gives floats, so texels of " + type + R"( need "read": "normalized")");
  demand(image.storage != Storage::pitched || (image.axes == 2 && !image.layered),
         "a texture in pitched memory has two axes");
  const std::uint64_t row_bytes = std::uint64_t{image.extent[0]} * image.texel_bytes();
  demand(image.pitch_bytes == 0 ||
             (image.storage == Storage::pitched && image.pitch_bytes >= row_bytes &&
              image.pitch_bytes % image.texel_bytes() == 0),
         "\"pitch_bytes\" goes with \"memory\": \"pitched\", and must be whole texels, enough for "
         "a row");
  if (image.storage == Storage::pitched && image.pitch_bytes == 0)
    image.pitch_bytes = usual_pitch(row_bytes);
}

class LaunchReader {
 public:
  explicit LaunchReader(const std::function<FileView(const std::string&)>& open) : open_{&open} {}

  /// An argument, or a constant.
  LaunchValue value_in(const Json& json, const std::string& name) {
    LaunchValue value{name};
    Entry entry{json};
    if (entry.has("value")) {
      value.type = entry.get("type", number_type_in);
      value.bytes = entry.get("value", [&](const Json& numbers) {
        return joined(
            items_in(numbers, most_argument_bytes),
            [&](const Json& number) { return bytes_of_number(number, *value.type); }, "");
      });
    } else if (entry.has("bytes")) {
      value.opaque = true;
      value.bytes = entry.get("bytes", [&](const Json& file) {
        const FileView view = (*open_)(text_in(file));
        demand(view.bytes.size() <= most_variable_bytes, text_in(file) + " is over " +
                                                             format_bytes(most_variable_bytes) +
                                                             R"(; for a pointer, give "array")");
        if (!is_npy(view.bytes)) return std::string{view.bytes};
        const NumberArray array = array_in(text_in(file), view);
        value.type = array.type;
        return std::string{array.bytes};
      });
      value.links = entry.get("fields", value.links,
                              [&](const Json& fields) { return links_in(fields, value); });
    } else {
      value.bytes.resize(sizeof(std::uint64_t));
      value.links = {link_in(entry, name)};
    }
    entry.refuse_others();
    return value;
  }

  std::vector<LaunchMemory> memories;

 private:
  static NumberArray array_in(const std::string& name, const FileView& view) {
    NumberArray array = array_in_file(name, view);
    demand(array.count() > 0, name + " holds no numbers");
    return array;
  }

  static NumberArray zeros_in(Entry& entry) {
    NumberArray zeros{entry.get("type", number_type_in)};
    zeros.shape = entry.get("zeros", [](const Json& json) {
      std::vector<std::uint64_t> shape;
      double count = 1;
      for (const Json& side : items_in(json, 32))
        count *= static_cast<double>(shape.emplace_back(whole_from(1, UINT64_MAX)(side)));
      demand(count <= most_zeros, "that is too large for any memory");
      return shape;
    });
    return zeros;
  }

  std::vector<LaunchLink> links_in(const Json& fields, const LaunchValue& value) {
    std::vector<LaunchLink> links;
    for (const Json& field : list_in(fields)) {
      Entry entry{field};
      const std::uint64_t at = entry.get("at_byte", whole_from(0, UINT32_MAX));
      demand(at % 8 == 0 && at + 8 <= value.bytes.size() &&
                 std::ranges::count(links, at, &LaunchLink::at_byte) == 0,
             fmt::format("at_byte {} must be a multiple of 8 within its {} bytes, and come once",
                         at, value.bytes.size()));
      links.push_back(link_in(entry, fmt::format("byte {} of {}", at, value.name)));
      links.back().at_byte = at;
      entry.refuse_others();
    }
    return links;
  }

  LaunchLink link_in(Entry& entry, const std::string& name) {
    using enum LaunchMemory::Kind;
    constexpr std::array kinds{"array", "texture", "surface"};
    const auto position = static_cast<std::size_t>(
        std::ranges::find_if(kinds, [&](auto kind) { return entry.has(kind); }) - kinds.begin());
    demand(position < kinds.size() || entry.has("zeros"),
           "it must have one of \"value\", \"bytes\", \"array\", \"zeros\", \"texture\" and "
           "\"surface\"");
    LaunchMemory memory{.name = name};
    if (position == kinds.size()) {
      memory.numbers = zeros_in(entry);
    } else {
      memory.kind = static_cast<LaunchMemory::Kind>(position);
      memory.numbers = entry.get(kinds[position], [&](const Json& file) {
        return array_in(text_in(file), (*open_)(text_in(file)));
      });
      const std::string file = entry.get(kinds[position], text_in);
      memory.name += " (" + file + ")";
      within(file, [&] {
        if (memory.kind != array) memory.image = image_of(entry, memory.numbers);
        if (memory.kind == texture) read_sampling(entry, memory.image);
      });
    }
    LaunchLink link{.memory = memories.size()};
    if (memory.kind == array) {
      link.offset_bytes =
          entry.get("offset_bytes", link.offset_bytes, whole_from(0, memory.numbers.size_bytes()));
      if (entry.has("buffer"))
        link.memory = buffers_.emplace(entry.get("buffer", text_in), link.memory).first->second;
    }
    if (link.memory == memories.size()) memories.push_back(memory);
    demand(memories[link.memory].numbers.size_bytes() == memory.numbers.size_bytes(),
           "it shares its buffer with " + memories[link.memory].name + ", which has another size");
    demand(memories.size() <= most_memories,
           fmt::format("a launch may have {} arrays and images", most_memories));
    return link;
  }

  const std::function<FileView(const std::string&)>* open_;
  std::map<std::string, std::size_t> buffers_;
};

std::vector<LaunchValue> constants_in(const Json& json, LaunchReader& reader) {
  // The names go into code, so they can be nothing else.
  static const std::regex identifier{R"([A-Za-z_]\w*(::[A-Za-z_]\w*)*)"};
  expect(json.kind() == JsonKind::object, json, "an object with a field for each variable");
  std::map<std::string, Json> by_name;
  for (const auto& [name, value] : json.fields()) by_name[std::string{name}] = value;
  std::vector<LaunchValue> constants;
  for (const auto& [name, value] : by_name) {
    demand(name.size() <= 200 && std::regex_match(name, identifier),
           "'" + name.substr(0, 200) + "' is not the name of a variable");
    const JsonField file{"bytes", value};
    const Json entry = value.kind() == JsonKind::string ? Json{std::span{&file, 1}} : value;
    constants.push_back(within(name, [&, &name = name] { return reader.value_in(entry, name); }));
  }
  return constants;
}

}  // namespace

KernelLaunch launch_from(std::string_view json,
                         const std::function<FileView(const std::string&)>& open) {
  const JsonDocument document =
      with_text(json, [](std::string_view text) { return JsonDocument{text}; });
  Entry entry{document.root()};
  const std::string schema = entry.get("schema", std::string{}, text_in);
  demand(schema == launch_schema,
         schema.starts_with("texprobe.launch/")
             ? fmt::format("its format is {} and this texprobe reads {}; update texprobe", schema,
                           launch_schema)
             : fmt::format(R"(it is not a launch, which has "schema": "{}")", launch_schema));
  KernelLaunch launch;
  launch.grid = entry.get("grid", sides_in);
  launch.block = entry.get("block", sides_in);
  demand(std::max(launch.grid[1], launch.grid[2]) <= most_grid_side,
         "grid: it counts blocks, and may have 65535 along y and z");
  demand(std::ranges::max(launch.block) <= max_block_threads &&
             volume(launch.block) <= max_block_threads && launch.block[2] <= most_block_depth,
         "block: it may have 1024 threads, and 64 along z");
  launch.shared_bytes =
      static_cast<std::uint32_t>(entry.get("shared_bytes", std::uint64_t{0}, whole_from(0, mib)));

  LaunchReader reader{open};
  std::size_t argument_bytes = 0;
  for (const Json& argument : entry.get("arguments", list_in)) {
    const std::string name = "argument " + std::to_string(launch.arguments.size());
    launch.arguments.push_back(within(name, [&] { return reader.value_in(argument, name); }));
    argument_bytes += launch.arguments.back().bytes.size();
    demand(argument_bytes <= most_argument_bytes,
           fmt::format("{} brings the arguments to {} bytes, and a kernel takes {}; for a pointer, "
                       "give \"array\"",
                       name, argument_bytes, most_argument_bytes));
  }
  launch.constants = entry.get("constants", launch.constants,
                               [&](const Json& object) { return constants_in(object, reader); });
  entry.refuse_others();
  launch.memories = std::move(reader.memories);
  return launch;
}

KernelLaunch load_launch(const std::string& name) {
  std::filesystem::path file = name;
  if (std::error_code absent; std::filesystem::is_directory(file, absent)) file /= "launch.json";
  const FileView view = view_file(file);
  KernelLaunch launch = within(file.string(), [&] {
    return launch_from(view.bytes, [&](const std::string& beside) {
      return view_data(file.parent_path() / beside);
    });
  });
  launch.file = file.string();
  return launch;
}

}  // namespace texprobe::formats
