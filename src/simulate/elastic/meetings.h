#pragma once

#include "simulate/elastic/contact.h"

namespace halation::simulate::elastic {

// Refuses `body` if some of it starts inside `other`.
void check_apart(const SoftBody& body, const SoftBody& other);

// The contacts of one body's points with another's triangles that may matter in this tick. Their `gap` leaves
// out the distance between the two points that they name, which changes from step to step.
[[nodiscard]] std::vector<Contact> find_meetings(SoftBody& body, SoftBody& other);

// One of those, as it is at the start of a step.
[[nodiscard]] Contact meeting_now(Contact contact, const Bdf2Step& step);

}  // namespace halation::simulate::elastic
