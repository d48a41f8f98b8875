#pragma once

#include "trace/accelerator.h"

namespace halation {

// An accelerator that follows a stage from pose to pose. Instances that move get a structure of their own, so
// that the one over all the others stays. So do fields, and fibres.
class ChangingAccelerator final : public Accelerator {
public:
    ChangingAccelerator(Accel kind, MakeBvh make_bvh, MakeFieldAccelerator make_fields)
        : kind_(kind), make_bvh_(make_bvh), make_fields_(make_fields) {}

    // Rays take longer through two structures, so unless `may_split`, there is one.
    void update(const Stage& stage, std::span<const int32_t> instances, bool may_split);

    [[nodiscard]] bool empty() const { return members_.empty() && !fields_ && !strands_; }

    void closest(const Rays& rays, Query query, Hit* hits) const override;
    void blocked(const Rays& rays, uint8_t* blocked) const override;

private:
    // An instance, as it was built.
    struct Member {
        int32_t instance;
        uint64_t mesh_version;
        Mat4d to_stage;
        bool operator==(const Member&) const = default;
    };

    static std::vector<Member> members_of(const Stage& stage, std::span<const int32_t> instances);
    void update_triangles(const Stage& stage, std::span<const int32_t> instances, bool may_split);

    Accel kind_;
    MakeBvh make_bvh_;
    MakeFieldAccelerator make_fields_;
    std::vector<Member> members_, still_members_, field_members_, strand_members_;
    std::unique_ptr<Accelerator> still_, moving_, fields_, strands_;  // All but the first may be null.
};

}  // namespace halation
