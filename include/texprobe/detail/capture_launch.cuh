#pragma once

#include <cstring>
#include <iostream>
#include <map>
#include <string>
#include <type_traits>
#include <utility>

#include "texprobe/detail/capture_images.cuh"

namespace texprobe::detail::capturing {

template <class T>
struct Constant {
  std::string name;
  const T* variable;
};

struct SharedBytes {
  std::size_t count;
};

/// Where a value is in the launch: as a message says it, and as its files are named.
struct Place {
  std::string name;
  std::string stem;
};

/// Gathers a launch's description, and writes nothing until all of it is known to be good.
class Launch {
 public:
  void add(SharedBytes shared) { shared_bytes_ = shared.count; }

  template <class T>
  void add(const Constant<T>& constant) {
    const std::string& name = constant.name;
    const Place place{"constant \"" + name + '"', "constant" + std::to_string(constants_.size())};
    const std::string json = described(place, [&] {
      constexpr const char* letters =
          "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:";
      demand(!name.empty() && name.find_first_not_of(letters) == std::string::npos,
             "that is not the name of a variable");
      demand(constants_.emplace(name, "").second, "it is given twice");
      std::string bytes(sizeof(T), '\0');
      check(cudaMemcpyFromSymbol(bytes.data(), static_cast<const void*>(constant.variable),
                                 bytes.size()),
            "reading it as a __constant__ or __device__ variable");
      return opaque<T>(place, bytes);
    });
    constants_[name] = json;
  }

  template <class T>
  void add(const T& argument) {
    const std::string number = std::to_string(arguments_.size());
    const Place place{"argument " + number, "argument" + number};
    arguments_.push_back(described(place, [&] {
      if constexpr (std::is_null_pointer_v<T>)
        return value(place, std::uint64_t{0});
      else if constexpr (std::is_pointer_v<std::decay_t<T>>)
        return pointer(place, argument);
      else if constexpr (std::is_same_v<T, cudaTextureObject_t>)
        return handle(place, argument);
      else
        return value(place, argument);
    }));
  }

  void write(const std::filesystem::path& folder, dim3 grid, dim3 block) const {
    const auto sides = [](dim3 size) {
      return json_list({json_number(size.x), json_number(size.y), json_number(size.z)});
    };
    const auto lines = [](const Fields& items) {
      return items.empty() ? "" : "\n  " + comma_separated(items, ",\n  ");
    };
    Fields constants;
    for (const auto& constant : constants_)
      constants.push_back(json_field(constant.first, constant.second));
    const Fields fields{json_field("schema", json_text("texprobe.launch/1")),
                        json_field("grid", sides(grid)),
                        json_field("block", sides(block)),
                        json_field("shared_bytes", json_number(shared_bytes_)),
                        json_field("arguments", '[' + lines(arguments_) + ']'),
                        json_field("constants", '{' + lines(constants) + '}')};
    write_folder(folder, '{' + comma_separated(fields, ",\n ") + "}\n", files_);
  }

 private:
  template <class Describe>
  static std::string described(const Place& place, const Describe& describe) {
    try {
      return json_object(describe());
    } catch (const std::runtime_error& fault) {
      throw std::runtime_error{place.name + ": " + fault.what()};
    }
  }

  template <class T>
  Fields value(const Place& place, const T& argument) {
    static_assert(std::is_trivially_destructible_v<T> || std::is_polymorphic_v<T>,
                  "texprobe::capture takes what the kernel takes: give the pointer or the handle, "
                  "and not the object that owns it");
    const std::string bytes{reinterpret_cast<const char*>(std::addressof(argument)), sizeof(T)};
    using Number = ScalarOf<T>;
    if constexpr (std::is_void_v<Number>) {
      return opaque<T>(place, bytes);
    } else {
      std::vector<std::string> numbers;
      bool finite = true;
      for (std::size_t at = 0; at < bytes.size(); at += sizeof(Number)) {
        Number number{};
        std::memcpy(&number, &bytes[at], sizeof number);
        finite = finite && std::isfinite(static_cast<double>(number));
        numbers.push_back(json_number(number));
      }
      if (!finite) return opaque<T>(place, bytes);
      const std::string type = std::is_same_v<Number, bool> ? "bool" : number_type_of<T>().name();
      return {json_field("value", numbers.size() == 1 ? numbers[0] : json_list(numbers)),
              json_field("type", json_text(type))};
    }
  }

