// The water's formulas, in what Godot's shaders and HLSL have in common. The shader that includes this gives surface_y, murk,
// dusk, far_m, toward_sun and shaft_steps, and the macros WAVES(uv, blur) and CAUSTICS(uv, frame, blur).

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
	return (open + vec3(0.07, 0.26, 0.22) * halo) * biome_tint * daylight(eye.y + ray.y * 14.0);
}

vec3 clarity(float metres) {
	return exp(-vec3(0.035, 0.02, 0.019) * murk * metres) * (1.0 - smoothstep(far_m * 0.55, far_m, metres));
}

// Where the sunlight that reaches a place came through the surface.
vec2 entry(vec3 place) {
	return place.xz + toward_sun.xz * (surface_y - place.y) / toward_sun.y;
}

float caustic(vec3 place, float blur, float time) {
	float beat = fract(time * 9.0 / CAUSTIC_FRAMES) * CAUSTIC_FRAMES;
	vec2 at = entry(place) / 7.0;
	float now = CAUSTICS(at, floor(beat), blur);
	float next = CAUSTICS(at, beat < CAUSTIC_FRAMES - 1.0 ? floor(beat) + 1.0 : 0.0, blur);
	return mix(1.0, 5.0 * mix(now, next, fract(beat)), 0.55 * (1.0 - smoothstep(8.0, 48.0, (surface_y - place.y) * dusk)));
}

// Inside Snell's window the sky shows; outside it, the surface mirrors the deep.
vec3 surface_from_below(vec2 at, vec3 ray, float metres, vec3 water, float time) {
	float blur = log2(1.0 + metres / 40.0 / max(ray.y, 0.05));
	vec2 broad = WAVES(at / 19.0 + time * vec2(0.014, 0.006), blur - 1.5).rg - 0.5;
	vec2 fine = WAVES(at.yx / 6.5 - time * vec2(0.02, 0.031), blur).gr - 0.5;
	vec2 slope = broad * 0.75 + fine * 0.42 + (WAVES(at / 2.3 + time * vec2(0.05, -0.04), blur + 1.5).rg - 0.5) * 0.2;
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
	for (int taken = 0; taken < shaft_steps; taken++) {
		float along = (float(taken) + 0.5) * stride;
		vec3 place = eye + ray * along;
		vec4 gap = WAVES(entry(place) / 34.0 + time * vec2(0.004, 0.0025), 1.5);
		float before_hit = clamp((metres - along) / stride + 0.5, 0.0, 1.0);
		float faded = exp(-0.05 * along - 0.075 * max(surface_y - place.y, 0.0) * dusk);
		light += smoothstep(0.35, 0.56, gap.a * (0.2 + gap.b * 0.75)) * smoothstep(4.0, 16.0, along) * faded * before_hit;
	}
	float sunward = 0.5 + 0.5 * dot(ray, toward_sun);
	return vec3(0.09, 0.17, 0.16) * light * stride * (0.45 + 0.6 * sunward * sunward);
}

// A pixel that shows `hit` becomes its colour times `kept`, plus `added`. Where the sun reaches it, `dappled` multiplies `kept`.
// `facing` is the surface's normal there, of any length.
void veil(vec3 eye, vec3 hit, bool is_empty, vec3 facing, float time, out vec3 kept, out vec3 added, out float dappled) {
	dappled = 1.0;
	vec3 ray = normalize(hit - eye);
	vec3 water = endless_water(eye, ray);
	float apart = is_empty ? 1e5 : distance(hit, eye);
	float to_surface = (surface_y - eye.y) / max(ray.y, 1e-4);
	if (eye.y < surface_y && ray.y > 0.0 && to_surface < apart) {
		apart = to_surface;
		vec3 above = surface_from_below(eye.xz + ray.xz * min(apart, far_m * 1.5), ray, apart, water, time);
		kept = vec3(0.0, 0.0, 0.0);
		added = mix(water, above, clarity(apart * 0.8) * daylight(eye.y));
	} else {
		// The lights are set for the eye's depth, so what lies deeper gets less. Caustics fall on what faces the sun, and not in caves.
		float sunny = smoothstep(0.1, 0.8, -sign(dot(facing, ray)) * dot(facing, toward_sun) / max(length(facing), 1e-20));
		sunny *= smoothstep(0.45, 0.8, biome_tint.g);
		dappled = mix(1.0, caustic(hit, log2(1.0 + apart / 14.0), time), sunny);
		kept = clarity(apart) * clamp(daylight(hit.y) / (daylight(eye.y) + 1e-6), 0.3, 1.5);
		added = water * (1.0 - clarity(apart));
	}
	added += shafts(eye, ray, apart, time) * biome_tint * min(biome_tint.g, 1.0);
}

// The picture darkens towards the rim of a mask.
float vignette(vec2 uv) {
	return 1.0 - 0.75 * dot(uv - 0.5, uv - 0.5);
}
