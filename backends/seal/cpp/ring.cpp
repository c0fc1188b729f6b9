#include "weir-seal/cpp/ring.h"

#include "seal/util/polyarithsmallmod.h"

namespace weir {

using namespace seal::util;

namespace {

RNSBase base_of(Words moduli) {
    return {{moduli.begin(), moduli.end()}, seal::MemoryManager::GetPool()};
}

} // namespace

Limb::Limb(int log_degree, std::uint64_t prime) : tables_(log_degree, prime) {}

void Limb::forward(MutableWords residues) const {
    ntt_negacyclic_harvey(residues.data(), tables_);
}

void Limb::inverse(MutableWords residues, std::uint64_t scale) const {
    if (scale == 1) {
        return inverse_ntt_negacyclic_harvey(residues.data(), tables_);
    }
    // The product reduces what the lazy transform leaves below twice the prime.
    inverse_ntt_negacyclic_harvey_lazy(residues.data(), tables_);
    multiply_poly_scalar_coeffmod(residues.data(), residues.size(), scale, tables_.modulus(),
                                  residues.data());
}

void Limb::multiply(MutableWords residues, Words factors) const {
    set_product(residues, {residues.data(), residues.size()}, factors);
}

void Limb::set_product(MutableWords product, Words left, Words right) const {
    dyadic_product_coeffmod(left.data(), right.data(), product.size(), tables_.modulus(),
                            product.data());
}

void Limb::add_product(MutableWords sum, Words left, Words right) const {
    // In pieces that stay in the first-level cache.
    constexpr std::size_t piece = 512;
    std::uint64_t product[piece];
    for (std::size_t start = 0; start < sum.size(); start += piece) {
        const auto count = std::min(piece, sum.size() - start);
        dyadic_product_coeffmod(&left[start], &right[start], count, tables_.modulus(), &product[0]);
        add_poly_coeffmod(&sum[start], &product[0], count, tables_.modulus(), &sum[start]);
    }
}

Converter::Converter(Words from, Words to)
    : fast_(base_of(from), base_of(to), seal::MemoryManager::GetPool()) {}

void Converter::convert(Words input, Words overflow, MutableWords output) const {
    const auto count = overflow.size();
    const auto pool = seal::MemoryPoolHandle::ThreadLocal();
    fast_.fast_convert_array({input.data(), count}, {output.data(), count}, pool);
    for (std::size_t limb = 0; limb < fast_.obase_size(); ++limb) {
        const auto target = fast_.obase()[limb];
        MultiplyUIntModOperand source;
        source.set(modulo_uint(fast_.ibase().base_prod(), fast_.ibase_size(), target), target);
        auto *residue = &output[limb * count];
        const auto *times = overflow.data();
        for (std::size_t i = 0; i < count; ++i) {
            const auto excess = multiply_uint_mod(times[i], source, target);
            residue[i] = sub_uint_mod(residue[i], excess, target);
        }
    }
}

std::unique_ptr<Limb> new_limb(std::int32_t log_degree, std::uint64_t prime) {
    return std::make_unique<Limb>(log_degree, prime);
}

std::unique_ptr<Converter> new_converter(Words from, Words to) {
    return std::make_unique<Converter>(from, to);
}

rust::Str version() {
    return SEAL_VERSION;
}

} // namespace weir
