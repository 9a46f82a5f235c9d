#pragma once

#include "probes/core/experiment/stored.hpp"

/// Making a Kernel from the struct of its parameters.
namespace texprobe {

template <class T, class Owner>
Owner owner_of(T Owner::* member);

/// A parameter that tables show, as long as `When` is true of its struct.
template <auto Member, auto When, class Owner = decltype(owner_of(Member))>
Field shown_if(const Setting& setting) {
  return {setting,
          [](const Parameters& e) { return to_stored(static_cast<const Owner&>(e).*Member); },
          [](Parameters& e, const Stored& value) {
            from_stored(value, static_cast<Owner&>(e).*Member);
          },
          [](const Parameters& e) { return When(static_cast<const Owner&>(e)); }};
}

constexpr bool always(const Parameters& /*e*/) { return true; }
constexpr bool never(const Parameters& /*e*/) { return false; }

/// A parameter that tables show: one that the option of `setting` sweeps, or one with just a name.
template <auto Member>
Field shown(const Setting& setting) {
  return shown_if<Member, always>(setting);
}

template <auto Member>
Field shown(const char* name) {
  return shown<Member>(Setting{name});
}

/// A parameter that only follows from the others.
template <auto Member>
Field hidden(const char* name) {
  return shown_if<Member, never>({name});
}

std::vector<Field> with_common_fields(const std::vector<Field>& own);

/// The Kernel for the struct `T`, which adds `fields` to Parameters. If it has several `names`, its
/// member `kind` is an enumeration of them.
template <class T>
Kernel kernel_with(std::span<const char* const> names, std::vector<Field> fields) {
  if (names.size() > 1) {
    if constexpr (requires { &T::kind; }) fields.insert(fields.begin(), shown<&T::kind>("kernel"));
  } else {
    fields.push_back(
        {{"kernel"},
         [](const Parameters&) { return Stored{std::string{T::kernel().names.front()}}; },
         [](Parameters&, const Stored&) {},
         always});
  }
  return {.names = names,
          .fields = with_common_fields(fields),
          .copy = [](const Parameters* e) -> std::shared_ptr<Parameters> {
            return std::make_shared<T>(e == nullptr ? T{} : static_cast<const T&>(*e));
          },
          .equal =
              [](const Parameters& a, const Parameters& b) {
                return static_cast<const T&>(a) == static_cast<const T&>(b);
              }};
}

}  // namespace texprobe
