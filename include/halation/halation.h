#pragma once

#include <halation/atlas.h>
#include <halation/convert.h>
#include <halation/dataset.h>
#include <halation/diff.h>
#include <halation/error.h>
#include <halation/frame_io.h>
#include <halation/image.h>
#include <halation/image_bytes.h>
#include <halation/info.h>
#include <halation/job.h>
#include <halation/live_scene.h>
#include <halation/load.h>
#include <halation/mesher.h>
#include <halation/render.h>
#include <halation/scene.h>
#include <halation/transform.h>
