// The light that comes from all round: bright through the surface overhead, blue from the sides, and pale off the sand.
// It lights and is reflected, but is never seen, as the water is drawn over it.
shader_type sky;

uniform vec3 light = vec3(1.0);

void sky() {
	vec3 sides = mix(vec3(0.62, 0.78, 0.68), vec3(0.32, 0.58, 0.76), smoothstep(-0.35, 0.05, EYEDIR.y));
	COLOR = light * (sides + vec3(0.8, 0.95, 1.0) * smoothstep(0.55, 0.75, EYEDIR.y));
}
