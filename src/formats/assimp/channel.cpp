#include "formats/assimp/channel.h"

#include <halation/error.h>

#include <sys/socket.h>

#include <cerrno>

namespace halation::assimp {
namespace {

struct Header {
    Topic topic;
    uint64_t size;
};

void send_all(int socket, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent < 0) return;
        bytes = bytes.subspan(sent);
    }
}

bool receive_all(int socket, std::span<std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t received = recv(socket, bytes.data(), bytes.size(), 0);
        if (received < 0 && errno == EINTR) continue;
        if (received < 0 && errno == EAGAIN) throw Error("assimp stopped answering while reading it");
        if (received <= 0) return false;
        bytes = bytes.subspan(received);
    }
    return true;
}

}  // namespace

void send(int socket, Topic topic, std::span<const std::byte> bytes) {
    const Header header{topic, bytes.size()};
    send_all(socket, std::as_bytes(std::span(&header, 1)));
    send_all(socket, bytes);
}

std::optional<Message> receive(int socket) {
    Header header{};
    if (!receive_all(socket, std::as_writable_bytes(std::span(&header, 1)))) return std::nullopt;
    if (header.topic > Topic::out_of_memory || header.size > UINT32_MAX)
        throw Error("assimp sent garbage, or a file of over 4 GiB, while reading it");
    Message message{header.topic, Buffer<std::byte>(header.size)};
    if (!receive_all(socket, message.bytes)) return std::nullopt;
    return message;
}

}  // namespace halation::assimp
