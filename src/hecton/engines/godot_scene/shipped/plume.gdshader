// Bubbles or a vent's smoke, rising from the node.
shader_type spatial;
render_mode skip_vertex_transform, depth_draw_never, cull_disabled, specular_disabled, shadows_disabled;

#include "chance.gdshaderinc"

uniform bool smoke;
uniform float count = 48.0;

varying float age;
varying float shown;

void vertex() {
	vec3 luck = chance(uint(INSTANCE_ID) + 31u);
	vec3 way = chance(uint(INSTANCE_ID) + 977u) * 2.0 - 1.0;
	vec3 offset;
	float radius;
	if (smoke) { // evenly spaced, and faster as it rises, so that the plume is unbroken at its mouth
		float share = fract(float(INSTANCE_ID) / count + TIME * 0.06);
		age = share * (0.25 + 0.75 * share);
		offset = way * 0.9 * age + vec3(2.5 * age * age, 7.0 * age, 0.0);
		radius = 0.13 + 1.4 * age;
		shown = 0.6 * (1.0 - share * share);
	} else {
		age = fract(luck.x + TIME * (0.08 + 0.05 * luck.y));
		offset = vec3(way.x, 0.0, way.z) * (0.1 + 0.6 * age) + 0.06 * sin(TIME * 3.0 + way * 20.0) + vec3(0.0, 9.0 * age, 0.0);
		radius = 0.02 + 0.07 * luck.z * luck.z;
		shown = 1.0 - smoothstep(0.7, 1.0, age);
	}
	VERTEX = (MODELVIEW_MATRIX * vec4(offset, 1.0)).xyz + VERTEX * 2.0 * radius;
	NORMAL = mat3(VIEW_MATRIX) * vec3(0.0, 1.0, 0.0);
	shown *= 1.0 - smoothstep(12.0, 42.0, length(VERTEX)); // it is drawn after the water, and so fades by itself
}

void fragment() {
	float apart = 4.0 * dot(UV - 0.5, UV - 0.5);
	float soft = max(1.0 - apart, 0.0);
	float shell = (1.0 - smoothstep(0.8, 1.0, apart)) * (0.08 + apart * apart * (1.1 - UV.y));
	ALBEDO = vec3(smoke ? 0.06 : 0.9);
	EMISSION = smoke ? vec3(1.6, 0.3, 0.01) * (1.0 - smoothstep(0.0, 0.05, age)) : vec3(0.03);
	ALPHA = clamp(shown * (smoke ? soft * soft : shell), 0.0, 1.0);
}
