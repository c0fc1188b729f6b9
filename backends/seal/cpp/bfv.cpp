#include "weir-seal/cpp/bfv.h"

#include <cstring>

#include "seal/keygenerator.h"

namespace weir {

using namespace seal;

namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "residues are copied as they lie");

void require(bool holds, const char *cause) {
    if (!holds) {
        throw std::invalid_argument(cause);
    }
}

SEALContext context_of(std::size_t degree, std::uint64_t plain, Words primes) {
    EncryptionParameters parameters(scheme_type::bfv);
    parameters.set_poly_modulus_degree(degree);
    parameters.set_plain_modulus(plain);
    parameters.set_coeff_modulus({primes.begin(), primes.end()});
    SEALContext context(parameters, true, sec_level_type::tc128);
    require(context.parameters_set(), context.parameter_error_message());
    return context;
}

parms_id_type level_of(const SEALContext &context, std::size_t limbs) {
    auto level = context.first_context_data();
    while (level && level->parms().coeff_modulus().size() != limbs) {
        level = level->next_context_data();
    }
    require(level != nullptr, "no modulus in the chain has the reply's number of primes");
    return level->parms_id();
}

std::size_t bytes_of(const Ciphertext &ciphertext) {
    return ciphertext.dyn_array().size() * sizeof(std::uint64_t);
}

void store(const Ciphertext &ciphertext, MutableBytes bytes) {
    require(bytes.size() == bytes_of(ciphertext), "wrong length");
    std::memcpy(bytes.data(), ciphertext.data(), bytes.size());
}

void load(const SEALContext &context, parms_id_type level, Bytes bytes, Ciphertext &ciphertext) {
    ciphertext.resize(context, level, 2);
    ciphertext.is_ntt_form() = level == context.key_parms_id();
    require(bytes.size() == bytes_of(ciphertext), "wrong length");
    std::memcpy(ciphertext.data(), bytes.data(), bytes.size());
    const auto &primes = context.get_context_data(level)->parms().coeff_modulus();
    const auto degree = ciphertext.poly_modulus_degree();
    for (std::size_t limb = 0; limb < 2 * primes.size(); ++limb) {
        const auto *residues = ciphertext.data() + limb * degree;
        require(*std::max_element(residues, residues + degree) <
                    primes[limb % primes.size()].value(),
                "a residue is not below its prime");
    }
}

} // namespace

Bfv::Bfv(std::size_t degree, std::uint64_t plain, Words primes, std::size_t reply_limbs)
    : context_(context_of(degree, plain, primes)), reply_level_(level_of(context_, reply_limbs)),
      encoder_(context_), evaluator_(context_) {}

void Bfv::generate_keys(MutableBytes public_key) {
    KeyGenerator generator(context_);
    PublicKey key;
    generator.create_public_key(key);
    secret_key_ = generator.secret_key();
    own_encryptor_.emplace(context_, key);
    store(key.data(), public_key);
}

void Bfv::add_public_key(std::size_t owner, Bytes public_key) {
    PublicKey key;
    load(context_, context_.key_parms_id(), public_key, key.data());
    peer_encryptors_.try_emplace(owner, context_, key);
}

std::unique_ptr<BfvWorker> Bfv::worker() const {
    require(own_encryptor_.has_value(), "there are no keys yet");
    return std::make_unique<BfvWorker>(*this);
}

BfvWorker::BfvWorker(const Bfv &keys) : keys_(keys), decryptor_(keys.context_, keys.secret_key_) {}

void BfvWorker::encrypt(Words values, MutableBytes ciphertext) {
    encode(values, plaintext_);
    keys_.own_encryptor_->encrypt(plaintext_, term_, pool_);
    store(term_, ciphertext);
}

