// The seabed: sand, and old reef where the cover map or the slope calls for it.
shader_type spatial;

uniform sampler2D cover : filter_linear, repeat_disable; // from above: R light, G rock, B turf, A silt
uniform sampler2D sand : filter_linear_mipmap_anisotropic, repeat_enable; // RG slope, B shade, A pebbles
uniform sampler2D rock : filter_linear_mipmap_anisotropic, repeat_enable; // RG slope, B height, A loose pieces
uniform sampler2D crusts : filter_linear_mipmap_anisotropic, repeat_enable; // RGB colour, A light
uniform vec3 cover_box; // x and z of the cover map's low corner, and its side
uniform float surface_y;
uniform float dusk = 1.0;

varying vec3 point;
varying vec3 up;

void vertex() {
	point = VERTEX;
	up = NORMAL;
}

void fragment() {
	vec4 covered = texture(cover, (point.xz - cover_box.xy) / cover_box.z);
	bool steep = abs(up.y) < 0.76;
	vec2 on_reef = (steep ? (abs(up.x) > abs(up.z) ? point.zy : point.xy) : point.xz) / 5.3;
	// Parallax: the higher a stone, the farther it leans from the eye.
	vec3 view = mat3(INV_VIEW_MATRIX) * VIEW;
	vec2 lean = steep ? vec2(0.0) : view.xz / (0.4 + abs(view.y)) * 0.012;
	for (int step = 0; step < 3; step++) {
		on_reef += lean * (textureLod(rock, on_reef, 2.0).b - 0.45);
	}
	vec4 ripples = texture(sand, (point.zx + point.xz * vec2(0.4, -0.4)) / 6.5);
	vec4 relief = texture(rock, on_reef);
	vec4 crust = texture(crusts, on_reef);
	// The reef's heads break through the sand first, and loose pieces lie farther out.
	float reef = max(covered.g * 0.85, 1.0 - smoothstep(0.76, 0.92, up.y));
	float above = reef + max(relief.b, relief.a * (0.7 + 0.5 * covered.b));
	float stony = smoothstep(1.03, 1.07, above);
	float silt = max(covered.a * 0.5, smoothstep(24.0, 44.0, (surface_y - point.y) * dusk));
	vec3 grains = mix(vec3(0.73, 0.53, 0.27), vec3(0.3, 0.29, 0.21), silt) * (0.45 + 1.1 * ripples.b);
	grains = mix(grains, vec3(0.3, 0.24, 0.2), ripples.a) * (1.0 - 0.15 * covered.g - 0.3 * smoothstep(0.85, 1.05, above));
	vec3 turf = mix(vec3(0.8, 0.92, 0.7), vec3(0.98, 0.8, 0.92), smoothstep(0.3, 0.75, covered.b));
	vec3 stone = pow(crust.rgb, vec3(2.2)) * mix(turf, vec3(0.7), 0.6 * silt);
	vec3 albedo = mix(grains, stone, stony) * mix(0.7, 1.0, covered.r);
	vec2 slope = (mix(ripples.gr, relief.rg, stony) - 0.5) * 3.6;
	ALBEDO = OUTPUT_IS_SRGB ? pow(albedo, vec3(1.0 / 2.2)) : albedo;
	NORMAL = normalize(mat3(VIEW_MATRIX) * mat3(MODEL_MATRIX) * (up + vec3(slope.x, 0.0, slope.y)));
	AO = covered.r * mix(1.0, crust.a, stony);
	AO_LIGHT_AFFECT = 0.6;
	ROUGHNESS = 0.9;
	SPECULAR = 0.15;
}
