// assimp is not hardened against bad files, so it runs in a process of its own. That asks here for every file
// that it reads, and sends back a GLB file, which is trusted no more than any other.
#include "formats/assimp/reader.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <sys/wait.h>

#include <csignal>

#include <set>

#include "core/files.h"
#include "core/limits.h"
#include "formats/assimp/channel.h"
#include "formats/dialects.h"
#include "formats/text.h"

namespace halation::assimp {
namespace {

constexpr size_t longest_cause = 500;

class Conversation {
public:
    Conversation(Source& source, const std::filesystem::path& program, Allowance base)
        : source_(source), child_(program, source.file().filename().string()), base_(base) {
        earn(source.bytes().size());
    }

    // Returns the GLB file.
    Buffer<std::byte> run() {
        while (std::optional<Message> message = receive(child_.socket())) {
            if (message->topic == Topic::scene) return std::move(message->bytes);
            act_on(*message);
        }
        throw Error(cause_of_death(child_.stop()));
    }

private:
    void act_on(const Message& message) {
        switch (message.topic) {
            case Topic::want_model: return send_model();
            case Topic::want_image:
                source_.mention(message.text(), source_.file().parent_path());
                [[fallthrough]];
            case Topic::want_file: return send_asset(message.text());
            case Topic::warning: return source_.warn(message.text());
            case Topic::z_is_up: source_.scene.up = Axis::z; return;
            case Topic::failure: throw Error(message.text().substr(0, longest_cause));
            case Topic::out_of_memory:
                throw Error(fmt::format("assimp needs more than its limit of {} MiB to read it",
                                        allowed_.bytes >> 20));
            default: throw Error("assimp sent garbage while reading it");
        }
    }

    void send_model() {
        const std::span<const std::byte> bytes = source_.bytes();
        if (!is_utf16(bytes)) return send(child_.socket(), Topic::content, bytes);
        send(child_.socket(), Topic::content, utf16_to_utf8("its text", bytes));
    }

    void send_asset(std::string_view reference) try {
        const std::filesystem::path file = source_.find_asset(reference, source_.file().parent_path());
        const Buffer<std::byte> bytes = read_file(file);
        if (sent_.insert(file).second) earn(bytes.size());
        send(child_.socket(), Topic::content, bytes);
    } catch (const Error& error) {
        send(child_.socket(), Topic::refusal, error.what());
    }

    void earn(size_t input_bytes) {
        input_bytes_ += input_bytes;
        allowed_ = child_.allow({base_.seconds + (limits::assimp_seconds_per_mib * input_bytes_ >> 20),
                                 base_.bytes + limits::assimp_bytes_per_byte * input_bytes_});
    }

    [[nodiscard]] std::string cause_of_death(int status) const {
        constexpr int loader_failed = 127;
        if (WIFEXITED(status) && WEXITSTATUS(status) == loader_failed)
            return "halation-assimp cannot load its libraries; is libassimp installed?";
        if (WIFEXITED(status))
            return fmt::format("assimp quit with status {} while reading it", WEXITSTATUS(status));
        if (WTERMSIG(status) == SIGXCPU)
            return fmt::format("assimp did not finish reading it within its limit of {} s", allowed_.seconds);
        if (WTERMSIG(status) == SIGKILL)
            return "assimp was killed while reading it, perhaps for lack of memory";
        if (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGTERM) return "assimp was interrupted";
        return "assimp crashed while reading it";
    }

    Source& source_;
    Child child_;
    Allowance base_, allowed_{};
    uint64_t input_bytes_ = 0;
    std::set<std::filesystem::path> sent_;
};

Scene read_reply(std::span<const std::byte> glb) {
    Source reply(glb, "what assimp made of it", {});  // With no folder, it can refer to no file.
    read_gltf(reply);
    return std::move(reply.scene);
}

}  // namespace

void read(Source& source, const std::filesystem::path& program, Allowance base) try {
    if (source.bytes().empty()) throw Error("the file is empty");
    const Buffer<std::byte> glb =
        Conversation(source, program.empty() ? find_program() : program, base).run();
    Scene scene = read_reply(glb);
    for (const std::string& warning : scene.warnings) source.warn(warning);
    scene.warnings = std::move(source.scene.warnings);
    scene.files = std::move(source.scene.files);
    scene.up = source.scene.up;
    source.scene = std::move(scene);
} catch (const Error& error) {
    throw FileError(source.file(), error.what());
}

}  // namespace halation::assimp

void halation::read_assimp(Source& source) {
    assimp::read(source, {}, {limits::assimp_seconds, limits::assimp_bytes});
}
