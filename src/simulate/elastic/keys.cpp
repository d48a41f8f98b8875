#include "formats/scene_file/bodies/kinds.h"

namespace halation::scene_file {
namespace {

void declare_body_load(Keys& key, body::Load& load) {
    declare_region(key, load.where);
    key("force", load.force, point, "In newtons, in all.");
    key("until", load.until, positive, "When it lets go, in seconds. Default: never.");
    key.require({"force"});
}

void declare_elastic(Keys& key, body::Elastic& elastic) {
    key("young", elastic.young, positive,
        "Young's modulus, in Pa. Default: what makes its shape wobble like jelly.");
    key("poisson", elastic.poisson, Number{0, 0.49}, "Poisson's ratio. Near 0.5 it keeps its volume.");
    key("damping", elastic.damping, amount,
        "In seconds. A wobble of f Hz gets π f `damping` of critical damping. Default: it wobbles for a "
        "while.");
    key("cell", elastic.cell, positive,
        "The side of an element. Default: it has about 1500; the limit is 200,000.");
    key("substeps", elastic.substeps, whole(1, 64), "In each 1/120 s. Default: from 2 to 8, by its speed.");
    key("load", elastic.loads, OneOrMore<body::Load>{{"load", declare_body_load}}, "Forces on parts of it.");
}

}  // namespace

template <>
Kind<Body> kind_of_body<body::Elastic>() {
    return {"elastic", "A solid that bends and wobbles.", declare_as<body::Elastic, declare_elastic>};
}

}  // namespace halation::scene_file
