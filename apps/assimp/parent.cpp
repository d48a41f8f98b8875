#include "parent.h"

#include <assimp/MemoryIOWrapper.h>

#include <algorithm>
#include <set>

#include "core/files.h"

namespace halation::assimp {
namespace {

std::string file_name_of(const std::string& reference) {
    return reference.substr(reference.find_last_of("/\\") + 1);
}

// assimp looks for these beside a model on the off chance.
bool is_optional(const std::string& reference) {
    constexpr std::string_view extensions[] = {".lmp", ".md5anim", ".md5camera", ".shader", ".skin", ".txt"};
    return std::ranges::count(extensions, extension_of(reference)) > 0;
}

}  // namespace

Message ask(Topic want, std::string_view reference) {
    send(parent, want, reference);
    std::optional<Message> answer = receive(parent);
    if (!answer) _exit(1);
    return std::move(*answer);
}

ParentFiles::ParentFiles(const std::string& name) { answers_.emplace(name, ask(Topic::want_model)); }

const Message& ParentFiles::fetch(std::string_view file) const {
    while (file.starts_with("./")) file.remove_prefix(2);
    const std::string reference(file);
    if (!answers_.contains(reference))
        answers_.emplace(order_.emplace_back(reference), ask(Topic::want_file, reference));
    return answers_.at(reference);
}

bool ParentFiles::Exists(const char* file) const { return fetch(file).topic == Topic::content; }

Assimp::IOStream* ParentFiles::Open(const char* file, const char* /*mode*/) {
    const auto& [topic, bytes] = fetch(file);
    if (topic != Topic::content) return nullptr;
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

void ParentFiles::Close(Assimp::IOStream* stream) { delete stream; }

// assimp tries each reference in several folders, so files are told apart by their names alone.
std::vector<std::string> ParentFiles::refusals() const {
    std::set<std::string> settled;
    for (const auto& [reference, answer] : answers_) {
        if (answer.topic == Topic::content) settled.insert(file_name_of(reference));
    }
    std::vector<std::string> causes;
    for (const std::string& reference : order_) {
        if (!is_optional(reference) && settled.insert(file_name_of(reference)).second)
            causes.emplace_back(answers_.at(reference).text());
    }
    return causes;
}

}  // namespace halation::assimp
