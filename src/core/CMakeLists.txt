halation_floor(core fmt::fmt glm::glm TBB::tbb)
