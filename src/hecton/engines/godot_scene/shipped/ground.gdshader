// The ground: sand, with old reef, bedded limestone and basalt where its vertex colours call for them.
// R is limestone, G growth and B basalt; A is the light that reaches it.
shader_type spatial;

uniform sampler2D sand : filter_linear_mipmap_anisotropic, repeat_enable; // RG slope, B shade, A pebbles
uniform sampler2D rock : filter_linear_mipmap_anisotropic, repeat_enable; // RG slope, B height, A loose pieces
uniform sampler2D crusts : filter_linear_mipmap_anisotropic, repeat_enable; // RGB colour, A light
uniform sampler2D strata : filter_linear_mipmap_anisotropic, repeat_enable; // RG slope, B shade, A rust
uniform vec2 flow = vec2(0.0, 1.0); // the way that the current runs over the sand
uniform float surface_y;
uniform float dusk = 1.0;

const vec2 DIP = vec2(0.05, 0.03);

varying vec3 point;
varying vec3 rise;

void vertex() {
	point = VERTEX;
	rise = NORMAL;
}

void fragment() {
	vec3 up = normalize(rise);
	vec2 on_reef = point.xz / 5.3;
	// Parallax: the higher a stone, the farther it leans from the eye.
	vec3 view = mat3(INV_VIEW_MATRIX) * VIEW;
	for (int step = 0; step < 3; step++) {
		on_reef += view.xz / (0.4 + abs(view.y)) * 0.012 * (textureLod(rock, on_reef, 2.0).b - 0.45);
	}
	vec2 across = vec2(flow.y, -flow.x);
	vec4 ripples = texture(sand, vec2(dot(point.xz, across), dot(point.xz, flow)) / 6.0);
	vec4 relief = texture(rock, on_reef);
	vec4 crust = texture(crusts, on_reef);
	float broad = textureLod(rock, (point.xz + point.y * 0.7) / 83.0, 4.0).b;
	// A wall takes its beds from the side, by height alone, so that they run on round every corner.
	float level = (point.y + dot(point.xz, DIP)) / -9.0;
	float side = smoothstep(0.35, 0.65, abs(up.x) / (abs(up.x) + abs(up.z) + 1e-4));
	vec4 facing_z = texture(strata, vec2(point.x / 12.0, level));
	vec4 facing_x = texture(strata, vec2(point.z / 12.0, level));
	float lies = smoothstep(0.6, 0.85, abs(up.y));
	vec4 beds = mix(mix(facing_z, facing_x, side), vec4(0.5, 0.5, 0.34 + 0.2 * crust.a, 0.4), lies);

	// The reef's heads break through the sand first, and loose pieces lie farther out.
	vec2 shares = COLOR.rg / max(1.0 - COLOR.b, 0.05);
	float bare = max(shares.x, 1.0 - smoothstep(0.5, 0.7, up.y));
	float above = shares.y + bare + max(relief.b, relief.a * (0.7 + 0.5 * broad));
	float stony = smoothstep(1.03, 1.07, above);
	float bedded = smoothstep(0.35, 0.6, bare + 0.5 * (0.55 - relief.b) * lies + 0.4 * (0.5 - broad) * up.y + 0.7 * smoothstep(0.25, 0.45, 1.0 - up.y) * shares.x);
	float silt = smoothstep(24.0, 44.0, (surface_y - point.y) * dusk);
	vec3 grains = mix(vec3(0.73, 0.53, 0.27), vec3(0.36, 0.34, 0.25), silt) * (0.45 + 1.1 * ripples.b);
	grains = mix(grains, vec3(0.3, 0.24, 0.2), ripples.a) * (1.0 - 0.17 * shares.y - 0.3 * smoothstep(0.85, 1.05, above));
	vec3 turf = mix(vec3(0.8, 0.92, 0.7), vec3(0.98, 0.8, 0.92), smoothstep(0.45, 0.75, broad));
	vec3 limestone = mix(vec3(0.62, 0.58, 0.5), vec3(0.66, 0.42, 0.24), beds.a) * beds.b * beds.b * 2.6 * mix(turf, vec3(0.9), 0.5);
	// Crusts spread over the lit parts of a wall.
	vec2 on_wall = (side > 0.5 ? point.zy : point.xy) / 4.1;
	vec4 grown = texture(crusts, on_wall);
	float spread = textureLod(rock, (point.xz + point.y * vec2(0.8, -0.6)) / 31.0, 3.0).b + 0.25 * (grown.a - 0.8) + 0.3 * up.y;
	vec3 crusted = mix(limestone, pow(grown.rgb, vec3(2.2)) * turf * (0.5 + beds.b), smoothstep(0.72, 0.85, spread + 0.25 * COLOR.a) * (1.0 - lies));
	vec3 stone = mix(pow(crust.rgb, vec3(2.2)) * mix(turf, vec3(0.7), 0.6 * silt), crusted, bedded);
	vec3 surface = mix(grains, stone, stony);
	vec3 albedo = mix(surface, vec3(0.34, 0.31, 0.32) * surface.g, COLOR.b);

	vec2 lying = mix(across * (ripples.r - 0.5) + flow * (ripples.g - 0.5), relief.rg - 0.5, stony) * 3.6;
	vec3 standing = mix(vec3(facing_z.r - 0.5, 0.5 - facing_z.g, 0.0), vec3(0.0, 0.5 - facing_x.g, facing_x.r - 0.5), side);
	float wall = bedded * (1.0 - lies);
	ALBEDO = OUTPUT_IS_SRGB ? pow(albedo, vec3(1.0 / 2.2)) : albedo;
	NORMAL = normalize(mat3(VIEW_MATRIX) * mat3(MODEL_MATRIX) * (up + mix(vec3(lying.x, 0.0, lying.y), standing * 3.0, wall)));
	AO = mix(0.08, 1.0, COLOR.a) * mix(1.0, crust.a, stony * (1.0 - wall));
	AO_LIGHT_AFFECT = 0.6;
	ROUGHNESS = 0.9;
	SPECULAR = 0.15;
}
