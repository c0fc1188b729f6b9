#include "weir-aby/cpp/ciphers.h"

#include <gmpxx.h>

#include <ENCRYPTO_utils/crypto/dgk.h>
#include <ENCRYPTO_utils/crypto/djn.h>
#include <ENCRYPTO_utils/powmod.h>

#include <atomic>
#include <list>

namespace weir {

namespace {

mpz_class integer(Words words) {
    mpz_class value;
    mpz_import(value.get_mpz_t(), words.size(), -1, sizeof(std::uint64_t), 0, 0, words.data());
    return value;
}

Number number(const mpz_class &value) {
    Number words;
    const auto *limbs = mpz_limbs_read(value.get_mpz_t());
    std::copy_n(limbs, mpz_size(value.get_mpz_t()), std::back_inserter(words));
    return words;
}

mpz_class inverse(const mpz_class &value, const mpz_class &modulus) {
    mpz_class result;
    mpz_invert(result.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t());
    return result;
}

// An owner whose key is a pair of ABY's structs. ABY only reads them, but takes no const pointers.
template <class Public, class Secret, void (*Encrypt)(mpz_t, Public *, Secret *, mpz_t),
          void (*Decrypt)(mpz_t, Public *, Secret *, mpz_t)>
class KeyPair : public Owner {
public:
    Number encrypt(Words plaintext) const override { return apply(Encrypt, plaintext); }
    Number decrypt(Words ciphertext) const override { return apply(Decrypt, ciphertext); }

protected:
    // Makes `field` a view of `value` that lasts as long as the key.
    void set(mpz_t field, const mpz_class &value) {
        *field = *values_.emplace_back(value).get_mpz_t();
    }

    mutable Public public_{};
    mutable Secret secret_{};

private:
    Number apply(decltype(Encrypt) algorithm, Words input) const {
        mpz_class result;
        algorithm(result.get_mpz_t(), &public_, &secret_, integer(input).get_mpz_t());
        return number(result);
    }

    std::list<mpz_class> values_;
};

struct PaillierOwner : KeyPair<djn_pubkey_t, djn_prvkey_t, djn_encrypt_crt, djn_decrypt> {
    PaillierOwner(const mpz_class &p, const mpz_class &q, const mpz_class &h_n) {
        const mpz_class n = p * q, lambda = (p - 1) * (q - 1) / 2;
        public_.bits = mpz_sizeinbase(n.get_mpz_t(), 2);
        public_.rbits = public_.bits / 2;
        set(public_.n, n);
        set(public_.n_squared, n * n);
        set(public_.h_s, h_n);
        set(secret_.lambda, lambda);
        set(secret_.lambda_inverse, inverse(lambda, n));
        set(secret_.p_squared, p * p);
        set(secret_.q_squared, q * q);
        set(secret_.ordpsq, p * (p - 1));
        set(secret_.ordqsq, q * (q - 1));
        // Despite its name, ABY keeps the whole coefficient of the Chinese remainder theorem here.
        set(secret_.q_squared_inverse, inverse(q * q, p * p) * q * q);
    }
};

std::atomic_flag dgk_globals_taken = ATOMIC_FLAG_INIT;

class DgkOwner : public KeyPair<dgk_pubkey_t, dgk_prvkey_t, dgk_encrypt_crt, dgk_decrypt> {
public:
    DgkOwner(const mpz_class &p, const mpz_class &q, Words g, Words h, Words order,
             mpz_class inverse_power, std::uint32_t plaintext_bits)
        : powers_of_two_(new mpz_t[plaintext_bits]), inverse_powers_(new mpz_t[plaintext_bits]) {
        public_.lbits = plaintext_bits;
        set(public_.n, p * q);
        set(public_.g, integer(g));
        set(public_.h, integer(h));
        set(secret_.p, p);
        set(secret_.q, q);
        set(secret_.vp, integer(order));
        set(secret_.pinv, inverse(p, q));
        set(secret_.qinv, inverse(q, p));
        for (std::uint32_t bit = 0; bit < plaintext_bits; ++bit) {
            set(powers_of_two_[bit], mpz_class(1) << bit);
            set(inverse_powers_[bit], inverse_power);
            inverse_power = inverse_power * inverse_power % p;
        }
        if (dgk_globals_taken.test_and_set()) {
            throw std::logic_error("a process can hold only one DGK secret key");
        }
        powtwo = powers_of_two_.get();
        gvpvqp = inverse_powers_.get();
    }

    ~DgkOwner() override { dgk_globals_taken.clear(); }

private:
    std::unique_ptr<mpz_t[]> powers_of_two_, inverse_powers_;
};

} // namespace

std::unique_ptr<Owner> new_paillier_owner(Words p, Words q, Words h_n) {
    return std::make_unique<PaillierOwner>(integer(p), integer(q), integer(h_n));
}

std::unique_ptr<Owner> new_dgk_owner(Words p, Words q, Words g, Words h, Words order,
                                     Words inverse_generator, std::uint32_t plaintext_bits) {
    return std::make_unique<DgkOwner>(integer(p), integer(q), g, h, order,
                                      integer(inverse_generator), plaintext_bits);
}

Number double_power(Words first, std::uint64_t first_exponent, Words second,
                    std::uint64_t second_exponent, Words modulus) {
    mpz_class result;
    dbpowmod(result.get_mpz_t(), integer(first).get_mpz_t(), mpz_class(first_exponent).get_mpz_t(),
             integer(second).get_mpz_t(), mpz_class(second_exponent).get_mpz_t(),
             integer(modulus).get_mpz_t());
    return number(result);
}

} // namespace weir
