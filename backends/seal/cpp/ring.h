// SEAL's transforms, products and fast base conversion, on slices of residues.
#pragma once

#include <memory>

#include "rust/cxx.h"
#include "seal/util/ntt.h"
#include "seal/util/rns.h"

namespace weir {

using Words = rust::Slice<const std::uint64_t>;
using MutableWords = rust::Slice<std::uint64_t>;

// Arithmetic modulo X^N + 1 and one prime. The caller checks every length.
class Limb {
public:
    Limb(int log_degree, std::uint64_t prime);

    void forward(MutableWords residues) const;
    void inverse(MutableWords residues, std::uint64_t scale) const;
    void multiply(MutableWords residues, Words factors) const;
    void set_product(MutableWords product, Words left, Words right) const;
    void add_product(MutableWords sum, Words left, Words right) const;

private:
    seal::util::NTTTables tables_;
};

// Base conversion of polynomials that are stored a limb after another.
class Converter {
public:
    Converter(Words from, Words to);

    // `overflow` says how many times each fast conversion exceeds its input by the source modulus.
    void convert(Words input, Words overflow, MutableWords output) const;

private:
    seal::util::BaseConverter fast_;
};

std::unique_ptr<Limb> new_limb(std::int32_t log_degree, std::uint64_t prime);
std::unique_ptr<Converter> new_converter(Words from, Words to);
rust::Str version();

} // namespace weir
