// The water between the eye and all that has been drawn, and the surface above it.
shader_type spatial;
render_mode cull_disabled, depth_test_disabled, depth_draw_never, fog_disabled, ambient_light_disabled;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
render_mode unshaded;
#endif

uniform sampler2D picture : hint_screen_texture, filter_nearest, repeat_disable;
uniform sampler2D depths : hint_depth_texture, filter_nearest, repeat_disable;
uniform sampler2D waves : filter_linear_mipmap, repeat_enable;
uniform sampler2DArray caustics : filter_linear_mipmap, repeat_enable;
uniform float surface_y;
uniform float murk = 1.0;
uniform vec3 biome_tint = vec3(1.0);
uniform float dusk = 1.0;
uniform float far_m = 64.0;
uniform vec3 toward_sun;
uniform int shaft_steps = 14;
uniform float dapple = 1.0;
uniform int lamps = 0;
uniform vec4 lamp_places[6]; // and range
uniform vec4 lamp_aims[6]; // and the cosine of the cone, which is -1 for a lamp that shines all round
uniform vec3 lamp_colours[6];

varying vec3 sunlit;

#define WAVES(uv, blur) textureLod(waves, uv, blur)
#define CAUSTICS(uv, frame, blur) textureLod(caustics, vec3(uv, frame), blur).r
#include "sea.gdshaderinc"

// The light that the water between the eye and a hit scatters from lamps. Samples lie at equal angles as each lamp sees
// them, after Kulla and Fajardo, "Importance Sampling Techniques for Path Tracing in Participating Media" (2012).
vec3 halos(vec3 eye, vec3 ray, float metres) {
	vec3 light = vec3(0.0);
	for (int n = 0; n < lamps; n++) {
		vec3 toward = lamp_places[n].xyz - eye;
		float nearest = dot(toward, ray);
		float miss = length(toward - ray * nearest) + 0.6;
		float first = atan(max(-nearest, -lamp_places[n].w) / miss);
		float last = max(atan(min(metres - nearest, lamp_places[n].w) / miss), first);
		float sum = 0.0;
		for (float taken = 0.5; taken < 6.0; taken++) {
			vec3 from = ray * (nearest + miss * tan(mix(first, last, taken / 6.0))) - toward;
			float cone = lamp_aims[n].w > -1.0 ? smoothstep(lamp_aims[n].w, 1.0, dot(normalize(from), lamp_aims[n].xyz)) : 1.0;
			cone *= lamp_aims[n].w > -1.0 ? smoothstep(0.0, 4.0, length(from)) : 1.0; // a diver's own lamp would blind them
			sum += cone * cone * max(1.0 - length(from) / lamp_places[n].w, 0.0);
		}
		light += lamp_colours[n] * clarity(length(toward)) * sum / 6.0 * (last - first) / miss;
	}
	return light * vec3(0.004, 0.008, 0.009) * murk;
}

void vertex() {
	POSITION = vec4(VERTEX.xy * 2.0, 0.5, 1.0);
}

void fragment() {
	float depth = texture(depths, SCREEN_UV).r;
	vec4 seen = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, OUTPUT_IS_SRGB ? depth * 2.0 - 1.0 : depth, 1.0);
	vec3 eye = INV_VIEW_MATRIX[3].xyz;
	vec3 hit = (INV_VIEW_MATRIX * vec4(seen.xyz / seen.w, 1.0)).xyz;
	vec3 kept, added;
	float dappled;
	veil(eye, hit, depth <= 0.0, cross(dFdx(hit), dFdy(hit)), TIME, kept, added, dappled);
	added = (added + halos(eye, normalize(hit - eye), distance(hit, eye))) * vignette(SCREEN_UV);
	vec3 colour = texture(picture, SCREEN_UV).rgb;
	colour = (OUTPUT_IS_SRGB ? pow(colour, vec3(2.2)) : colour) * kept * vignette(SCREEN_UV);
	ALPHA = 1.0;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	ALBEDO = pow(colour * mix(1.0, dappled, dapple) + added, vec3(1.0 / 2.2));
#else
	// The quad is lit as if it lay at the hit, which tells where the sun's shadows fall. Caustics are faint there.
	LIGHT_VERTEX = seen.xyz / seen.w + 0.1 * mat3(VIEW_MATRIX) * toward_sun;
	NORMAL = mat3(VIEW_MATRIX) * toward_sun;
	sunlit = colour * (dappled - 1.0) * dapple;
	EMISSION = colour + added;
#endif
}

void light() {
	SPECULAR_LIGHT += LIGHT_IS_DIRECTIONAL ? sunlit * mix(0.3, 1.0, ATTENUATION) : vec3(0.0);
}
