// Far dressing: whichever of an asset's four portraits faces the eye, across its bounding ball.
shader_type spatial;
render_mode skip_vertex_transform, cull_disabled, specular_disabled;

uniform sampler2D cards : source_color, filter_linear_mipmap, repeat_disable;
uniform float row;
uniform float middle_m;
uniform float radius_m = 1.0;

void vertex() {
	float radius = radius_m * length(MODEL_MATRIX[1].xyz);
	vec3 middle = (MODEL_MATRIX * vec4(0.0, middle_m, 0.0, 1.0)).xyz;
	vec3 toward = normalize(INV_VIEW_MATRIX[3].xyz - middle);
	vec3 right = normalize(vec3(toward.z, 0.0, -toward.x) + vec3(1e-5, 0.0, 0.0));
	vec3 upward = normalize(cross(toward, right) + vec3(0.0, 0.6, 0.0));
	vec3 own = toward * mat3(MODEL_MATRIX);
	vec2 size = vec2(textureSize(cards, 0));
	UV = (vec2(floor(fract(atan(own.x, own.z) / TAU + 0.125) * 4.0), row) + UV) * size.x / 4.0 / size;
	VERTEX = (VIEW_MATRIX * vec4(middle + (2.0 * (right * VERTEX.x + upward * VERTEX.y) + 0.3 * toward) * radius, 1.0)).xyz;
	NORMAL = mat3(VIEW_MATRIX) * normalize(vec3(0.0, 1.0, 0.0) + 0.6 * toward);
}

void fragment() {
	vec4 portrait = texture(cards, UV);
	ALBEDO = portrait.rgb;
	ALPHA = portrait.a;
	ALPHA_SCISSOR_THRESHOLD = 0.4;
	ROUGHNESS = 1.0;
}