void BfvWorker::set_multipliers(Words first, Words second) {
    encode(first, multipliers_[0]);
    encode(second, multipliers_[1]);
    for (auto &multiplier : multipliers_) {
        keys_.evaluator_.transform_to_ntt_inplace(multiplier, keys_.context_.first_parms_id(),
                                                  pool_);
    }
}

void BfvWorker::multiply_and_mask(std::size_t owner, Bytes first, Bytes second, Words masks,
                                  Words flood, std::uint32_t flood_bits, MutableBytes reply) {
    const auto &evaluator = keys_.evaluator_;
    // The products stay transformed until they are summed, which saves one inverse in two.
    const auto multiply = [&](Bytes bytes, const Plaintext &multiplier, Ciphertext &product) {
        load(keys_.context_, keys_.context_.first_parms_id(), bytes, product);
        evaluator.transform_to_ntt_inplace(product);
        evaluator.multiply_plain_inplace(product, multiplier, pool_);
    };
    multiply(first, multipliers_[0], sum_);
    multiply(second, multipliers_[1], term_);
    evaluator.add_inplace(sum_, term_);
    evaluator.transform_from_ntt_inplace(sum_);

    // Enc'(r): SEAL has no circuit privacy of its own.
    encode(masks, plaintext_);
    keys_.peer_encryptors_.at(owner).encrypt(plaintext_, term_, pool_);
    add_flood(flood, flood_bits, term_);

    evaluator.add_inplace(sum_, term_);
    evaluator.mod_switch_to_inplace(sum_, keys_.reply_level_, pool_);
    store(sum_, reply);
}

void BfvWorker::decrypt(Bytes reply, MutableWords values) {
    load(keys_.context_, keys_.reply_level_, reply, sum_);
    decryptor_.decrypt(sum_, plaintext_);
    keys_.encoder_.decode(plaintext_, slots_, pool_);
    require(values.size() == slots_.size(), "wrong number of slots");
    std::copy(slots_.begin(), slots_.end(), values.data());
}

std::int32_t BfvWorker::noise_budget(Bytes reply) {
    load(keys_.context_, keys_.reply_level_, reply, sum_);
    return decryptor_.invariant_noise_budget(sum_);
}

void BfvWorker::encode(Words values, Plaintext &plaintext) {
    slots_.assign(values.data(), values.data() + values.size());
    // SEAL refuses to resize a plaintext that is marked as transformed.
    plaintext.parms_id() = parms_id_zero;
    keys_.encoder_.encode(slots_, plaintext);
}

// Adds noise that is uniform in [-2^(flood_bits - 1), 2^(flood_bits - 1)) to the first polynomial.
void BfvWorker::add_flood(Words flood, std::uint32_t flood_bits, Ciphertext &ciphertext) const {
    using Wide = unsigned __int128;
    const auto degree = ciphertext.poly_modulus_degree();
    require(flood.size() == 2 * degree && flood_bits >= 1 && flood_bits <= 128, "bad flood size");
    const auto half = Wide{1} << (flood_bits - 1);
    const auto mask = 2 * half - 1;
    auto *residue = ciphertext.data(0);
    for (const auto prime : keys_.context_.first_context_data()->parms().coeff_modulus()) {
        const auto centre = static_cast<std::uint64_t>(half % prime.value());
        for (const auto *random = flood.data(); random != flood.data() + flood.size();
             random += 2) {
            const std::uint64_t words[] = {random[0] & static_cast<std::uint64_t>(mask),
                                           random[1] & static_cast<std::uint64_t>(mask >> 64)};
            const auto noise =
                util::sub_uint_mod(util::barrett_reduce_128(words, prime), centre, prime);
            *residue = util::add_uint_mod(*residue, noise, prime);
            ++residue;
        }
    }
}

std::unique_ptr<Bfv> new_bfv(std::size_t degree, std::uint64_t plain, Words primes,
                             std::size_t reply_limbs) {
    return std::make_unique<Bfv>(degree, plain, primes, reply_limbs);
}

} // namespace weir
