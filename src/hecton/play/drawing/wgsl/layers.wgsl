// A material's tiling layers: the one with the largest share, along the axis that the surface most looks down.

$$ if surface.layers
struct Grain { shade: vec3f, tilt: vec3f, roughness: f32, translucency: f32, embers: f32 }

fn layered(s: Surface) -> Grain {
    $$ if 'layer' in reads
        let layer = i32({{ reads.layer }} * {{ surface.layers | length - 1 }}.0 + 0.5);
    $$ else
        let most = max(s.tint.r, max(s.tint.g, s.tint.b));
        let other = select(select(3, 2, s.tint.g == most), 1, s.tint.r == most);
        let layer = select(0, other, most > 1.0 - s.tint.r - s.tint.g - s.tint.b);
    $$ endif
    $$ if surface.projection == 'uv'
        let right = s.tangent.xyz;
        let up = cross(s.normal, s.tangent.xyz) * s.tangent.w;
        let at = s.uv;
        let dx = dpdx(at);
        let dy = dpdy(at);
    $$ else
        let turn = {{ 's.turn' if surface.projection == 'object' else 'vec4f(0.0, 0.0, 0.0, 1.0)' }};
        let place = {{ 's.place' if surface.projection == 'object' else 's.point' }};
        let sides = abs(turned(turn * vec4f(-1.0, -1.0, -1.0, 1.0), s.normal));
        let level = sides.y > max(sides.x, sides.z);
        let axes = mat2x3f(
            select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), level || sides.z > sides.x),
            select(vec3f(0.0, -1.0, 0.0), vec3f(0.0, 0.0, 1.0), level));
        let right = turned(turn, axes[0]);
        let up = -turned(turn, axes[1]);
        let at = place * axes;
        let dx = dpdx(place) * axes;
        let dy = dpdy(place) * axes;
    $$ endif
    var grain = Grain(vec3f(1.0), vec3f(0.0), 0.0, 0.0, 0.0);
    $$ for one in surface.layers
        if layer == {{ loop.index0 }} {
            grain.shade = vec3f({{ one.colour | join(', ') }});
            grain.translucency = {{ one.translucency }};
            grain.embers = {{ one.embers }};
            $$ for span in ([one.span] if surface.projection == 'uv' else [one.span, 3.7 * one.span])
            {
                let shade = 2.0 * textureSampleGrad({{ names[one.grain] }}, tiling, at / {{ span }}, dx / {{ span }}, dy / {{ span }}).rgb;
                let relief = textureSampleGrad({{ names[one.relief] }}, tiling, at / {{ span }}, dx / {{ span }}, dy / {{ span }}).rgb - 0.5;
                grain.shade *= shade * shade;
                grain.tilt += (right * relief.x + up * relief.y) * {{ 2.0 * one.depth }};
                grain.roughness += relief.z;
            }
            $$ endfor
        }
    $$ endfor
    return grain;
}
$$ endif
