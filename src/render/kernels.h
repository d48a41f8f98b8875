#pragma once

#include <span>

#include "core/instruction_sets.h"
#include "radiosity/light_kernels.h"
#include "trace/accelerator.h"

namespace halation {

class PixelPlane;
class Tracer;
struct Afterimage;
struct Casters;
struct CellMarking;
struct Cluster;
struct DabPainting;
struct Film;
struct LayerFilm;
struct MediaPreview;
struct Motion;
struct Negative;
struct PixelSums;
struct RasterFrame;
struct ShadowData;
struct SkyTask;
struct Survey;
struct TileTask;
struct TraceFrame;
struct View;

// The entry points of the kernels of this floor, and of raster, shade and trace.
struct Kernels {
    // Returns whether anything showed.
    bool (*draw_raster_frame)(const RasterFrame&);
    MakeBvh make_bvh;
    MakeFieldAccelerator make_field_accelerator;
    // Each adds its tasks' samples to the picture's sums, and returns how many it dropped.
    int64_t (*trace_whitted)(const TraceFrame&, std::span<const TileTask>, PixelSums*);
    int64_t (*trace_paths)(const TraceFrame&, std::span<const TileTask>, PixelSums*);
    // See TileFilm::copy.
    void (*develop_picture)(const LinearImage& light, const LinearImage& unlit, const Stage&, const View&,
                            const Film&);
    void (*trace_layers)(const Stage&, const Tracer&, const View&, const LayerFilm&);
    void (*paint_dabs)(const StageData&, const DabPainting&);
    // FXAA. `exposure` is the pixel value of one nit.
    void (*smooth_edges)(Negative&, float exposure);
    // One frame of TAA.
    void (*reproject)(const Afterimage& before, const Image<Motion>&, const Negative& sample,
                      Afterimage& after);
    // See render/shadows/.
    void (*take_survey)(const Casters&, Survey&);
    void (*draw_depths)(const Casters&, const View&, PixelPlane&);
    // Lists the cluster's other triangles, and returns how many they are.
    int (*mark_small_triangles)(const CellMarking&, const Cluster&, int32_t* others);
    void (*shade_sky)(const SkyTask&);
    void (*shade_ground)(const Stage&, const ShadowData&, const View&, const Vec4f& ground,
                         Image<float>& lost);
    void (*preview_media)(const MediaPreview&);
    LightKernels light;
};

}  // namespace halation
