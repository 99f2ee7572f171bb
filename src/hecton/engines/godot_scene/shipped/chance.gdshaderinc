// Three numbers from 0 to 1 that follow from one.
vec3 chance(uint n) {
	uvec3 v = uvec3(n, n + 7919u, n + 104729u) * 747796405u + 2891336453u;
	v = ((v >> ((v >> uvec3(28u)) + 4u)) ^ v) * 277803737u;
	return vec3(((v >> uvec3(22u)) ^ v) >> uvec3(8u)) / 16777216.0;
}
