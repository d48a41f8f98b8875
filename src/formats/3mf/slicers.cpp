#include "formats/3mf/slicers.h"

#include "formats/text.h"

namespace halation::three_mf {
namespace {

Role role_named(std::string_view name) {
    static constexpr std::pair<std::string_view, Role> roles[]{// Bambu Studio and Orca
                                                               {"negative_part", Role::negative},
                                                               {"modifier_part", Role::modifier},
                                                               {"support_blocker", Role::support},
                                                               {"support_enforcer", Role::support},
                                                               // PrusaSlicer
                                                               {"NegativeVolume", Role::negative},
                                                               {"ParameterModifier", Role::modifier},
                                                               {"SupportBlocker", Role::support},
                                                               {"SupportEnforcer", Role::support},
                                                               // Cura
                                                               {"cura:infill_mesh", Role::modifier},
                                                               {"cura:cutting_mesh", Role::modifier},
                                                               {"cura:anti_overhang_mesh", Role::support},
                                                               {"cura:support_mesh", Role::support},
                                                               // The core specification's types of object
                                                               {"other", Role::modifier},
                                                               {"support", Role::support},
                                                               {"solidsupport", Role::support}};
    for (const auto& [spelling, role] : roles) {
        if (spelling == name) return role;
    }
    return Role::solid;
}

std::string_view setting(const Element& owner, std::string_view key) {
    for (const Element& entry : owner.children("metadata")) {
        if (entry.text("key") == key) return entry.text("value");
    }
    return {};
}

void read_notes(const Element& object, ObjectNotes& notes) {
    notes.name = setting(object, "name");
    for (const Element& part : object.children("part")) {
        notes.parts.emplace(part.index("id"), ObjectNotes::Part{std::string(setting(part, "name")),
                                                                role_named(part.text("subtype"))});
    }
    for (const Element& volume : object.children("volume")) {
        Role role = role_named(setting(volume, "volume_type"));
        if (role == Role::solid && setting(volume, "modifier") == "1") role = Role::modifier;
        notes.volumes.emplace_back(TriangleRange{volume.index("firstid"), volume.index("lastid")}, role);
    }
}

}  // namespace

std::map<uint32_t, ObjectNotes> read_slicer_notes(ZipPackage& package) {
    std::map<uint32_t, ObjectNotes> notes;
    for (const std::string_view name :
         {"Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"}) {
        if (!package.has(name)) continue;
        const XmlPart config(package, name);
        for (const Element& object : config.root().children("object"))
            read_notes(object, notes[object.index("id")]);
    }
    return notes;
}

Role role_of(const Element& object) {
    for (const Element& entry : object.child("metadatagroup").children("metadata")) {
        const Role role = role_named(entry.text("name"));
        if (role != Role::solid && equal_ignoring_case(entry.content(), "true")) return role;
    }
    return object.child("mesh") ? role_named(object.text("type")) : Role::solid;
}

bool is_drawn(Source& source, Role role) {
    if (role == Role::negative) source.warn("negative volumes are left out, and not cut from their parts");
    if (role == Role::modifier) source.warn("modifier volumes are left out");
    if (role == Role::support) source.warn("supports, and volumes that block or enforce them, are left out");
    return role == Role::solid;
}

}  // namespace halation::three_mf
