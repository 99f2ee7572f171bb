/* The swarm's sort and flocking law in plain C, one fish at a time, in open water with no threats.
   swarm.py supplies the records and the constants, and checks that one step gives Hecton's result. */
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "records.h"

#define MOST (1 << 20)
static float px[MOST], py[MOST], pz[MOST], vx[MOST], vy[MOST], vz[MOST];
static int32_t states[MOST], ids[MOST], cell_of[MOST], places[MOST], ranks[MOST], starts[2 * MOST + 1];

static float clamp(float value, float low, float high) { return fminf(fmaxf(value, low), high); }

static void sort(const Shoal *shoal, const Fish *fish) {
    const int count = shoal->count, cells = shoal->cells;
    const float scale = 1 / shoal->radius_m;
    memset(starts, 0, (cells + 1) * sizeof *starts);
    for (int i = 0; i < count; i++) {
        int x = floorf((fish[i].position[0] - shoal->centre[0]) * scale * 2);
        int y = floorf((fish[i].position[1] - shoal->centre[1]) * scale);
        int z = floorf((fish[i].position[2] - shoal->centre[2]) * scale);
        int cell = places[i] = (x + y * shoal->row + z * shoal->layer + cells / 2) & (cells - 1);
        ranks[i] = starts[cell];
        starts[cell] += starts[cell] < CELL_CAPACITY;
    }
    int end = 0;
    for (int cell = 0; cell <= cells; cell++) {
        int held = starts[cell];
        starts[cell] = end, end += held;
    }
    for (int i = 0; i < count; i++) {
        int to = ranks[i] < CELL_CAPACITY ? starts[places[i]] + ranks[i] : end++;
        px[to] = fish[i].position[0], py[to] = fish[i].position[1], pz[to] = fish[i].position[2];
        vx[to] = fish[i].velocity[0], vy[to] = fish[i].velocity[1], vz[to] = fish[i].velocity[2];
        states[to] = fish[i].state, ids[to] = fish[i].id, cell_of[to] = places[i];
    }
}

void step(const Shoal *restrict shoal, Fish *restrict fish) {
    const float radius = shoal->radius_m, reach = radius * radius, dt = shoal->step_s, spread = shoal->spread_m;
    const int cells = shoal->cells;
    sort(shoal, fish);
    for (int i = 0; i < (int)shoal->count; i++) {
        const float p[3] = {px[i], py[i], pz[i]};
        float v[3] = {vx[i], vy[i], vz[i]}, ax = 0, ay = 0, az = 0, hx = 0, hy = 0, hz = 0, weights = 0;
        int seen = 0, loudest = 0;
        for (int row = 0; row < 9; row++) {
            int low = (cell_of[i] - 2 + (row % 3 - 1) * shoal->row + (row / 3 - 1) * shoal->layer) & (cells - 1);
            for (int high = low + 5; high > 0; low = 0, high -= cells) {
                for (int j = starts[low], end = starts[high < cells ? high : cells]; j < end; j++) {
                    float dx = px[j] - p[0], dy = py[j] - p[1], dz = pz[j] - p[2], square = dx * dx + dy * dy + dz * dz;
#if BRANCH
                    if (square >= reach) continue;
#endif
                    float weight = fmaxf(reach - square, 0);
                    float pull = weight * (1 - reach * SEPARATION / (square + reach * SOFTNESS));
                    int near = square < reach, state = states[j] & -near;
                    ax += dx * pull, ay += dy * pull, az += dz * pull;
                    hx += vx[j] * weight, hy += vy[j] * weight, hz += vz[j] * weight;
                    weights += weight, seen += near, loudest = state > loudest ? state : loudest;
                }
            }
        }
        float alarm = (states[i] >> ALARM_SHIFT) / (float)FULL_ALARM;
        float heard = (loudest >> ALARM_SHIFT) * (ALARM_PASSED / FULL_ALARM);
        alarm += fmaxf(heard - alarm, 0) * fminf(1, ALARM_UPTAKE * dt) - dt / CALM_S;
        alarm = clamp(alarm, 0.3f * shoal->alarm, 1);

        uint32_t bits = (ids[i] + shoal->whim) * 0x2C1B3C6Du;
        bits = (bits ^ bits >> 15) * 0x297A2D39u, bits ^= bits >> 15;
        const float x = p[0] - shoal->centre[0], y = p[1] - shoal->centre[1], z = p[2] - shoal->centre[2];
        const float *warp = shoal->warp, milling = shoal->swirl_m_s / sqrtf(x * x + z * z + 0.04f * spread * spread);
        const float bend = (2 * x * z * warp[2] + (x * x - z * z) * warp[3]) * 0.5f / spread;
        const float shaped[3] = {x + x * warp[0] + z * warp[1], y * shoal->squash + bend, z - z * warp[0] + x * warp[1]};
        const float out = sqrtf(shaped[0] * shaped[0] + shaped[1] * shaped[1] + shaped[2] * shaped[2] + 1e-6f);
        const float hold = clamp(out * 3 / spread - 2.6f, 0, 1) * HOLD_M_S2 / out, share = 1 / fmaxf(weights, reach);
        const float pull[3] = {ax, ay, az}, heading[3] = {hx, hy, hz}, offset[3] = {x, y, z}, round[3] = {z, 0, -x};
        for (int k = 0; k < 3; k++) {
            float flow = round[k] * milling + offset[k] * shoal->growth + shoal->velocity[k];
            flow -= (k != 1) * DRAW_OUT * (shaped[k] - offset[k]);
            float whim = (((bits >> 10 * k) & 1023) - 511.5f) / 511.5f * (k == 1 ? 0.4f : 1);
            float push = (pull[k] * SOCIAL_M_S2 / radius + (heading[k] - v[k] * weights) * ALIGNMENT) * share;
            push += (flow - v[k]) * shoal->follow - (k != 1) * offset[k] * milling * milling - shaped[k] * hold;
            v[k] += (push + whim * WHIM_M_S2 * (1 + 5 * alarm)) * dt;
        }
        float speed = sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + 1e-12f);
        float scale = clamp(speed, SLOWEST_M_S, shoal->top_m_s + DART_M_S * alarm) / speed;
        for (int k = 0; k < 3; k++) {
            fish[i].velocity[k] = v[k] * scale;
            fish[i].position[k] = p[k] + v[k] * scale * dt + shoal->carry[k];
        }
        fish[i].state = (int)(alarm * FULL_ALARM + 0.5f) << ALARM_SHIFT | (seen ? seen - 1 : 0) << NEIGHBOURS_SHIFT;
        fish[i].id = ids[i];
    }
}
