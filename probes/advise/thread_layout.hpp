#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/quantities.hpp"

/// Which of a block's positions each thread takes, and so which of them share a warp.
namespace texprobe::advise {

/// `rows` is CUDA's own order. `quads` takes 2x2 positions at a time along the rows.
enum class ThreadOrder : std::uint8_t { rows, columns, quads, morton };
constexpr auto names_of(ThreadOrder /*tag*/) {
  return named("order", "rows", "columns", "quads", "morton");
}

inline constexpr Key<ThreadOrder> order_key{"order"};

struct ThreadLayout {
  Coord block{1, 1, 1};
  ThreadOrder order = ThreadOrder::rows;

  bool operator==(const ThreadLayout&) const = default;
};

/// A few shapes that suit `threads` in all, from wide to tall, with the usual one first.
std::vector<Coord> blocks_for(const Coord& threads);

/// Each of `blocks` in every order that gives it other warps. Only a block whose sides are powers
/// of two has any but `rows`.
std::vector<ThreadLayout> layouts_of(const std::vector<Coord>& blocks);

/// The position in its block of the thread with `number`.
Coord position_of(const ThreadLayout& layout, std::uint32_t number);

/// The same in CUDA, as the body of a function that returns a `uint3`. Without an expression for
/// the thread's `number`, the block is launched in the shape of `layout`.
std::string position_code(const ThreadLayout& layout, const std::string& number = "");

/// "16x16": without the sides of 1 at its end.
std::string short_shape(const Coord& shape);

/// "blocks of 16x16", or "blocks of 16x16 in Morton order".
std::string layout_text(const ThreadLayout& layout);

}  // namespace texprobe::advise
