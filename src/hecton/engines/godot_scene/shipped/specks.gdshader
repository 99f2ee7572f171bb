// Marine snow, round the eye.
shader_type spatial;
render_mode unshaded, blend_add, skip_vertex_transform, depth_draw_never, cull_disabled;

#include "drift.gdshaderinc"

uniform float surface_y;
uniform vec3 light;

varying float seen;

void vertex() {
	float radius, shown;
	vec3 at = speck(uint(INSTANCE_ID), INV_VIEW_MATRIX[3].xyz, surface_y, TIME, radius, shown);
	VERTEX = (VIEW_MATRIX * vec4(at, 1.0)).xyz + VERTEX * 2.0 * radius;
	seen = shown;
}

void fragment() {
	ALBEDO = speck_colour(UV * 2.0 - 1.0, light);
	ALPHA = seen;
}
