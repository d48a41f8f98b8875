// halation-assimp NAME: reads one model with assimp, for the library that started it. See formats/assimp/.
#include <halation/error.h>

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <fmt/format.h>
#include <sys/prctl.h>

#include <algorithm>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <csignal>
#include <cstring>
#include <new>

#include "animate/bake.h"
#include "core/files.h"
#include "core/parallel.h"
#include "formats/write/writers.h"
#include "import.h"
#include "parent.h"
#include "sandbox.h"
#include "scene/validate.h"

namespace halation::assimp {
namespace {

// assimp logs what it leaves out as errors.
class Log : public Assimp::LogStream {
public:
    explicit Log(Source& source) : source_(source) {}

    // A line reads "Error, T0: cause\n".
    void write(const char* message) override {
        constexpr std::string_view harmless[] = {"animation track", "no material assigned", "tangent layer",
                                                 "binormal layer"};
        std::string_view line = message;
        if (std::ranges::any_of(harmless, [&](auto part) { return line.find(part) != line.npos; })) return;
        line = line.substr(line.find(':') + 2);
        source_.warn(fmt::format("assimp: {}", line.substr(0, line.find_last_not_of(" \r\n") + 1)));
    }

private:
    Source& source_;
};

// A COLLADA mesh that names no material is given the file's first, which assimp logs only as a warning.
struct MaterialWatch : Assimp::LogStream {
    bool borrowed = false;

    void write(const char* message) override {
        borrowed |= std::strstr(message, "No material specified for subgroup") != nullptr;
    }
};

// Returns the steps to run after reading.
unsigned configure(Assimp::Importer& importer, std::string_view extension) {
    // A file without meshes gets a made-up one for its nodes, which is the picture only for motion capture.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, extension != ".bvh");
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    // 3ds Max scales and turns a texture about its middle, as this step does and other formats do not.
    const bool from_max = extension == ".3ds" || extension == ".ase";
    return aiProcess_GenUVCoords | (from_max ? aiProcess_TransformUVCoords : 0U);
}

void read_model(Source& source) {
    const std::string name = source.file().string();
    Assimp::Logger* logger = Assimp::DefaultLogger::create(nullptr, Assimp::Logger::NORMAL, 0);
    auto* watch = new MaterialWatch;  // The logger owns its streams.
    logger->attachStream(watch, Assimp::Logger::Warn);
    logger->attachStream(new Log(source), Assimp::Logger::Err);
    Assimp::Importer importer;
    auto* files = new ParentFiles(name);  // The importer owns it.
    importer.SetIOHandler(files);
    const unsigned steps = configure(importer, extension_of(name));
    const aiScene* scene = importer.ReadFile("./" + name, steps);
    if (scene == nullptr && extension_of(name) == ".fbx") {
        importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
        scene = importer.ReadFile("./" + name, steps);
        if (scene != nullptr) source.warn("assimp cannot read its animations; they are left out");
    }
    const std::vector<std::string> refusals = files->refusals();
    if (scene == nullptr || (scene->mNumMeshes == 0 && !refusals.empty())) {
        if (!refusals.empty()) throw Error(refusals.front());
        const std::string_view cause = importer.GetErrorString();
        if (cause.find("BlendDNA: Did not find") != cause.npos)
            throw Error("assimp cannot read this version of Blender's files; export a .glb from Blender");
        throw Error(fmt::format("assimp cannot read it: {}", cause));
    }
    for (const std::string& refusal : refusals) source.warn(fmt::format("a file is left out: {}", refusal));
    import_scene(*scene, source);
    if (watch->borrowed && text_of(scene->mMaterials[0]->GetName()) != AI_DEFAULT_MATERIAL_NAME)
        source.warn("assimp gives faces that have no material one of the file's others");
}

void serve(const char* name) {
    Source source(std::span<const std::byte>(), name, {});
    read_model(source);
    validate(source.scene);
    writing::Warnings losses;
    const Buffer<std::byte> glb =
        writing::encode_glb(source.scene, baked_animations(source.scene), Mat4d(1), losses);
    for (const std::string& loss : losses) source.warn(loss);
    for (const std::string& warning : source.scene.warnings) send(parent, Topic::warning, warning);
    if (source.scene.up == Axis::z) send(parent, Topic::z_is_up);
    send(parent, Topic::scene, glb);
}

// assimp would catch std::bad_alloc, and call it something else.
[[noreturn]] void give_up_for_memory() {
    send(parent, Topic::out_of_memory);
    _exit(1);
}

}  // namespace
}  // namespace halation::assimp

int main(int argc, char** argv) {
    using namespace halation::assimp;
    if (argc != 2 || isatty(parent) != 0) {
        std::fputs("halation starts this program itself, to read FBX, COLLADA and other formats.\n", stderr);
        return 2;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::set_new_handler(give_up_for_memory);
    halation::with_threads(1, [&] {
        enter_sandbox();
        try {
            serve(argv[1]);
        } catch (const std::bad_alloc&) {
            give_up_for_memory();
        } catch (const std::exception& error) {
            send(parent, Topic::failure, error.what());
        }
        _exit(0);
    });
}
