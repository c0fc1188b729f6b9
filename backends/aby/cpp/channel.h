// Carries the messages of ABY's OT code over Weir's channel, on the calling thread.
//
// channel.cpp defines ABY's class `channel`, and the linker takes it in place of ABY's own. That
// one opens plain sockets, trusts every length, and can drop the last corrections of a batch.
#pragma once

#include <cstdint>
#include <vector>

namespace weir {

struct Wire;

// While it lives, it is where this thread's ABY messages go, and says which ones are due.
class Conversation {
public:
    // The peer sends `unit_bytes` for each of `units`, in messages of at most `window` units.
    Conversation(Wire &wire, std::uint64_t units, std::uint64_t unit_bytes, std::uint64_t window);
    Conversation(const Conversation &) = delete;
    ~Conversation();

    static Conversation &current();

    void send(const std::uint8_t *payload, std::uint64_t bytes);
    // The next message, from `malloc`. Both ends know its place and length, so neither is sent.
    std::uint8_t *receive(std::uint64_t &first_unit, std::uint64_t &units);

    // If set, each unit must be a nonzero residue of this big-endian number.
    std::vector<std::uint8_t> modulus;

    // Whether ABY has sent all that it has to send, and now only waits.
    bool is_draining = false;

private:
    Wire &wire_;
    std::uint64_t received_ = 0;
    const std::uint64_t units_, unit_bytes_, window_;
};

} // namespace weir
