// Tiling layers, which give a surface its grain. HectonSurface.hlsl includes this, after the material's properties.
// A layer's figures are its span, its depth, how ragged it makes the colour's edges, and its translucency.
// Its colour's alpha is the share of any glow that its grain shades. The rest comes from its dark creases.
TEXTURE2D(_Grain0); TEXTURE2D(_Grain1); TEXTURE2D(_Grain2); TEXTURE2D(_Grain3);
TEXTURE2D(_Relief0); TEXTURE2D(_Relief1); TEXTURE2D(_Relief2); TEXTURE2D(_Relief3);
SAMPLER(sampler_Grain0);
float4 _HectonCurrent; // the way, in x and z, across which ripples lie. HectonWater sets it.

struct HectonGrain { float3 shade; float3 glow; float3 tilt; float2 shift; float roughness; float translucency; float open; float weight; };

// Where a plane is read, how that changes from pixel to pixel, and its axes in the world.
struct HectonPlane { float2 at; float2 dx; float2 dy; float3 right; float3 up; float share; };

void HectonAddLayer(inout HectonGrain sum, Texture2D grains, Texture2D reliefs, float4 tint, float4 figures, HectonPlane plane, float share)
{
    [branch] if (plane.share > 0 && share > 0.15)
    {
        float scale = 1 / figures.x;
        float2 at = plane.at * scale;
        float4 coarse = 0.5;
        float3 relief = 0;
        [branch] if (_Projection > 0.5) // a larger copy, and a slow drift of the small one, hide the repeat
        {
            float far = scale / 3.7;
            coarse = SAMPLE_TEXTURE2D_GRAD(grains, sampler_Grain0, plane.at * far, plane.dx * far, plane.dy * far);
            relief = SAMPLE_TEXTURE2D_GRAD(reliefs, sampler_Grain0, plane.at * far, plane.dx * far, plane.dy * far).rgb - 0.5;
            at += 0.22 * sin(at.yx * 0.83 + 1.9 * sin(at * 0.37));
        }
        float4 fine = SAMPLE_TEXTURE2D_GRAD(grains, sampler_Grain0, at, plane.dx * scale, plane.dy * scale);
        relief = 0.7 * relief + SAMPLE_TEXTURE2D_GRAD(reliefs, sampler_Grain0, at, plane.dx * scale, plane.dy * scale).rgb - 0.5;
        float height = 0.5 * (fine.a + coarse.a);
        float weight = pow(abs(share * (0.1 + height)), 6) * plane.share;
        float3 shade = pow(abs(2 * fine.rgb * (0.4 + 1.2 * coarse.rgb)), 2.2);
        sum.shade += weight * tint.rgb * shade;
        sum.glow += weight * lerp(min(0.2 / (shade.g * shade.g * shade.g), 5), shade, tint.a);
        sum.tilt += weight * 2 * figures.y * (plane.right * relief.x + plane.up * relief.y);
        sum.shift += weight * figures.z * (float2(fine.a + coarse.a - 1, fine.a - coarse.a) + relief.xy);
        sum.roughness += weight * relief.z;
        sum.translucency += weight * figures.w;
        sum.open += weight * min(1 + figures.y * (height - 0.45), 1);
        sum.weight += weight;
    }
}

