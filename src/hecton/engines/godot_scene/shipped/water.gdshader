// The water between the eye and all that has been drawn, and the surface above it.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_test_disabled, depth_draw_never, fog_disabled;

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

#define WAVES(uv, blur) textureLod(waves, uv, blur)
#define CAUSTICS(uv, frame, blur) textureLod(caustics, vec3(uv, frame), blur).r
#include "sea.gdshaderinc"

void vertex() {
	POSITION = vec4(VERTEX.xy * 2.0, 0.5, 1.0);
}

void fragment() {
	float depth = texture(depths, SCREEN_UV).r;
	vec4 seen = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, OUTPUT_IS_SRGB ? depth * 2.0 - 1.0 : depth, 1.0);
	vec3 hit = (INV_VIEW_MATRIX * vec4(seen.xyz / seen.w, 1.0)).xyz;
	vec3 kept, added;
	veil(INV_VIEW_MATRIX[3].xyz, hit, depth <= 0.0, cross(dFdx(hit), dFdy(hit)), TIME, kept, added);
	vec3 colour = texture(picture, SCREEN_UV).rgb;
	colour = (OUTPUT_IS_SRGB ? pow(colour, vec3(2.2)) : colour) * kept + added;
	colour *= 1.0 - 0.75 * dot(SCREEN_UV - 0.5, SCREEN_UV - 0.5); // darker towards the rim of a mask
	ALBEDO = OUTPUT_IS_SRGB ? pow(colour, vec3(1.0 / 2.2)) : colour;
	ALPHA = 1.0;
}
