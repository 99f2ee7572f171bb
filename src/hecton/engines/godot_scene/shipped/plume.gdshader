// Bubbles or a vent's smoke, rising from the node.
shader_type spatial;
render_mode skip_vertex_transform, depth_draw_never, cull_disabled, specular_disabled, shadows_disabled;

#include "drift.gdshaderinc"

uniform bool smoke;
uniform float count = 48.0;

varying vec2 age_and_shown;

void vertex() {
	float age, radius, shown;
	vec3 offset = plume(uint(INSTANCE_ID), count, smoke, length(MODELVIEW_MATRIX[3].xyz), TIME, age, radius, shown);
	VERTEX = (MODELVIEW_MATRIX * vec4(offset, 1.0)).xyz + VERTEX * 2.0 * radius;
	NORMAL = normalize(VIEW_MATRIX[1].xyz + vec3(0.0, 0.0, 0.8)); // so that a diver's lamp lights it, as the sun does
	age_and_shown = vec2(age, shown);
}

void fragment() {
	vec2 corner = (UV * 2.0 - 1.0) * vec2(1.0, -1.0);
	vec4 dark = plume_colour(corner, age_and_shown.x, smoke, vec3(0.0));
	ALBEDO = plume_colour(corner, age_and_shown.x, smoke, vec3(1.0)).rgb - dark.rgb;
	EMISSION = dark.rgb;
	ALPHA = dark.a * age_and_shown.y;
}
