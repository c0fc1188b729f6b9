// ABY's Paillier and DGK, on keys that Weir supplies.
#pragma once

#include <memory>

#include "weir-aby/cpp/slices.h"

namespace weir {

using Number = rust::Vec<std::uint64_t>;

// The holder of a secret key.
class Owner {
public:
    virtual ~Owner() = default;
    virtual Number encrypt(Words plaintext) const = 0;
    virtual Number decrypt(Words ciphertext) const = 0;
};

std::unique_ptr<Owner> new_paillier_owner(Words p, Words q, Words h_n);

// `order` and `inverse_generator` are those modulo p. ABY keeps the tables of a DGK key in globals,
// so this throws while another such key lives.
std::unique_ptr<Owner> new_dgk_owner(Words p, Words q, Words g, Words h, Words order,
                                     Words inverse_generator, std::uint32_t plaintext_bits);

// first^first_exponent * second^second_exponent, by ABY's simultaneous exponentiation.
Number double_power(Words first, std::uint64_t first_exponent, Words second,
                    std::uint64_t second_exponent, Words modulus);

} // namespace weir
