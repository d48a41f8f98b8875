// Prints the triangles in a model, and the milliseconds that assimp takes to read it. It is asked only for
// triangles, so unlike halation it does not join the vertices of OBJ and STL files.
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <chrono>
#include <cstdio>

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    Assimp::Importer importer;
    const auto start = std::chrono::steady_clock::now();
    const aiScene* scene = importer.ReadFile(argv[1], aiProcess_Triangulate);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    if (scene == nullptr) {
        std::fprintf(stderr, "%s\n", importer.GetErrorString());
        return 1;
    }
    size_t triangles = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; ++i) triangles += scene->mMeshes[i]->mNumFaces;
    std::printf("%zu %f\n", triangles, time.count());
}
