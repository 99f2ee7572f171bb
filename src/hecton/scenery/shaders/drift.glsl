// What drifts in the water, in what Godot's shaders and HLSL have in common. It needs no state: each speck's or bubble's place
// follows from its number and the time. A `corner` runs from -1 to 1 across its quad.

// Three numbers from 0 to 1 that follow from one.
vec3 chance(uint n) {
	uvec3 v = uvec3(n, n + 7919u, n + 104729u) * 747796405u + 2891336453u;
	v = ((v >> ((v >> 28u) + 4u)) ^ v) * 277803737u;
	return vec3(((v >> 22u) ^ v) >> 8u) / 16777216.0;
}

// Marine snow, in a box of 18 m round the eye.
vec3 speck(uint number, vec3 eye, float top, float time, out float radius, out float shown) {
	vec3 luck = chance(number);
	vec3 drifted = time * vec3(0.07, -0.04, 0.02) + 0.15 * sin(time * 0.4 + luck.yzx * 40.0);
	vec3 offset = (fract(luck + (drifted - eye) / 18.0) - 0.5) * 18.0;
	float apart = length(offset);
	shown = (1.0 - smoothstep(5.0, 9.0, apart)) * smoothstep(0.4, 1.5, apart) * float(eye.y + offset.y < top);
	radius = 0.004 + 0.0017 * apart * (0.5 + fract(luck.x * 97.0));
	return eye + offset;
}

// The light that a speck adds.
vec3 speck_colour(vec2 corner, vec3 light) {
	float soft = max(1.0 - dot(corner, corner), 0.0);
	return (light * vec3(0.3, 0.42, 0.42) + 0.02) * soft * soft;
}

// One of `count` bubbles or puffs of a vent's smoke, from the plume's mouth, which is `metres` from the eye.
vec3 plume(uint number, float count, bool is_smoke, float metres, float time, out float age, out float radius, out float shown) {
	vec3 luck = chance(number + 31u);
	vec3 way = chance(number + 977u) * 2.0 - 1.0;
	shown = 1.0 - smoothstep(12.0, 42.0, metres); // it is drawn after the water, and so fades by itself
	if (is_smoke) { // evenly spaced, and faster as it rises, so that the plume is unbroken at its mouth
		float share = fract(float(number) / count + time * 0.06);
		age = share * (0.25 + 0.75 * share);
		radius = (0.09 + 1.0 * age) * (0.7 + 0.6 * luck.x);
		shown *= 0.9 * (1.0 - share * share);
		return way * 0.9 * age + vec3(2.5 * age * age, 7.0 * age, 0.0);
	}
	age = fract(luck.x + time * (0.08 + 0.05 * luck.y));
	radius = 0.02 + 0.07 * luck.z * luck.z;
	shown *= 1.0 - smoothstep(0.7, 1.0, age);
	return vec3(way.x, 0.0, way.z) * (0.1 + 0.6 * age) + 0.06 * sin(time * 3.0 + way * 20.0) + vec3(0.0, 9.0 * age, 0.0);
}

// A heap of round billows: how high it stands at a place, and how much that faces the light, which comes from above.
vec2 billows(vec2 at) {
	vec2 heap = vec2(0.0, 0.0);
	for (int n = 0; n < 4; n++) {
		vec2 cell = floor(at - 0.5) + vec2(float(n & 1), float(n >> 1));
		vec3 luck = chance(uint(cell.x + 57.0 * cell.y + 9000.0));
		vec2 from = at - cell - 0.25 - 0.5 * luck.xy;
		float dome = max(1.0 - dot(from, from) / 0.56, 0.0);
		heap += (0.3 + luck.z) * dome * vec2(dome, from.y);
	}
	return heap;
}

// Its colour in that light, and its opacity.
vec4 plume_colour(vec2 corner, float age, bool is_smoke, vec3 light) {
	float apart = dot(corner, corner);
	float soft = max(1.0 - apart, 0.0);
	float shell = (1.0 - smoothstep(0.8, 1.0, apart)) * (0.08 + apart * apart * (0.6 + 0.5 * corner.y));
	// Each puff boils as it ages. Its billows eat into its rim, and the throat lights them from below.
	vec2 at = corner * 1.5 + age * vec2(23.0, -31.0);
	at += 0.3 * sin(at.yx * 2.3);
	vec2 heap = 0.55 * billows(at) + 0.3 * billows(2.3 * at + 7.0) + 0.17 * billows(5.1 * at + 3.0);
	vec3 ember = vec3(0.2, 0.036, 0.003) * exp(-55.0 * age) * heap.x * max(0.6 - 1.6 * heap.y - 0.4 * corner.y, 0.0);
	float lit = 0.005 + 0.04 * heap.x * max(0.7 + 2.5 * heap.y + 0.6 * corner.y, 0.0);
	vec4 puff = vec4(lit * light + ember, smoothstep(0.1, 0.5, soft * (0.15 + heap.x)));
	return is_smoke ? puff : vec4(0.9 * light + 0.03, min(shell, 1.0));
}
