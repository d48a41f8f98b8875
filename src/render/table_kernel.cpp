#include "core/lanes.h"
#include "render/kernels.h"

namespace halation::HALATION_TARGET {

bool draw_raster_frame(const RasterFrame& frame);
std::unique_ptr<Accelerator> make_bvh(const Stage& stage, std::span<const int32_t> instances, Accel split);
std::unique_ptr<Accelerator> make_field_accelerator(const Stage& stage, std::span<const int32_t> instances);

int64_t trace_whitted(const TraceFrame& frame, std::span<const TileTask> tasks, PixelSums* picture);
int64_t trace_paths(const TraceFrame& frame, std::span<const TileTask> tasks, PixelSums* picture);
void develop_picture(const LinearImage& light, const LinearImage& unlit, const Stage& stage, const View& view,
                     const Film& film);
void trace_layers(const Stage& stage, const Tracer& tracer, const View& view, const LayerFilm& film);
void paint_dabs(const StageData& stage, const DabPainting& painting);
void smooth_edges(Negative& negative, float exposure);
void reproject(const Afterimage& before, const Image<Motion>& motions, const Negative& sample,
               Afterimage& after);
void take_survey(const Casters& casters, Survey& survey);
void draw_depths(const Casters& casters, const View& view, PixelPlane& depths);
int mark_small_triangles(const CellMarking& marking, const Cluster& cluster, int32_t* others);
void shade_sky(const SkyTask& task);
void shade_ground(const Stage& stage, const ShadowData& shadows, const View& view, const Vec4f& ground,
                  Image<float>& lost);
void preview_media(const MediaPreview& preview);
void send_light_rays(const Lighting& lighting, LightRays& job);

// The only symbol that the rest of the program can see of this instruction set's code.
extern "C" const Kernels HALATION_TABLE{draw_raster_frame,
                                        make_bvh,
                                        make_field_accelerator,
                                        trace_whitted,
                                        trace_paths,
                                        develop_picture,
                                        trace_layers,
                                        paint_dabs,
                                        smooth_edges,
                                        reproject,
                                        take_survey,
                                        draw_depths,
                                        mark_small_triangles,
                                        shade_sky,
                                        shade_ground,
                                        preview_media,
                                        {make_bvh, send_light_rays}};

}  // namespace halation::HALATION_TARGET
