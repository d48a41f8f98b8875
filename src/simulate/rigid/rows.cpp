#include "simulate/rigid/rows.h"

#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>

#include <algorithm>

#include "simulate/rigid/bullet_vectors.h"

namespace halation::simulate::rigid {
namespace {

// Bullet's own way of filling these pools guesses no impulse for joints, and has no place for an exact
// bounce. It is made for one use, so that nothing is hidden in it from one substep to the next.
class RowSolver final : public btSequentialImpulseConstraintSolver {
public:
    RowSolver(const Rows& rows, std::span<Actor* const> bodies) : frictions_(rows.frictions) {
        const btVector3 zero(0, 0, 0), one(1, 1, 1);
        // Only changes of velocity are solved for, so all that is not a body shares the first slot.
        btSolverBody blank{btTransform::getIdentity(),
                           zero,
                           zero,
                           one,
                           one,
                           zero,
                           zero,
                           zero,
                           zero,
                           zero,
                           zero,
                           zero,
                           nullptr};
        m_tmpSolverBodyPool.resize(int(bodies.size()) + 1, blank);
        // It is never read, but a body without one does not move. Each call of getFixedBody writes to it.
        static btRigidBody* const original = &btTypedConstraint::getFixedBody();
        for (const Actor* body : bodies) {
            m_tmpSolverBodyPool[body->slot].m_invMass = one * body->inverse_mass;
            m_tmpSolverBodyPool[body->slot].m_originalBody = original;
        }
        fill(rows.joints, m_tmpSolverNonContactConstraintPool, m_orderNonContactConstraintPool);
        fill(rows.contacts, m_tmpSolverContactConstraintPool, m_orderTmpConstraintPool);
        fill(rows.frictions, m_tmpSolverContactFrictionConstraintPool, m_orderFrictionConstraintPool);
        // Bullet skips the friction of a contact whose impulse is 0, which would leave its guess in force.
        for (int i = 0; i < m_tmpSolverContactConstraintPool.size(); ++i)
            m_tmpSolverContactConstraintPool[i].m_lowerLimit = no_impulse;
        m_maxOverrideNumSolverIterations = 0;
    }

    void iterate(int iterations, double tolerance) {
        btContactSolverInfo info;
        info.m_numIterations = iterations, info.m_leastSquaresResidualThreshold = tolerance * tolerance;
        info.m_solverMode = 0;
        solveGroupCacheFriendlyIterations(nullptr, 0, nullptr, 0, nullptr, 0, info, nullptr);
    }

    void report(Rows& rows, std::span<Actor* const> bodies) const {
        const auto read = [](std::vector<Row>& list, const btConstraintArray& pool) {
            for (int i = 0; i < pool.size(); ++i)
                list[i].impulse =
                    std::abs(pool[i].m_appliedImpulse) > no_impulse ? pool[i].m_appliedImpulse : 0;
        };
        read(rows.joints, m_tmpSolverNonContactConstraintPool);
        read(rows.contacts, m_tmpSolverContactConstraintPool);
        read(rows.frictions, m_tmpSolverContactFrictionConstraintPool);
        for (Actor* body : bodies) {
            const btSolverBody& solved = m_tmpSolverBodyPool[body->slot];
            body->velocity += from_bullet(solved.m_deltaLinearVelocity);
            body->spin += from_bullet(solved.m_deltaAngularVelocity);
            body->shift += from_bullet(solved.m_pushVelocity),
                body->twist += from_bullet(solved.m_turnVelocity);
        }
    }

private:
    static constexpr double no_impulse = 1e-60;

    // Bullet bounds each direction of friction alone, which holds a block on too steep a slope. Here the
    // second gets only what the first leaves of Coulomb's cone.
    btScalar solveSingleIteration(int iteration, btCollisionObject** /*bodies*/, int /*count*/,
                                  btPersistentManifold** /*manifolds*/, int /*count*/,
                                  btTypedConstraint** /*joints*/, int /*count*/,
                                  const btContactSolverInfo& info, btIDebugDraw* /*drawer*/) override {
        btConstraintArray& pool = m_tmpSolverContactFrictionConstraintPool;
        for (int i = 1; i < pool.size(); ++i) {
            if (!frictions_[i].is_across) continue;
            const double load = m_tmpSolverContactConstraintPool[pool[i].m_frictionIndex].m_appliedImpulse;
            const double used = pool[i - 1].m_appliedImpulse / std::max(load, no_impulse),
                         grip = frictions_[i].grip;
            pool[i].m_friction = std::sqrt(std::max(grip * grip - used * used, 0.0));
        }
        return btSequentialImpulseConstraintSolver::solveSingleIteration(iteration, nullptr, 0, nullptr, 0,
                                                                         nullptr, 0, info, nullptr);
    }

    void fill(std::span<const Row> rows, btConstraintArray& pool, btAlignedObjectArray<int>& order) {
        pool.resizeNoInitialize(int(rows.size())), order.resizeNoInitialize(int(rows.size()));
        for (int i = 0; i < pool.size(); ++i) {
            btSolverConstraint& made = pool[i];
            convert(rows[i], made), order[i] = i;
            btSolverBody &a = m_tmpSolverBodyPool[made.m_solverBodyIdA],
                         &b = m_tmpSolverBodyPool[made.m_solverBodyIdB];
            a.applyImpulse(made.m_contactNormal1 * a.m_invMass, made.m_angularComponentA, rows[i].impulse);
            b.applyImpulse(made.m_contactNormal2 * b.m_invMass, made.m_angularComponentB, rows[i].impulse);
        }
    }

    static void convert(const Row& row, btSolverConstraint& made) {
        const double mass = 1 / (row.mobility() + row.softness);
        made.m_solverBodyIdA = row.a->slot, made.m_solverBodyIdB = row.b->slot;
        made.m_contactNormal1 = to_bullet(row.linear), made.m_contactNormal2 = to_bullet(-row.linear);
        made.m_relpos1CrossNormal = to_bullet(row.angular_a),
        made.m_relpos2CrossNormal = to_bullet(row.angular_b);
        made.m_angularComponentA = to_bullet(row.a->inverse_inertia * row.angular_a);
        made.m_angularComponentB = to_bullet(row.b->inverse_inertia * row.angular_b);
        made.m_jacDiagABInv = mass, made.m_cfm = row.softness * mass;
        made.m_rhs = (row.target - row.velocity()) * mass, made.m_rhsPenetration = row.push * mass;
        made.m_lowerLimit = row.least, made.m_upperLimit = row.most;
        made.m_appliedImpulse = row.impulse, made.m_appliedPushImpulse = 0;
        made.m_frictionIndex = int(row.contact), made.m_friction = row.grip;
        made.m_overrideNumSolverIterations = INT32_MAX;
    }

    std::span<const Row> frictions_;
};

}  // namespace

void solve(Rows& rows, std::span<Actor* const> bodies, double tolerance) {
    const size_t count = rows.joints.size() + rows.contacts.size() + rows.frictions.size();
    if (count == 0) return;
    RowSolver solver(rows, bodies);
    // Small islands can afford to converge, and in large ones the guesses carry the work from step to step.
    solver.iterate(int(std::clamp<size_t>(8000 / count, 8, 100)), tolerance);
    solver.report(rows, bodies);
}

}  // namespace halation::simulate::rigid
