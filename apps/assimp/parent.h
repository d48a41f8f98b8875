#pragma once

#include <unistd.h>

#include <assimp/IOSystem.hpp>
#include <map>

#include "formats/assimp/channel.h"

namespace halation::assimp {

inline constexpr int parent = STDIN_FILENO;

// Returns a file's content, or the refusal.
[[nodiscard]] Message ask(Topic want, std::string_view reference = {});

// Gives assimp the model under `name`, and whichever other files the parent permits.
class ParentFiles : public Assimp::IOSystem {
public:
    explicit ParentFiles(const std::string& name);

    bool Exists(const char* file) const override;
    [[nodiscard]] char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* file, const char* mode) override;
    void Close(Assimp::IOStream* stream) override;

    // Why each file that the model needs was not given.
    [[nodiscard]] std::vector<std::string> refusals() const;

private:
    const Message& fetch(std::string_view file) const;

    mutable std::map<std::string, Message> answers_;
    mutable std::vector<std::string> order_;  // In which they were asked for.
};

}  // namespace halation::assimp
