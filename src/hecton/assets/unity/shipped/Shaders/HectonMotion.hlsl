// Sway, glow and swimming, with nothing of Unity's in it, so that a Shader Graph or an HDRP shader can include it too.
// `masks` is the vertex colour: red is how far the vertex may move, and green is its phase.
#ifndef HECTON_MOTION_INCLUDED
#define HECTON_MOTION_INCLUDED

#define HECTON_TAU 6.28318530718

// A push in world space, never longer than `metres`. `height` is the vertex's own, above the pivot.
float3 HectonSway(float4 masks, float3 pivot, float height, float metres, float time)
{
    float along = dot(pivot.xz, float2(0.21, 0.13)) - height * 0.35;
    float flutter = sin(HECTON_TAU * (0.3 * time + masks.g) + pivot.x);
    float across = sin(HECTON_TAU * 0.1 * time + 0.71 * along + 1.3);
    float3 push = float3(sin(HECTON_TAU * 0.14 * time + along) + 0.25 * flutter, 0.12 * flutter, 0.55 * across);
    return 0.72 * metres * masks.r * push;
}

// How far a fish's vertex moves along its own X. `beats` counts strokes of its tail.
float HectonSwim(float4 masks, float z, float metres, float wavelength, float beats)
{
    return metres * masks.r * sin(HECTON_TAU * (z / wavelength + beats));
}

// What to multiply emission by: from 1 - depth to 1.
float HectonPulse(float4 masks, float3 pivot, float depth, float time)
{
    return 1.0 - depth * (0.5 - 0.5 * sin(HECTON_TAU * (0.27 * time + masks.g) + pivot.z));
}

#endif