// _Projection is 0 for UVs, 1 for the object's axes and 2 for the world's.
HectonGrain HectonLayered(float4 shares, float3 position, float3 normal, float2 uv, float3 tangent, float3 bitangent)
{
    float3x3 axes = float3x3(1, 0, 0, 0, 1, 0, 0, 0, 1);
    if (_Projection < 1.5)
    {
        axes = transpose((float3x3)UNITY_MATRIX_M);
        axes = float3x3(normalize(axes[0]), normalize(axes[1]), normalize(axes[2]));
        position -= mul(UNITY_MATRIX_M, float4(0, 0, 0, 1)).xyz;
    }
    float3 at = _Projection > 0.5 ? position : float3(uv, 0), dx = ddx(at), dy = ddy(at);
    // A smoothed normal can favour a plane that the face itself stands edge-on to, which would smear the layer.
    float3 sides = (abs(mul(axes, normal)) + 0.01) * smoothstep(0.3, 0.6, abs(normalize(cross(dx, dy) + 1e-15)));
    sides = max(sides / max(sides.x, max(sides.y, sides.z)) - 0.75, 0);
    HectonGrain sum = (HectonGrain)0;
    [loop] for (int axis = 0; axis < (_Projection > 0.5 ? 3 : 1); axis++)
    {
        HectonPlane plane = { at.xy, dx.xy, dy.xy, tangent, bitangent, 1 };
        if (_Projection > 0.5)
        {
            plane.right = axis == 0 ? axes[2] : -axes[0]; // Unity's X is glTF's, mirrored
            plane.up = axis == 1 ? -axes[2] : axes[1];
            if (axis == 1 && _Projection > 1.5 && any(_HectonCurrent.xy != 0))
            {
                plane.right = float3(-_HectonCurrent.y, 0, _HectonCurrent.x);
                plane.up = -float3(_HectonCurrent.x, 0, _HectonCurrent.y);
            }
            float2x3 flat = float2x3(plane.right, plane.up);
            plane.at = mul(flat, at);
            plane.dx = mul(flat, dx);
            plane.dy = mul(flat, dy);
            plane.share = sides[axis] * sides[axis];
        }
        HectonAddLayer(sum, _Grain0, _Relief0, _LayerColour0, _LayerFigures0, plane, shares.x);
        HectonAddLayer(sum, _Grain1, _Relief1, _LayerColour1, _LayerFigures1, plane, shares.y);
        HectonAddLayer(sum, _Grain2, _Relief2, _LayerColour2, _LayerFigures2, plane, shares.z);
        HectonAddLayer(sum, _Grain3, _Relief3, _LayerColour3, _LayerFigures3, plane, shares.w);
    }
    float k = 1 / max(sum.weight, 1e-20);
    HectonGrain mean = { sum.shade * k, sum.glow * k, sum.tilt * k, sum.shift * k, sum.roughness * k, sum.translucency * k, sum.open * k, 1 };
    return mean;
}

// It works on roots, since the bake blends its colours as sRGB.
float4 HectonSteepened(Texture2D page, SamplerState state, float2 at, float2 reach, float3 here, float gain, float bias)
{
    float3 from = sqrt(page.SampleLevel(state, at - reach, 0).rgb);
    float3 span = sqrt(page.SampleLevel(state, at + reach, 0).rgb) - from;
    float weight = dot(span, span) + 1e-8;
    float along = saturate(dot(here - from, span) / weight);
    float steep = saturate(along + (gain - 1) * (along - 0.5 + bias * sign(span.r + span.g + span.b)));
    return float4(span * (steep - along), 1) * weight;
}

// Where the page is magnified, a soft edge between two colours is drawn crisp, along a line that follows the grain.
float3 HectonCrisp(Texture2D page, SamplerState state, float2 uv, float2 shift)
{
    float2 size;
    page.GetDimensions(size.x, size.y);
    float2 at = uv + shift / size;
    float gain = clamp(1.1 / (length(ddx(uv) * size) + length(ddy(uv) * size) + 1e-6), 1, 3);
    float3 here = SAMPLE_TEXTURE2D_GRAD(page, state, at, ddx(uv), ddy(uv)).rgb;
    [branch] if (gain > 1)
    {
        here = sqrt(here);
        float4 sum = HectonSteepened(page, state, at, float2(1.5 / size.x, 0), here, gain, 0.3 * shift.x);
        sum += HectonSteepened(page, state, at, float2(0, 1.5 / size.y), here, gain, 0.3 * shift.x);
        here = max(here + sum.rgb / sum.a, 0);
        here *= here;
    }
    return here;
}
