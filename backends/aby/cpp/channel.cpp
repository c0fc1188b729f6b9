#include "weir-aby/cpp/channel.h"

#include <ENCRYPTO_utils/channel.h>
#include <ENCRYPTO_utils/thread.h>

#include <algorithm>
#include <cstdlib>

#include "weir-aby/src/bridge.rs.h"

namespace weir {

namespace {
thread_local Conversation *running = nullptr;
}

Conversation::Conversation(Wire &wire, std::uint64_t units, std::uint64_t unit_bytes,
                           std::uint64_t window)
    : wire_(wire), units_(units), unit_bytes_(unit_bytes), window_(window) {
    running = this;
}

Conversation::~Conversation() {
    running = nullptr;
}

Conversation &Conversation::current() {
    return *running;
}

void Conversation::send(const std::uint8_t *payload, std::uint64_t bytes) {
    wire_.send({payload, bytes});
}

std::uint8_t *Conversation::receive(std::uint64_t &first_unit, std::uint64_t &units) {
    first_unit = received_;
    units = std::min(window_, units_ - received_);
    received_ += units;
    const auto message = wire_.receive(units * unit_bytes_, {modulus.data(), modulus.size()});
    auto *copy = static_cast<std::uint8_t *>(std::malloc(message.size()));
    if (!copy) {
        throw std::bad_alloc();
    }
    std::copy_n(message.data(), message.size(), copy);
    return copy;
}

} // namespace weir

using weir::Conversation;

namespace {
std::mutex unused_mutex;
}

channel::channel(uint8_t, RcvThread *, SndThread *) : m_qRcvedBlocks_mutex_(unused_mutex) {}

channel::~channel() = default;

void channel::send(uint8_t *payload, uint64_t bytes) {
    Conversation::current().send(payload, bytes);
}

void channel::send_id_len(uint8_t *payload, uint64_t bytes, uint64_t, uint64_t) {
    send(payload, bytes);
}

uint8_t *channel::blocking_receive() {
    uint64_t first_unit, units;
    return Conversation::current().receive(first_unit, units);
}

uint8_t *channel::blocking_receive_id_len(uint8_t **payload, uint64_t *first_unit,
                                          uint64_t *units) {
    return *payload = Conversation::current().receive(*first_unit, *units);
}

// ABY's receiver asks this once its last matrix is sent, and gives up on its corrections at a "no".
bool channel::is_alive() {
    return Conversation::current().is_draining = true;
}

// A "no" until then keeps the matrices flowing, and makes the order of messages the same in every
// run.
bool channel::data_available() {
    return Conversation::current().is_draining;
}

void channel::synchronize_end() {}
