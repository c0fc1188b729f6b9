#include "weir-aby/cpp/ot.h"

#include <ENCRYPTO_utils/cbitvector.h>
#include <ENCRYPTO_utils/channel.h>
#include <ENCRYPTO_utils/crypto/gmp-pk-crypto.h>
#include <ot/iknp-ot-ext-rec.h>
#include <ot/iknp-ot-ext-snd.h>
#include <ot/naor-pinkas.h>
#include <ot/xormasking.h>
// This header relies on those above.
#include <abycore/ot/arithmtmasking.h>

#include "weir-aby/cpp/channel.h"

namespace weir {

namespace {

constexpr std::uint32_t kappa = 128;
constexpr std::size_t base_string_bytes = SHA256_OUT_BYTES;
constexpr std::size_t group_element_bytes = 3072 / 8;
// The settings that ABY's own setup phase gives the extension.
constexpr std::uint64_t window_blocks = 1024, window = window_blocks * kappa;
constexpr bool verify = false, fixed_key_hash = true;

void require_size(std::size_t size, std::size_t due) {
    if (size != due) {
        throw std::length_error("a buffer has the wrong length");
    }
}

struct Bits : CBitVector {
    explicit Bits(std::size_t bytes) { CreateBytes(bytes); }
    explicit Bits(Bytes bytes) { Copy(bytes.data(), 0, bytes.size()); }
    void copy_to(MutableBytes bytes) const { std::copy_n(GetArr(), bytes.size(), bytes.data()); }
};

// ABY takes any bytes for an element of its field, so the conversation learns the prime.
struct BaseOts : NaorPinkas {
    BaseOts(crypto &library, Conversation &elements) : NaorPinkas(&library, P_FIELD) {
        elements.modulus.resize(group_element_bytes);
        mpz_export_padded(elements.modulus.data(), group_element_bytes,
                          *static_cast<prime_field *>(m_cPKCrypto)->get_p());
    }
};

// The first 16 bytes of each base string: all the strings for 0, then any for 1.
std::vector<std::uint8_t> keys_of(Bytes strings, std::size_t per_ot) {
    require_size(strings.size(), kappa * per_ot * base_string_bytes);
    std::vector<std::uint8_t> keys;
    for (std::size_t choice = 0; choice < per_ot; ++choice) {
        for (std::size_t ot = 0; ot < kappa; ++ot) {
            const auto *string = &strings[(ot * per_ot + choice) * base_string_bytes];
            keys.insert(keys.end(), string, string + AES_KEY_BYTES);
        }
    }
    return keys;
}

// ABY's `send` and `receive` start a thread for each call. These run its routines on the caller's.
template <class Iknp> struct Half : Iknp {
    Half(crypto &library, std::vector<std::uint8_t> keys, std::uint64_t first_ot)
        : Iknp(&library, nullptr, nullptr, window_blocks, verify, fixed_key_hash) {
        const auto count = keys.size() / AES_KEY_BYTES;
        auto *schedules = static_cast<OT_AES_KEY_CTX *>(std::calloc(count, sizeof(OT_AES_KEY_CTX)));
        this->InitPRFKeys(schedules, keys.data(), count);
        this->m_tBaseOTKeys.push_back(schedules);
        this->m_nCounter = first_ot;
        this->m_nOTs = 0;
        this->m_nSndVals = 2;
        this->m_eRecOTFlav = Rec_OT;
    }

    void prepare(std::uint64_t count, std::size_t width, snd_ot_flavor flavor,
                 MaskingFunction &masking) {
        require_size(count % kappa, 0);
        this->m_nCounter += this->m_nOTs;
        this->m_nOTs = count;
        this->m_nBitLength = 8 * width;
        this->m_eSndOTFlav = flavor;
        this->m_fMaskFct = &masking;
    }
};

struct Sender : Half<IKNPOTExtSnd> {
    Sender(crypto &library, Bytes choices, Bytes chosen, std::uint64_t first_ot)
        : Half(library, keys_of(chosen, 1), first_ot) {
        require_size(choices.size(), kappa / 8);
        m_tBaseOTChoices.push_back(new CBitVector);
        m_tBaseOTChoices[0]->Copy(choices.data(), 0, choices.size());
    }

    void run(Wire &wire, CBitVector &zeros, CBitVector &ones) {
        CBitVector *outputs[] = {&zeros, &ones};
        m_vValues = outputs;
        Conversation matrices(wire, m_nOTs, kappa / 8, window);
        sender_routine(0, m_nOTs);
    }
};

struct Receiver : Half<IKNPOTExtRec> {
    using Half::Half;