  /// The bytes of a T, and the pointers and textures among them.
  template <class T>
  Fields opaque(const Place& place, const std::string& bytes) {
    const std::string file = place.stem + ".bin";
    files_[file] = [bytes](std::ostream& out) { out << bytes; };
    Fields fields{json_field("bytes", json_text(file))};
    if constexpr (std::is_void_v<ScalarOf<T>> || std::is_same_v<ScalarOf<T>, cudaTextureObject_t>) {
      const Fields links = links_in(place, bytes, alignof(T) >= alignof(cudaTextureObject_t));
      if (!links.empty()) fields.push_back(json_field("fields", json_list(links)));
    }
    return fields;
  }

  Fields links_in(const Place& place, const std::string& bytes, bool may_hold_handles) {
    Fields links;
    std::uint64_t word = 0;
    for (std::size_t at = 0; at + sizeof word <= bytes.size(); at += sizeof word) {
      std::memcpy(&word, &bytes[at], sizeof word);
      const Place field{"byte " + std::to_string(at) + " of " + place.name,
                        place.stem + "_byte" + std::to_string(at)};
      Fields link;
      if (const std::optional<Allocation> allocation = allocation_at(word))
        link = array(field, *allocation, word, {});
      else if (may_hold_handles)
        link = possible_texture(field, word);
      if (link.empty()) continue;
      link.insert(link.begin(), json_field("at_byte", json_number(at)));
      links.push_back(json_object(link));
    }
    return links;
  }

  /// A word of a struct may equal a handle by chance, so one that cannot be held is no failure.
  Fields possible_texture(const Place& place, std::uint64_t word) {
    try {
      demand(!is_surface(word), "it is a surface, which is captured only as an argument");
      if (is_texture(word)) return texture(place, word);
    } catch (const std::runtime_error& fault) {
      std::cerr << "texprobe::capture: " << place.name << " is kept as the number " << word
                << ". If that is a handle, " << fault.what() << ".\n";
    }
    return {};
  }

  template <class T>
  Fields pointer(const Place& place, T* target) {
    const auto address = reinterpret_cast<std::uintptr_t>(target);
    if (address == 0) return value(place, std::uint64_t{0});
    demand(!std::is_pointer_v<Element<T>>, "it points to pointers, which a launch cannot hold");
    std::optional<Allocation> allocation = allocation_at(address);
    // The end of a range may point just past its allocation.
    if (!allocation) allocation = allocation_at(address - 1);
    demand(allocation.has_value(),
           "it points to the host's memory or to freed memory; give the kernel's device pointer");
    return array(place, *allocation, address, number_type_of<T>());
  }

  Fields array(const Place& place, Allocation allocation, std::uint64_t address, NumberType type) {
    const std::string file = file_for(allocation.start, place, contents_of(allocation, type));
    return {json_field("array", json_text(file)), json_field("buffer", json_text(file)),
            json_field("offset_bytes", json_number(address - allocation.start))};
  }

  Fields handle(const Place& place, std::uint64_t word) {
    if (is_texture(word)) return texture(place, word);
    if (!is_surface(word)) return value(place, word);
    cudaResourceDesc resource{};
    check(cudaGetSurfaceObjectResourceDesc(&resource, word), "describing the surface");
    const Image image = image_of(resource);
    return format_fields("surface", file_for(word, place, contents_of(image)), image);
  }

  Fields texture(const Place& place, cudaTextureObject_t object) {
    cudaResourceDesc resource{};
    check(cudaGetTextureObjectResourceDesc(&resource, object), "describing the texture");
    const Image image = image_of(resource);
    demand(!has_resource_view(object),
           "it has a resource view, as for compressed texels, which a launch cannot describe");
    Fields reading;
    add_memory(reading, resource);
    add_sampling(reading, object, image);
    Fields fields = format_fields("texture", file_for(object, place, contents_of(image)), image);
    fields.insert(fields.end(), reading.begin(), reading.end());
    return fields;
  }

  /// An allocation or a handle has one file, named after the first place that refers to it.
  std::string file_for(std::uint64_t start_or_handle, const Place& place, Contents contents) {
    const std::string& file =
        file_names_.emplace(start_or_handle, place.stem + ".npy").first->second;
    files_.emplace(file, std::move(contents));
    return file;
  }

  std::size_t shared_bytes_ = 0;
  std::vector<std::string> arguments_;
  std::map<std::string, std::string> constants_;
  std::map<std::string, Contents> files_;
  std::map<std::uint64_t, std::string> file_names_;
};

}  // namespace texprobe::detail::capturing
