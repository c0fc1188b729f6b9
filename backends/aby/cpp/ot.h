// ABY's base OTs and IKNP extension, with one peer.
#pragma once

#include <memory>

#include "weir-aby/cpp/slices.h"

namespace weir {

struct Wire;

// 128 OTs after Naor and Pinkas. Each gives its sender two 32-byte strings, and its receiver one.
void send_base(Wire &wire, MutableBytes pairs);
void receive_base(Wire &wire, Bytes choices, MutableBytes chosen);

// Both directions of the extension. Every call makes a multiple of 128 OTs.
class Extension {
public:
    // Extensions of the same base OTs must keep to OTs of different numbers, from `first_ot` on.
    Extension(Bytes pairs, Bytes choices, Bytes chosen, std::uint64_t first_ot);
    ~Extension();

    // Random OTs on 128-bit strings.
    void choose(Wire &wire, Bytes choices, MutableBytes pads);
    void offer(Wire &wire, MutableBytes zeros, MutableBytes ones);

    // Shares of the products of the two ends' factors, as in ABY's arithmetic sharing.
    // Factors and shares have `width` bytes: 1, 2, 4 or 8.
    void receive_products(Wire &wire, std::size_t width, Bytes factors, MutableBytes shares);
    void send_products(Wire &wire, std::size_t width, Bytes factors, MutableBytes shares);

private:
    struct Halves;
    std::unique_ptr<Halves> halves_;
};

std::unique_ptr<Extension> new_extension(Bytes pairs, Bytes choices, Bytes chosen,
                                         std::uint64_t first_ot);

} // namespace weir
