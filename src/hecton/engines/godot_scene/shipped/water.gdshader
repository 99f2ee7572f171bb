// The water between the eye and all that has been drawn, and the surface above it.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_test_disabled, depth_draw_never, fog_disabled;

uniform sampler2D picture : hint_screen_texture, filter_nearest, repeat_disable;
uniform sampler2D depths : hint_depth_texture, filter_nearest, repeat_disable;
uniform sampler2D waves : filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2DArray caustics : filter_linear_mipmap, repeat_enable;
uniform float surface_y;
uniform float murk = 1.0;
uniform float dusk = 1.0;
uniform float far_m = 64.0;
uniform vec3 toward_sun;
uniform int shaft_steps = 14;

const vec3 LOST_PER_M = vec3(0.035, 0.02, 0.019);

// The shallows keep their reds, as an eye that has adapted sees them.
vec3 daylight(float y) {
	float depth = max(surface_y - y, 0.0) * dusk;
	return exp(-depth * vec3(0.015, 0.006, 0.004) - max(depth - 15.0, 0.0) * vec3(0.1, 0.06, 0.046));
}

vec3 endless_water(vec3 eye, vec3 ray) {
	float rise = ray.y * 0.5 + 0.5;
	vec3 low = mix(vec3(0.002, 0.075, 0.2), vec3(0.006, 0.205, 0.43), smoothstep(0.1, 0.55, rise));
	vec3 open = mix(low, vec3(0.055, 0.52, 0.77), smoothstep(0.48, 0.95, rise));
	float halo = pow(max(dot(ray, toward_sun) * 0.5 + 0.5, 0.0), 8.0);
	return (open + vec3(0.07, 0.26, 0.22) * halo) * daylight(eye.y + ray.y * 14.0);
}

vec3 clarity(float metres) {
	return exp(-LOST_PER_M * murk * max(metres - 1.0, 0.0)) * (1.0 - smoothstep(far_m * 0.55, far_m, metres));
}

// Where the sunlight that reaches a point came through the surface.
vec2 entry(vec3 point) {
	return point.xz + toward_sun.xz * (surface_y - point.y) / toward_sun.y;
}

float caustic(vec3 point, float blur, float time) {
	float frames = float(textureSize(caustics, 0).z);
	float beat = time * 9.0;
	vec2 at = entry(point) / 7.0;
	float now = textureLod(caustics, vec3(at, mod(floor(beat), frames)), blur).r;
	float next = textureLod(caustics, vec3(at, mod(floor(beat) + 1.0, frames)), blur).r;
	return mix(1.0, 5.0 * mix(now, next, fract(beat)), 0.55 * (1.0 - smoothstep(8.0, 48.0, (surface_y - point.y) * dusk)));
}

// Inside Snell's window the sky shows; outside it, the surface mirrors the deep.
vec3 surface_from_below(vec2 at, vec3 ray, vec3 water, float time) {
	vec2 broad = texture(waves, at / 19.0 + time * vec2(0.014, 0.006)).rg - 0.5;
	vec2 fine = texture(waves, at.yx / 6.5 - time * vec2(0.02, 0.031)).gr - 0.5;
	vec2 slope = broad * 0.75 + fine * 0.42 + (texture(waves, at / 2.3 + time * vec2(0.05, -0.04)).rg - 0.5) * 0.2;
	float square = dot(ray, normalize(vec3(slope.x, 1.0, slope.y)));
	float window = smoothstep(0.6, 0.68, square) * 0.55 + smoothstep(0.4, 0.95, square) * 0.45;
	float glint = clamp(dot(normalize(ray + vec3(slope.x, 0.0, slope.y) * 0.6), toward_sun), 1e-4, 1.0);
	vec3 sky = vec3(0.5, 1.15, 1.45) + vec3(1.0, 0.95, 0.75) * (pow(glint, 14.0) * 1.6 + pow(glint, 160.0) * 14.0);
	float tilt = square - ray.y;
	vec3 mirror = water * max(0.95 + 1.3 * tilt, 0.72) + vec3(0.45, 0.8, 0.8) * smoothstep(0.13, 0.3, tilt);
	return mix(mirror, sky, window);
}

vec3 shafts(vec3 eye, vec3 ray, float metres, float time) {
	float stride = 30.0 / float(max(shaft_steps, 1));
	float light = 0.0;
	for (int step = 0; step < shaft_steps; step++) {
		float along = (float(step) + 0.5) * stride;
		vec3 point = eye + ray * along;
		vec4 gap = textureLod(waves, entry(point) / 34.0 + time * vec2(0.004, 0.0025), 1.5);
		float before_hit = clamp((metres - along) / stride + 0.5, 0.0, 1.0);
		float faded = exp(-0.05 * along - 0.075 * max(surface_y - point.y, 0.0) * dusk);
		light += smoothstep(0.36, 0.62, gap.a * (0.2 + gap.b * 0.75)) * smoothstep(4.0, 16.0, along) * faded * before_hit;
	}
	float sunward = 0.5 + 0.5 * dot(ray, toward_sun);
	return vec3(0.11, 0.17, 0.15) * light * stride * (0.45 + 0.6 * sunward * sunward);
}

void vertex() {
	POSITION = vec4(VERTEX.xy * 2.0, 0.5, 1.0);
}

void fragment() {
	float depth = texture(depths, SCREEN_UV).r;
	vec4 seen = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, OUTPUT_IS_SRGB ? depth * 2.0 - 1.0 : depth, 1.0);
	vec3 eye = INV_VIEW_MATRIX[3].xyz;
	vec3 point = (INV_VIEW_MATRIX * vec4(seen.xyz / seen.w, 1.0)).xyz;
	vec3 ray = normalize(point - eye);
	float apart = depth > 0.0 ? distance(point, eye) : 1e5;
	vec3 colour = texture(picture, SCREEN_UV).rgb;
	colour = OUTPUT_IS_SRGB ? pow(colour, vec3(2.2)) : colour;

	// The lights are set for the eye's depth, so what lies deeper gets less. Caustics fall on what faces the sun.
	float sunny = smoothstep(0.1, 0.8, abs(dot(normalize(cross(dFdx(point), dFdy(point))), toward_sun)));
	colour *= mix(1.0, caustic(point, log2(1.0 + apart / 14.0), TIME), sunny);
	colour *= clamp(daylight(point.y) / max(daylight(eye.y), vec3(1e-6)), vec3(0.3), vec3(1.5));

	vec3 water = endless_water(eye, ray);
	float to_surface = (surface_y - eye.y) / (abs(ray.y) > 1e-4 ? ray.y : 1e-4);
	vec3 above = surface_from_below(eye.xz + ray.xz * clamp(to_surface, 0.0, far_m * 1.5), ray, water, TIME);
	if (eye.y < surface_y && ray.y > 0.0 && to_surface < apart) {
		apart = to_surface;
		colour = mix(water, above, clarity(apart * 0.8) * daylight(eye.y));
	} else {
		colour = mix(water, colour, clarity(apart));
	}
	colour += shafts(eye, ray, apart, TIME);
	ALBEDO = OUTPUT_IS_SRGB ? pow(colour, vec3(1.0 / 2.2)) : colour;
	ALPHA = 1.0;
}
