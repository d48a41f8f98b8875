#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/buffer.h"

// How the library and halation-assimp talk, over a socket that is the program's standard input.
namespace halation::assimp {

enum class Topic : uint64_t {
    // The program asks for these. The last two carry a reference as the model spells it.
    want_model,
    want_file,
    want_image,
    // The library answers with the bytes, or with why not.
    content,
    refusal,
    // The program tells these.
    warning,
    z_is_up,
    // It ends with a GLB file, or with why there is none.
    scene,
    failure,
    out_of_memory,
};

struct Message {
    Topic topic;
    Buffer<std::byte> bytes;

    [[nodiscard]] std::string_view text() const {
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }
};

// If the other side has gone, the next receive() tells.
void send(int socket, Topic topic, std::span<const std::byte> bytes = {});

inline void send(int socket, Topic topic, std::string_view text) {
    send(socket, topic, std::as_bytes(std::span(text)));
}

// Nothing if the other side has gone. Throws Error if it stalls, or sends what is not a message.
[[nodiscard]] std::optional<Message> receive(int socket);

}  // namespace halation::assimp