    void run(Wire &wire, Bytes choices, MutableBytes output) {
        Bits choice_bits(choices), received(output.size());
        m_vChoices = &choice_bits;
        m_vRet = &received;
        Conversation corrections(wire, m_nOTs, m_nBitLength / 8, window);
        receiver_routine(0, m_nOTs);
        received.copy_to(output);
    }
};

std::unique_ptr<MaskingFunction> product_masking(std::size_t width, CBitVector *factors) {
    switch (width) {
    case 1:
        return std::make_unique<ArithMTMasking<std::uint8_t>>(1, factors);
    case 2:
        return std::make_unique<ArithMTMasking<std::uint16_t>>(1, factors);
    case 4:
        return std::make_unique<ArithMTMasking<std::uint32_t>>(1, factors);
    case 8:
        return std::make_unique<ArithMTMasking<std::uint64_t>>(1, factors);
    default:
        throw std::invalid_argument("there are no shares of this width");
    }
}

} // namespace

void send_base(Wire &wire, MutableBytes pairs) {
    require_size(pairs.size(), 2 * kappa * base_string_bytes);
    crypto library(kappa);
    Conversation public_keys(wire, kappa, group_element_bytes, kappa);
    channel link(0, nullptr, nullptr);
    BaseOts(library, public_keys).Sender(2, kappa, &link, pairs.data());
}

void receive_base(Wire &wire, Bytes choices, MutableBytes chosen) {
    require_size(choices.size(), kappa / 8);
    require_size(chosen.size(), kappa * base_string_bytes);
    crypto library(kappa);
    Conversation challenges(wire, 2, group_element_bytes, 2);
    channel link(0, nullptr, nullptr);
    Bits choice_bits(choices);
    BaseOts(library, challenges).Receiver(2, kappa, &choice_bits, &link, chosen.data());
}

struct Extension::Halves {
    Halves(Bytes pairs, Bytes choices, Bytes chosen, std::uint64_t first_ot)
        : sender(library, choices, chosen, first_ot),
          receiver(library, keys_of(pairs, 2), first_ot) {}

    crypto library{kappa};
    XORMasking random_masking{kappa};
    Sender sender;
    Receiver receiver;
};

Extension::Extension(Bytes pairs, Bytes choices, Bytes chosen, std::uint64_t first_ot)
    : halves_(std::make_unique<Halves>(pairs, choices, chosen, first_ot)) {}

Extension::~Extension() = default;

void Extension::choose(Wire &wire, Bytes choices, MutableBytes pads) {
    require_size(pads.size(), 8 * choices.size() * AES_BYTES);
    halves_->receiver.prepare(8 * choices.size(), AES_BYTES, Snd_R_OT, halves_->random_masking);
    halves_->receiver.run(wire, choices, pads);
}

void Extension::offer(Wire &wire, MutableBytes zeros, MutableBytes ones) {
    require_size(ones.size(), zeros.size());
    Bits first(zeros.size()), second(ones.size());
    halves_->sender.prepare(zeros.size() / AES_BYTES, AES_BYTES, Snd_R_OT, halves_->random_masking);
    halves_->sender.run(wire, first, second);
    first.copy_to(zeros);
    second.copy_to(ones);
}

void Extension::receive_products(Wire &wire, std::size_t width, Bytes factors,
                                 MutableBytes shares) {
    require_size(shares.size(), factors.size());
    const auto masking = product_masking(width, nullptr);
    halves_->receiver.prepare(8 * factors.size(), width, Snd_C_OT, *masking);
    halves_->receiver.run(wire, factors, shares);
}

void Extension::send_products(Wire &wire, std::size_t width, Bytes factors, MutableBytes shares) {
    require_size(shares.size(), factors.size());
    Bits correlations(factors), sums(shares.size());
    const auto masking = product_masking(width, &correlations);
    halves_->sender.prepare(8 * factors.size(), width, Snd_C_OT, *masking);
    halves_->sender.run(wire, sums, sums);
    sums.copy_to(shares);
}

std::unique_ptr<Extension> new_extension(Bytes pairs, Bytes choices, Bytes chosen,
                                         std::uint64_t first_ot) {
    return std::make_unique<Extension>(pairs, choices, chosen, first_ot);
}

} // namespace weir
