// What a material on Hecton/Motion does to a vertex and to a pixel. HectonPasses.hlsl lights and draws it.
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/SurfaceData.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/CommonMaterial.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Packing.hlsl"
#include "HectonMotion.hlsl"

// The SRP Batcher needs every property here, and the same layout in every pass and variant.
CBUFFER_START(UnityPerMaterial)
    float4 _BaseU, _BaseV, _BumpU, _BumpV, _MaskU, _MaskV, _OcclusionU, _OcclusionV, _EmissionU, _EmissionV;
    float4 _CoatU, _CoatV, _CoatRoughnessU, _CoatRoughnessV, _ShineU, _ShineV;
    float4 _ShineColourU, _ShineColourV, _SheenU, _SheenV, _ClearnessU, _ClearnessV;
    float4 _LayerColour0, _LayerColour1, _LayerColour2, _LayerColour3;
    float4 _LayerFigures0, _LayerFigures1, _LayerFigures2, _LayerFigures3;
    half4 _BaseColor, _EmissionColor;
    float _SwayMetres, _Pulse, _SwimMetres, _SwimWavelength, _SwimHertz, _ByMesh, _Layers, _Projection;
    half _BumpScale, _Smoothness, _Metallic, _OcclusionStrength, _Cutoff, _ClearCoatMask, _ClearCoatSmoothness;
    half _Tinted, _Unlit, _Reflectance, _Sheen, _Clearness;
CBUFFER_END

TEXTURE2D(_BaseMap); SAMPLER(sampler_BaseMap);
TEXTURE2D(_BumpMap); SAMPLER(sampler_BumpMap);
TEXTURE2D(_MetallicGlossMap); SAMPLER(sampler_MetallicGlossMap);
TEXTURE2D(_OcclusionMap); SAMPLER(sampler_OcclusionMap);
TEXTURE2D(_EmissionMap); SAMPLER(sampler_EmissionMap);
TEXTURE2D(_CoatMap); SAMPLER(sampler_CoatMap);
TEXTURE2D(_CoatRoughnessMap); SAMPLER(sampler_CoatRoughnessMap);
TEXTURE2D(_ShineMap); SAMPLER(sampler_ShineMap);
TEXTURE2D(_ShineColourMap); SAMPLER(sampler_ShineColourMap);
TEXTURE2D(_SheenMap); SAMPLER(sampler_SheenMap);
TEXTURE2D(_ClearnessMap); SAMPLER(sampler_ClearnessMap);
#define HECTON_READ(name) SAMPLE_TEXTURE2D(name##Map, sampler##name##Map, HectonPlace(at.uvs, name##U, name##V))
#include "HectonLayers.hlsl"

#if defined(UNITY_INSTANCING_ENABLED)
    UNITY_INSTANCING_BUFFER_START(Hecton)
        UNITY_DEFINE_INSTANCED_PROP(float, _SwimPhase)
    UNITY_INSTANCING_BUFFER_END(Hecton)
    #define HECTON_PHASE UNITY_ACCESS_INSTANCED_PROP(Hecton, _SwimPhase)
#else
    #define HECTON_PHASE 0.0
#endif

