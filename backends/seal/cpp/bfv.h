// Figure 3 of Rathee, Schneider and Shukla for one plaintext prime, through SEAL's BFV API.
//
// A key or ciphertext travels as its bare residues, a little-endian word each. SEAL's own `load`
// never sees a peer's bytes. Every method throws on a wrong length or a residue out of range.
#pragma once

#include <map>
#include <optional>

#include "seal/batchencoder.h"
#include "seal/decryptor.h"
#include "seal/encryptor.h"
#include "seal/evaluator.h"
#include "weir-seal/cpp/ring.h"

namespace weir {

using Bytes = rust::Slice<const std::uint8_t>;
using MutableBytes = rust::Slice<std::uint8_t>;

class BfvWorker;

// The parameters, this party's key pair and its peers' public keys.
class Bfv {
public:
    // The last of `primes` is SEAL's special prime, which only keys have.
    Bfv(std::size_t degree, std::uint64_t plain, Words primes, std::size_t reply_limbs);

    void generate_keys(MutableBytes public_key);
    void add_public_key(std::size_t owner, Bytes public_key);
    std::unique_ptr<BfvWorker> worker() const;

private:
    friend class BfvWorker;

    seal::SEALContext context_;
    seal::parms_id_type reply_level_;
    seal::BatchEncoder encoder_;
    seal::Evaluator evaluator_;
    std::optional<seal::Encryptor> own_encryptor_;
    std::map<std::size_t, seal::Encryptor> peer_encryptors_;
    seal::SecretKey secret_key_;
};

// One thread's memory. It must not outlive its keys.
class BfvWorker {
public:
    explicit BfvWorker(const Bfv &keys);

    void encrypt(Words values, MutableBytes ciphertext);
    void set_multipliers(Words first, Words second);
    // `flood` holds two random words for each coefficient, of which `flood_bits` are used.
    void multiply_and_mask(std::size_t owner, Bytes first, Bytes second, Words masks, Words flood,
                           std::uint32_t flood_bits, MutableBytes reply);
    void decrypt(Bytes reply, MutableWords values);
    std::int32_t noise_budget(Bytes reply);

private:
    void encode(Words values, seal::Plaintext &plaintext);
    void add_flood(Words flood, std::uint32_t flood_bits, seal::Ciphertext &ciphertext) const;

    const Bfv &keys_;
    seal::MemoryPoolHandle pool_ = seal::MemoryPoolHandle::New();
    seal::Decryptor decryptor_;
    std::vector<std::uint64_t> slots_;
    seal::Plaintext plaintext_{pool_};
    seal::Plaintext multipliers_[2]{seal::Plaintext{pool_}, seal::Plaintext{pool_}};
    seal::Ciphertext sum_{pool_};
    seal::Ciphertext term_{pool_};
};

std::unique_ptr<Bfv> new_bfv(std::size_t degree, std::uint64_t plain, Words primes,
                             std::size_t reply_limbs);

} // namespace weir
