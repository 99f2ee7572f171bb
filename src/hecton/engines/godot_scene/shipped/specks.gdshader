// Marine snow. It needs no state: each speck's place follows from its number and the time, in a box round the eye.
shader_type spatial;
render_mode unshaded, blend_add, skip_vertex_transform, depth_draw_never, cull_disabled;

#include "chance.gdshaderinc"

uniform float surface_y;
uniform vec3 light;

const float BOX_M = 18.0;
varying float shown;

void vertex() {
	vec3 luck = chance(uint(INSTANCE_ID));
	vec3 eye = INV_VIEW_MATRIX[3].xyz;
	vec3 drift = TIME * vec3(0.07, -0.04, 0.02) + 0.15 * sin(TIME * 0.4 + luck.yzx * 40.0);
	vec3 offset = (fract(luck + (drift - eye) / BOX_M) - 0.5) * BOX_M;
	float apart = length(offset);
	shown = (1.0 - smoothstep(5.0, 9.0, apart)) * smoothstep(0.4, 1.5, apart) * float(eye.y + offset.y < surface_y);
	VERTEX = mat3(VIEW_MATRIX) * offset + VERTEX * (0.008 + 0.0034 * apart * (0.5 + fract(luck.x * 97.0)));
}

void fragment() {
	float soft = max(1.0 - 4.0 * dot(UV - 0.5, UV - 0.5), 0.0);
	ALBEDO = light * vec3(0.3, 0.42, 0.42) + 0.02;
	ALPHA = soft * soft * shown;
}