struct HectonVertex
{
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float4 masks : COLOR;
    float2 uv : TEXCOORD0;
    float2 secondUV : TEXCOORD1;
    float4 moves : TEXCOORD3; // sway, swim, waves to a metre, and strokes a second
    #if defined(HECTON_MOTION_VECTORS)
        float3 lastPosition : TEXCOORD4;
    #endif
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

// A place on the surface, in world space.
struct HectonPoint
{
    float3 position;
    float3 normal;
    float4 tangent;
    float4 uvs;
    half4 masks;
    half glow;
};

float3 HectonPivot(float4x4 toWorld) { return mul(toWorld, float4(0, 0, 0, 1)).xyz; }

// A vertex in the world. Motion vectors ask for the last frame's too.
float3 HectonMoved(HectonVertex vertex, float4x4 toWorld, float time)
{
    float3 position = vertex.position;
    float4 moves = _ByMesh > 0.5 ? vertex.moves : float4(_SwayMetres, _SwimMetres, 1 / _SwimWavelength, _SwimHertz);
    position.x += HectonSwim(vertex.masks, position.z * moves.z, moves.y, 1, moves.w * time + HECTON_PHASE);
    float scale = length(mul(toWorld, float4(0, 1, 0, 0)).xyz);
    float3 push = HectonSway(vertex.masks, HectonPivot(toWorld), position.y, moves.x * scale, time);
    return mul(toWorld, float4(position, 1)).xyz + push;
}

half HectonGlow(HectonVertex vertex, float4x4 toWorld, float time)
{
    return HectonPulse(vertex.masks, HectonPivot(toWorld), _Pulse, time);
}

// `u` and `v` are two rows of a matrix. The first one's w chooses the set of UVs.
float2 HectonPlace(float4 uvs, float4 u, float4 v)
{
    float3 uv = float3(u.w > 0.5 ? uvs.zw : uvs.xy, 1);
    return float2(dot(u.xyz, uv), dot(v.xyz, uv));
}

// Colour and opacity. It discards the pixel where the surface is cut away.
half4 HectonBase(HectonPoint at)
{
    half4 base = SAMPLE_TEXTURE2D(_BaseMap, sampler_BaseMap, HectonPlace(at.uvs, _BaseU, _BaseV)) * _BaseColor;
    base *= _Tinted > 0.5 ? at.masks : half4(1, 1, 1, 1);
    base.a = AlphaDiscard(base.a, _Cutoff);
    return base;
}

half HectonBrightest(half4 texel) { return pow(abs(max(texel.r, max(texel.g, texel.b))), 2.2); }

// Varnish, sheen, clearness and reflectance, as packed models have them.
void HectonFinish(HectonPoint at, float3 normal, inout SurfaceData surface)
{
    half reflectance = _Reflectance, sheen = _Sheen;
    #if defined(_HECTON_FINISH)
        surface.clearCoatMask *= HECTON_READ(_Coat).r;
        surface.clearCoatSmoothness = 1 - (1 - surface.clearCoatSmoothness) * HECTON_READ(_CoatRoughness).g;
        surface.alpha *= 1 - _Clearness * HECTON_READ(_Clearness).r;
        reflectance *= HECTON_READ(_Shine).a * HectonBrightest(HECTON_READ(_ShineColour));
        sheen *= HectonBrightest(HECTON_READ(_Sheen));
    #endif
    half rim = 1 - saturate(dot(normal, GetWorldSpaceNormalizeViewDir(at.position)));
    surface.albedo += sheen * rim * rim * (1 - surface.albedo);
    #if defined(_SPECULAR_SETUP)
        surface.specular = lerp(reflectance.xxx, surface.albedo, surface.metallic);
        surface.albedo *= 1 - surface.metallic;
    #endif
}

SurfaceData HectonSurface(HectonPoint at, out float3 normal, out half translucency)
{
    half4 base = HectonBase(at);
    SurfaceData surface = (SurfaceData)0;
    surface.albedo = base.rgb;
    surface.alpha = base.a;
    surface.metallic = _Metallic;
    surface.smoothness = _Smoothness;
    surface.normalTS = half3(0, 0, 1);
    surface.occlusion = 1;
    surface.clearCoatMask = _ClearCoatMask;
    surface.clearCoatSmoothness = _ClearCoatSmoothness;
    #if defined(_METALLICSPECGLOSSMAP)
        half4 mask = SAMPLE_TEXTURE2D(_MetallicGlossMap, sampler_MetallicGlossMap, HectonPlace(at.uvs, _MaskU, _MaskV));
        surface.metallic = mask.r;
        surface.smoothness *= mask.a;
    #endif
    #if defined(_NORMALMAP)
        half4 bump = SAMPLE_TEXTURE2D(_BumpMap, sampler_BumpMap, HectonPlace(at.uvs, _BumpU, _BumpV));
        surface.normalTS = UnpackNormalScale(bump, _BumpScale);
    #endif
    #if defined(_OCCLUSIONMAP)
        half lit = SAMPLE_TEXTURE2D(_OcclusionMap, sampler_OcclusionMap, HectonPlace(at.uvs, _OcclusionU, _OcclusionV)).g;
        surface.occlusion = LerpWhiteTo(lit, _OcclusionStrength);
    #endif
    #if defined(_EMISSION)
        half3 glow = SAMPLE_TEXTURE2D(_EmissionMap, sampler_EmissionMap, HectonPlace(at.uvs, _EmissionU, _EmissionV)).rgb;
        surface.emission = glow * _EmissionColor.rgb * at.glow;
    #endif
    float3 bitangent = at.tangent.w * cross(at.normal, at.tangent.xyz);
    normal = SafeNormalize(mul(surface.normalTS, float3x3(at.tangent.xyz, bitangent, at.normal)));
    translucency = 0;
    #if defined(_HECTON_LAYERS)
        #if defined(_METALLICSPECGLOSSMAP)
            float4 shares = max(1 - abs(float4(0, 1, 2, 3) - mask.b * (_Layers - 1)), 0);
        #else
            float4 shares = float4(max(1 - at.masks.r - at.masks.g - at.masks.b, 0), at.masks.rgb);
            surface.occlusion = at.masks.a;
        #endif
        HectonGrain grain = HectonLayered(shares, at.position, at.normal, at.uvs.xy, at.tangent.xyz, bitangent);
        surface.albedo = grain.shade * _BaseColor.rgb * HectonCrisp(_BaseMap, sampler_BaseMap, at.uvs.xy, grain.shift);
        surface.emission *= grain.glow;
        surface.smoothness = clamp(surface.smoothness - grain.roughness, 0, 0.96);
        surface.occlusion = lerp(surface.occlusion * grain.open, 1, grain.translucency);
        // Seen aslant, full relief would turn away from the eye and from a diver's lamp, in black streaks.
        half facing = abs(dot(at.normal, GetWorldSpaceNormalizeViewDir(at.position)));
        normal = SafeNormalize(normal + grain.tilt * clamp(1.8 * facing, 0.3, 1));
        // Light that has entered soft tissue leaves by its rim, and the eye looks through more of a sheer wall there.
        translucency = grain.translucency;
        surface.albedo *= 1 + 2 * translucency * (1 - facing) * (1 - facing);
        surface.alpha = 1 - pow(max(1 - surface.alpha, 1e-4), 1 / max(facing, 0.3));
    #endif
    HectonFinish(at, normal, surface);
    if (_Unlit > 0.5) // black metal that nothing reaches gives back no light
    {
        surface.emission = base.rgb;
        surface.albedo = 0;
        surface.metallic = 1;
        surface.occlusion = 0;
    }
    return surface;
}
