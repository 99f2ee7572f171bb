// The light that comes from all round: bright through the surface overhead, blue from the sides, and pale off the sand.
// It lights and is reflected, but is never seen, as the water is drawn over it.
shader_type sky;

uniform vec3 light = vec3(1.0);

void sky() {
	vec3 sides = mix(vec3(0.72, 0.86, 0.74), vec3(0.18, 0.42, 0.62), smoothstep(-0.4, -0.1, EYEDIR.y));
	// Bright and dim patches give metal and glass something to mirror.
	float patches = 1.0 + 0.7 * sin(9.0 * EYEDIR.x + 3.0 * EYEDIR.y) * sin(8.0 * EYEDIR.z + 2.0 * EYEDIR.x);
	COLOR = light * patches * (sides + vec3(0.9, 1.05, 1.1) * smoothstep(0.4, 0.65, EYEDIR.y));
}
