// Hecton's surfaces. The vertex colour's red is how far a vertex may move, and its green is the vertex's phase.
shader_type spatial;
render_mode cull_back;

uniform sampler2D base_map : source_color, filter_linear_mipmap_anisotropic, repeat_disable;
uniform sampler2D normal_map : hint_normal, filter_linear_mipmap_anisotropic, repeat_disable;
uniform sampler2D mask_map : filter_linear_mipmap_anisotropic, repeat_disable;
uniform sampler2D emission_map : source_color, hint_default_black, filter_linear_mipmap, repeat_disable;
uniform sampler2D detail_map : filter_linear_mipmap_anisotropic, repeat_enable;
uniform float detail_repeats = 32.0;
uniform float glow = 0.0;
uniform float pulse : hint_range(0.0, 1.0) = 0.0;
uniform float sway_m = 0.0;
uniform float swim_m = 0.0;
uniform float swim_wave_m = 1.0;
uniform float swim_hz = 1.0;

varying float brightness;

// A push in the world's space, never longer than 1. Each pace fits Godot's hour-long TIME a whole number of times.
vec3 sway(vec3 pivot, float height, float phase, float time) {
	float along = dot(pivot.xz, vec2(0.21, 0.13)) - height * 0.35;
	float flutter = sin(TAU * (0.3 * time + phase) + pivot.x);
	float across = sin(TAU * 0.1 * time + 0.71 * along + 1.3);
	return 0.72 * vec3(sin(TAU * 0.14 * time + along) + 0.25 * flutter, 0.12 * flutter, 0.55 * across);
}

void vertex() {
	vec3 pivot = MODEL_MATRIX[3].xyz;
	// In a MultiMesh, the red of each instance's custom data keeps fish out of step.
	VERTEX.x += swim_m * COLOR.r * sin(TAU * (VERTEX.z / swim_wave_m + swim_hz * TIME + INSTANCE_CUSTOM.r));
	if (sway_m > 0.0) {
		vec3 push = sway(pivot, VERTEX.y, COLOR.g, TIME) * sway_m * COLOR.r;
		vec3 x = normalize(MODEL_MATRIX[0].xyz);
		vec3 y = normalize(MODEL_MATRIX[1].xyz);
		vec3 z = normalize(MODEL_MATRIX[2].xyz);
		VERTEX += vec3(dot(push, x), dot(push, y), dot(push, z));
	}
	brightness = 1.0 - pulse * (0.5 - 0.5 * sin(TAU * (0.27 * TIME + COLOR.g) + pivot.z));
}

void fragment() {
	vec4 mask = texture(mask_map, UV);
	ALBEDO = texture(base_map, UV).rgb * 2.0 * texture(detail_map, UV * detail_repeats).rgb;
	NORMAL_MAP = texture(normal_map, UV).rgb;
	METALLIC = mask.r;
	AO = mask.g;
	ROUGHNESS = 1.0 - mask.a;
	EMISSION = texture(emission_map, UV).rgb * glow * brightness;
}
